"""The systems that are compared. Each imports its libraries as it loads, to be measured alone."""

import time
from collections.abc import Callable, Iterator

from detox_spacy.encoders.sessions import usable_cores

Score = Callable[[list[str]], list[float]]

EFFORTS = {f"detox-spans, {effort}": effort for effort in ("fast", "balanced", "full")}
TOXIC_BERT = "unitary/toxic-bert"
PROFANITY_CHECK = "alt-profanity-check"
SYSTEMS = [*EFFORTS, TOXIC_BERT, PROFANITY_CHECK]
# Enough rows to keep the matrix products efficient, and few enough to need little padding.
_WORDPIECES_PER_BATCH = 512


def load(system: str, pipeline: str) -> Score:
    if system in EFFORTS:
        return _load_pipeline(pipeline, EFFORTS[system])
    return {TOXIC_BERT: _load_toxic_bert, PROFANITY_CHECK: _load_profanity_check}[system]()


def timed(score: Score, texts: list[str]) -> tuple[float, list[float]]:
    """The seconds that scoring takes, and the scores."""
    start = time.perf_counter()
    scores = score(texts)
    return time.perf_counter() - start, scores


def _load_pipeline(pipeline: str, effort: str) -> Score:
    import spacy

    nlp = spacy.load(pipeline, config={"components.detox_tagger.model.effort": effort})
    return lambda texts: [doc.cats["toxic"] for doc in nlp.pipe(texts)]


def _load_toxic_bert() -> Score:
    """Detoxify's model as published, in fp32 PyTorch."""
    import torch
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    torch.set_num_threads(usable_cores())
    tokenizer = AutoTokenizer.from_pretrained(TOXIC_BERT)
    model = AutoModelForSequenceClassification.from_pretrained(TOXIC_BERT).eval()
    column, longest = model.config.label2id["toxic"], model.config.max_position_embeddings

    @torch.inference_mode()
    def score(texts: list[str]) -> list[float]:
        ids = tokenizer(texts, truncation=True, max_length=longest)["input_ids"]
        scores = torch.empty(len(texts))
        for batch in _length_sorted_batches(list(map(len, ids))):
            inputs = tokenizer.pad({"input_ids": [ids[i] for i in batch]}, return_tensors="pt")
            scores[batch] = model(**inputs).logits[:, column].sigmoid()
        return scores.tolist()

    return score


def _length_sorted_batches(lengths: list[int]) -> Iterator[list[int]]:
    waiting = sorted(range(len(lengths)), key=lengths.__getitem__, reverse=True)
    while waiting:
        size = max(1, _WORDPIECES_PER_BATCH // lengths[waiting[0]])
        yield waiting[:size]
        waiting = waiting[size:]


def _load_profanity_check() -> Score:
    from profanity_check import predict_prob

    return lambda texts: predict_prob(texts).tolist()
