"""Ready-made models that label posts. Their scores are saved, so each reads a post only once."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import spacy
from wasabi import msg

from detox_spacy.labels import IDENTITY_ATTACK, POST_CUTOFF, THREAT, TOXIC
from detox_spacy.scores import ScoredRanges
from detox_spacy.training.experiments.saved_scores import SavedScores

from ..corpora.public import JIGSAW_COLUMNS

_POSTS_BETWEEN_SAVES = 10_000
# More digits would only make the saved file larger.
_DIGITS = 2


def _ask(
    read: Callable[[list[str]], Iterator[ScoredRanges]],
    name: str,
    texts: Sequence[str],
    path: Path,
) -> list[ScoredRanges]:
    saved = SavedScores(path)
    # The saved name may have a version after it.
    if not f"{saved.inputs} ".startswith(f"{name} "):
        saved.start_again(name)
    missing = sorted(saved.missing(texts), key=len)
    for start in range(0, len(missing), _POSTS_BETWEEN_SAVES):
        part = missing[start : start + _POSTS_BETWEEN_SAVES]
        for text, record in zip(part, read(part), strict=True):
            saved[text] = record
        saved.save()
        msg.text(f"{name} has read {start + len(part):,} of {len(missing):,} posts")
    return [saved[text] for text in texts]


def _abridge(record: ScoredRanges) -> ScoredRanges:
    """What `fill` uses of a record."""
    cats = {label: round(record.cats[label], _DIGITS) for label in (TOXIC, IDENTITY_ATTACK, THREAT)}
    kept = slice(None if cats[TOXIC] >= POST_CUTOFF else 0)
    scores = {TOXIC: record.scores[TOXIC][kept]}
    return ScoredRanges(ranges=record.ranges[kept], scores=scores, cats=cats)


def read_records(name: str, texts: Sequence[str], **config: str) -> Iterator[ScoredRanges]:
    """What a pipeline's `detox_tagger` makes of each text."""
    docs = spacy.load(name, config=config).pipe(texts)
    return (ScoredRanges.from_doc(doc, "detox_tagger") for doc in docs)


def ask_pipeline(name: str, texts: Sequence[str], path: Path) -> list[ScoredRanges]:
    """A pipeline's post scores, and its piece scores in toxic posts."""
    return _ask(lambda part: map(_abridge, read_records(name, part)), name, texts, path)


def ask_baseline(name: str, texts: Sequence[str], path: Path, gpu_id: int) -> list[ScoredRanges]:
    """The post scores of a Detoxify model, under this project's labels."""

    def read(part: list[str]) -> Iterator[ScoredRanges]:
        from transformers import pipeline

        classify = pipeline("text-classification", name, device=gpu_id, top_k=None, batch_size=32)
        for row in classify(part, function_to_apply="sigmoid", truncation=True):
            scores = {entry["label"]: round(entry["score"], _DIGITS) for entry in row}
            yield ScoredRanges(cats={label: scores[own] for label, own in JIGSAW_COLUMNS.items()})

    return _ask(read, name, texts, path)
