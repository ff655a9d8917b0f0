"""Graded labels for characters, such as the share of raters who marked each."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from spacy.tokens import Doc

from ..arrays import Floats, Ints, Ranges
from ..labels import TOXIC
from ..scores import ScoredRanges
from .offsets import char_mask, get_ranges

# The names under which a reference Doc holds them, each as a ScoredRanges. NaN means unknown.
GOLD = "gold"
# In a text that joins several posts, the range and the post labels of each.
GOLD_POSTS = "gold_posts"


def set_marks(doc: Doc, marks: Mapping[str, Floats]) -> None:
    """Store a score for each character under each label, as runs of equal scores."""
    table = np.nan_to_num(np.stack(list(marks.values())), nan=-1)
    starts = np.flatnonzero(np.diff(table, prepend=-2).any(axis=0))
    ranges = np.stack([starts, [*starts[1:], table.shape[1]]], axis=1)
    scores = {label: row[starts] for label, row in marks.items()}
    ScoredRanges(ranges=ranges, scores=scores).to_doc(doc, GOLD)


def graded_labels(reference: Doc) -> list[str]:
    is_graded = ScoredRanges.is_on(reference, GOLD)
    return list(ScoredRanges.from_doc(reference, GOLD).scores) if is_graded else []


def _by_label(record: ScoredRanges, labels: Sequence[str]) -> Floats:
    unknown = np.full(len(record.ranges), np.nan)
    return np.stack([record.scores.get(label, unknown) for label in labels], axis=1)


def by_character(record: ScoredRanges, labels: Sequence[str], length: int) -> Floats:
    """A row for each of a text's characters, with a score or NaN for each label."""
    if not len(record.ranges):
        return np.full((length, len(labels)), np.nan)
    places = np.arange(length)
    runs = record.ranges[:, 0].searchsorted(places, side="right") - 1
    is_inside = (runs >= 0) & (places < record.ranges[runs, 1])
    return np.where(is_inside[:, None], _by_label(record, labels)[runs], np.nan)


def graded_targets(reference: Doc, labels: Sequence[str], pieces: Ranges) -> Floats:
    """A row for each piece, with each label's mean over its labelled characters, or NaN."""
    if not ScoredRanges.is_on(reference, GOLD):
        return np.full((len(pieces), len(labels)), np.nan)
    scores = by_character(ScoredRanges.from_doc(reference, GOLD), labels, pieces.max(initial=0))
    is_known = ~np.isnan(scores)
    sums = np.zeros((2, len(scores) + 1, len(labels)))
    np.cumsum([np.where(is_known, scores, 0), is_known], axis=1, out=sums[:, 1:])
    total, count = sums[:, pieces[:, 1]] - sums[:, pieces[:, 0]]
    return np.divide(total, count, out=np.full(total.shape, np.nan), where=count > 0)


def mix_targets(own: Any, taught: Any, weight: float) -> Floats:
    """`weight` is the teacher's share. Where a target is unknown, the teacher's stands alone."""
    return np.where(np.isnan(own), taught, own + weight * (taught - own))


def post_targets(reference: Doc, labels: Sequence[str], spans_key: str) -> tuple[Ints, Floats]:
    """Where each of a reference's posts starts, and a row with its targets, or NaN.

    A post with spans and no label counts as several: each span is toxic, and the rest is clean.
    A table of toxic posts then does not teach that its whole topic is toxic.
    """
    if ScoredRanges.is_on(reference, GOLD_POSTS):
        record = ScoredRanges.from_doc(reference, GOLD_POSTS)
        return record.ranges[:, 0], _by_label(record, labels)
    cats = reference.cats
    if TOXIC in cats or spans_key not in reference.spans:
        return np.zeros(1, int), np.array([[cats.get(label, np.nan) for label in labels]])
    starts = np.unique([0, *get_ranges(reference, spans_key).ravel()])
    targets = np.tile([cats.get(label, np.nan) for label in labels], (len(starts), 1))
    if TOXIC in labels:
        targets[:, labels.index(TOXIC)] = np.append(char_mask(reference, spans_key), 0)[starts]
    return starts, targets
