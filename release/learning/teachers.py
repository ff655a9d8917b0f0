"""Ready-made models that label posts. Their scores are saved, so each reads a post only once."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np
import spacy
import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer
from wasabi import msg

from detox_spacy.arrays import as_ranges
from detox_spacy.scores import ScoredRanges
from detox_spacy.training.experiments.saved_scores import SavedScores

from ..corpora.graded import GradedPost
from ..corpora.public import JIGSAW_COLUMNS
from ..corpora.table import Table
from .loop import mixed_precision
from .pieces import Pieces

_POSTS_BETWEEN_SAVES = 10_000
_BATCH_PIECES = 1024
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


def ask_pipeline(name: str, texts: Sequence[str], path: Path) -> list[ScoredRanges]:
    """The piece and post scores of a pipeline's `detox_tagger`."""
    nlp = spacy.load(name)

    def read(part: list[str]) -> Iterator[ScoredRanges]:
        return (ScoredRanges.from_doc(doc, "detox_tagger") for doc in nlp.pipe(part))

    return _ask(read, f"{name} {nlp.meta['version']}", texts, path)


def ask_baseline(
    name: str, texts: Sequence[str], path: Path, device: torch.device
) -> list[ScoredRanges]:
    """The post scores of a Detoxify model, under this project's labels."""
    model = AutoModelForSequenceClassification.from_pretrained(name).to(device).eval()
    columns = [model.config.label2id[own] for own in JIGSAW_COLUMNS.values()]
    tokenizer = AutoTokenizer.from_pretrained(name)

    def read(part: list[str]) -> Iterator[ScoredRanges]:
        pieces = Pieces(Table.of([GradedPost(text, "", {}) for text in part]), tokenizer, device)
        scores = torch.zeros(len(part), len(columns), device=device)
        for batch in pieces.in_order(_BATCH_PIECES):
            with torch.no_grad(), mixed_precision(device):
                logits = model(batch.input_ids, batch.attention_mask).logits
            scores[batch.posts] = logits[:, columns].float().sigmoid()
        for row in scores.cpu().double().numpy().round(_DIGITS).tolist():
            cats = dict(zip(JIGSAW_COLUMNS, row, strict=True))
            yield ScoredRanges(ranges=as_ranges(np.zeros(0, int)), scores={}, cats=cats)

    return _ask(read, name, texts, path)
