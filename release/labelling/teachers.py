"""Models that label posts."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from itertools import chain
from pathlib import Path
from typing import Any

import spacy
from spacy.util import minibatch
from wasabi import msg

from detox_spacy.arrays import Floats
from detox_spacy.corpora.graded import GradedPost
from detox_spacy.labels import SEVERE_TOXIC
from detox_spacy.scores import ScoredRanges
from detox_spacy.training.devices import CPU
from detox_spacy.training.experiments.saved_scores import SavedScores

from ..corpora.public import JIGSAW_COLUMNS

_BATCH, _POSTS_BETWEEN_SAVES = 16, 10_000


def ask_regression(taught: Sequence[GradedPost], texts: Sequence[str]) -> Floats:
    """The logits of a logistic regression on words and runs of four letters."""
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline, make_union

    words = TfidfVectorizer(sublinear_tf=True)
    letters = TfidfVectorizer(analyzer="char_wb", ngram_range=(4, 4), sublinear_tf=True)
    regression = LogisticRegression(C=2, solver="liblinear", dual=True, random_state=0)
    model = make_pipeline(make_union(words, letters), regression)
    model.fit([post.text for post in taught], [post.is_toxic for post in taught])
    return model.decision_function(texts)


def ask_detoxify(
    name: str, texts: Sequence[str], path: Path, gpu_id: int
) -> list[dict[str, float]]:
    """Its logits, under this project's labels. It reads only the posts that `path` lacks."""
    saved = SavedScores(path)
    if saved.inputs != name:
        saved.start_again(name)
    missing = sorted(saved.missing(texts), key=len)
    read = cache(partial(_load_detoxify, name, gpu_id))
    for start in range(0, len(missing), _POSTS_BETWEEN_SAVES):
        part = missing[start : start + _POSTS_BETWEEN_SAVES]
        for text, logits in zip(part, read()(part), strict=True):
            saved[text] = ScoredRanges(cats=logits)
        saved.save()
        msg.text(f"{name} has read {start + len(part):,} of {len(missing):,} posts")
    return [saved[text].cats for text in texts]


def _load_detoxify(name: str, gpu_id: int) -> Callable[[list[str]], list[dict[str, float]]]:
    import torch
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    from detox_spacy.encoders.pytorch import has_bfloat16, side_by_side

    device, dtype = "cpu" if gpu_id == CPU else gpu_id, "bfloat16" if has_bfloat16() else "float32"
    model = AutoModelForSequenceClassification.from_pretrained(name, dtype=dtype).to(device)
    tokenize = partial(AutoTokenizer.from_pretrained(name), padding=True, truncation=True)
    labels = [label for label in JIGSAW_COLUMNS if label != SEVERE_TOXIC]
    columns = [model.config.label2id[JIGSAW_COLUMNS[label]] for label in labels]

    @torch.inference_mode()
    def run(inputs: Any) -> list[list[float]]:
        return model(**inputs.to(device)).logits[:, columns].tolist()

    def read(texts: list[str]) -> list[dict[str, float]]:
        batches = [tokenize(batch, return_tensors="pt") for batch in minibatch(texts, _BATCH)]
        with side_by_side(torch.get_num_threads() if gpu_id == CPU else 1) as each:
            rows = list(chain.from_iterable(each(run, batches)))
        # More digits would only make the saved file larger.
        return [{k: round(x, 1) for k, x in zip(labels, row, strict=True)} for row in rows]

    return read


def ask_pipeline(name: str, texts: Sequence[str]) -> Iterator[ScoredRanges]:
    """What a pipeline's `detox_tagger` makes of each text."""
    docs = spacy.load(name).pipe(texts, disable=["detox_span_mapper"])
    return (ScoredRanges.from_doc(doc, "detox_tagger") for doc in docs)
