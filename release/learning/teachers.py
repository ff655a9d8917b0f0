"""Ready-made models that label posts. Their scores are saved, so each reads a post only once."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np
import spacy
import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer
from wasabi import msg

from detox_spacy.arrays import as_ranges
from detox_spacy.labels import IDENTITY_ATTACK, POST_CUTOFF, THREAT, TOXIC
from detox_spacy.scores import ScoredRanges
from detox_spacy.training.experiments.saved_scores import SavedScores

from ..corpora.graded import GradedPost
from ..corpora.public import JIGSAW_COLUMNS
from ..corpora.table import Table
from .cores import share_cores
from .loop import mixed_precision
from .pieces import Batch, Pieces

_POSTS_BETWEEN_SAVES = 10_000
_BATCH_PIECES = 512
# More digits would only make the saved file larger.
_DIGITS = 2


def _ask(
    read: Callable[[list[str]], Iterator[ScoredRanges]],
    name: str,
    texts: Sequence[str],
    path: Path,
) -> list[ScoredRanges]:
    saved = SavedScores(path)
    if saved.inputs != name:
        saved.start_again(name)
    missing = saved.missing(texts)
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


def ask_pipeline(name: str, texts: Sequence[str], path: Path) -> list[ScoredRanges]:
    """The post scores of a pipeline's `detox_tagger`, and its piece scores in toxic posts."""
    nlp = spacy.load(name)

    def read(part: list[str]) -> Iterator[ScoredRanges]:
        for doc in nlp.pipe(part):
            yield _abridge(ScoredRanges.from_doc(doc, "detox_tagger"))

    return _ask(read, f"{name} {nlp.meta['version']}", texts, path)


def ask_baseline(
    name: str, texts: Sequence[str], path: Path, device: torch.device
) -> list[ScoredRanges]:
    """The post scores of a Detoxify model, under this project's labels."""
    model = AutoModelForSequenceClassification.from_pretrained(name).to(device).eval()
    columns = [model.config.label2id[own] for own in JIGSAW_COLUMNS.values()]
    tokenizer = AutoTokenizer.from_pretrained(name)

    def score(batch: Batch) -> torch.Tensor:
        with torch.no_grad(), mixed_precision(device):
            logits = model(batch.input_ids, batch.attention_mask).logits
        return logits[:, columns].float().sigmoid()

    def read(part: list[str]) -> Iterator[ScoredRanges]:
        pieces = Pieces(Table.of([GradedPost(text, "", {}) for text in part]), tokenizer, device)
        scores = torch.zeros(len(part), len(columns), device=device)
        batches = pieces.in_order(_BATCH_PIECES)
        with share_cores(device, len(batches)) as pool:
            for batch, batch_scores in zip(batches, pool.map(score, batches), strict=True):
                scores[batch.posts] = batch_scores
        for row in scores.cpu().double().numpy().round(_DIGITS).tolist():
            cats = dict(zip(JIGSAW_COLUMNS, row, strict=True))
            yield ScoredRanges(ranges=as_ranges(np.zeros(0, int)), scores={}, cats=cats)

    return _ask(read, name, texts, path)
