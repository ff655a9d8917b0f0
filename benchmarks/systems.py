"""The systems that are compared. Each imports its libraries as it loads, to be measured alone.

As a script, it times one system on the sets of posts that it is given as JSON.
"""

import json
import resource
import sys
import time
from collections.abc import Callable, Iterator
from statistics import median, quantiles
from typing import Any

from detox_spacy.encoders.sessions import import_onnxruntime, usable_cores

Score = Callable[[list[str]], list[float]]


def ours(effort: str) -> str:
    return f"detox-spans, {effort}"


EFFORTS = {ours(effort): effort for effort in ("fast", "balanced", "full")}
TOXIC_BERT = "unitary/toxic-bert"
PROFANITY_CHECK = "alt-profanity-check"
SYSTEMS = [*EFFORTS, TOXIC_BERT, PROFANITY_CHECK]
# These two stand for the classifiers of their size. They are only timed, so they need no head.
BERT_BASE, MINILM = "BERT-base, fp32 PyTorch", "MiniLM-L6, int8 ONNX"
WARM_UP = ["Thanks, that helped.", "You are an id10t.", "I am not sure, Kqzrt_99: wellthen. " * 8]
_ROUNDS, _SINGLE_POSTS = 3, 200
# BERT-base reads one post in so many.
_SPARED = 8
# Enough rows to keep the matrix products efficient, and few enough to need little padding.
_WORDPIECES_PER_BATCH = 512


def load(system: str, pipeline: str) -> Score:
    if system in EFFORTS:
        return _load_pipeline(pipeline, EFFORTS[system])
    return {
        TOXIC_BERT: _load_toxic_bert,
        BERT_BASE: _load_bert_base,
        MINILM: _load_minilm,
        PROFANITY_CHECK: _load_profanity_check,
    }[system]()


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


def _load_bert_base() -> Score:
    import torch
    from transformers import AutoModel, AutoTokenizer, logging

    logging.set_verbosity_error()
    logging.disable_progress_bar()
    torch.set_num_threads(usable_cores())
    tokenizer = AutoTokenizer.from_pretrained(name := "google-bert/bert-base-uncased")
    model = AutoModel.from_pretrained(name).eval()

    @torch.inference_mode()
    def score(texts: list[str]) -> list[float]:
        ordered = sorted(texts, key=len)
        for start in range(0, len(ordered), 4):
            batch = ordered[start : start + 4]
            model(**tokenizer(batch, padding=True, truncation=True, return_tensors="pt"))
        return []

    return score


def _load_minilm() -> Score:
    """As models distilled from toxic-bert are served: cut at 256 pieces, in batches by length."""
    import numpy as np
    from huggingface_hub import hf_hub_download
    from tokenizers import Tokenizer

    name, runtime = "Xenova/all-MiniLM-L6-v2", import_onnxruntime()
    tokenizer = Tokenizer.from_file(hf_hub_download(name, "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.enable_truncation(256)
    options = runtime.SessionOptions()
    options.intra_op_num_threads = usable_cores()
    session = runtime.InferenceSession(hf_hub_download(name, "onnx/model_quantized.onnx"), options)

    def score(texts: list[str]) -> list[float]:
        ids = [encoding.ids for encoding in tokenizer.encode_batch(texts)]
        for batch in _length_sorted_batches(list(map(len, ids))):
            padded = np.array([ids[i] + [0] * (len(ids[batch[0]]) - len(ids[i])) for i in batch])
            rest = {"attention_mask": padded.clip(max=1), "token_type_ids": 0 * padded}
            session.run(None, {"input_ids": padded, **rest})
        return []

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


def measure(system: str, pipeline: str, sets: dict[str, list[str]]) -> dict[str, Any]:
    """No post is read twice for a rate. That is the median of its rounds' characters a second."""
    start = time.perf_counter()
    score = load(system, pipeline)
    score(WARM_UP)
    loading, rates = time.perf_counter() - start, {}
    step = _SPARED if system == BERT_BASE else 1
    for name, posts in sets.items():
        rounds = (posts[first::_ROUNDS][::step] for first in range(_ROUNDS))
        characters = median(sum(map(len, texts)) / timed(score, texts)[0] for texts in rounds)
        rates[name] = characters * len(posts) / sum(map(len, posts))
    first_set = next(iter(sets.values()))
    singles = [timed(score, [post])[0] for post in first_set[:_SINGLE_POSTS:step]]
    percentiles = quantiles(singles, n=100, method="inclusive")
    return {
        "rates": rates,
        "latency": [percentiles[49], percentiles[98]],
        "loading": loading,
        "megabytes": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6,
    }


if __name__ == "__main__":
    print(json.dumps(measure(sys.argv[1], sys.argv[2], json.load(sys.stdin))))
