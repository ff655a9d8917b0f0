"""Graded labels for characters, such as the share of raters who marked each."""

from collections.abc import Mapping

import numpy as np
from spacy.tokens import Doc

from ..arrays import Floats, Ranges
from ..scores import ScoredRanges

# The name under which a reference Doc holds them, as a ScoredRanges. NaN means unknown.
GOLD = "gold"


def set_marks(doc: Doc, marks: Mapping[str, Floats]) -> None:
    """Store a score for each character under each label, as runs of equal scores."""
    table = np.nan_to_num(np.stack(list(marks.values())), nan=-1)
    starts = np.flatnonzero(np.diff(table, prepend=-2).any(axis=0))
    ranges = np.stack([starts, [*starts[1:], table.shape[1]]], axis=1)
    scores = {label: row[starts] for label, row in marks.items()}
    ScoredRanges(ranges=ranges, scores=scores).to_doc(doc, GOLD)


def by_character(record: ScoredRanges, label: str, length: int) -> Floats:
    """The score of each of a text's characters, or NaN where it has none."""
    row = np.full(length, np.nan)
    for (start, end), score in zip(record.ranges.tolist(), record.scores[label], strict=True):
        row[start:end] = score
    return row


def graded_labels(reference: Doc) -> list[str]:
    is_graded = ScoredRanges.is_on(reference, GOLD)
    return list(ScoredRanges.from_doc(reference, GOLD).scores) if is_graded else []


def graded_targets(reference: Doc, label: str, pieces: Ranges) -> Floats | None:
    """Each piece's mean over its labelled characters, or None if the Doc lacks this label."""
    if label not in graded_labels(reference):
        return None
    record = ScoredRanges.from_doc(reference, GOLD)
    by_char = by_character(record, label, max(record.ranges.max(initial=0), pieces.max(initial=0)))
    total, count = (
        np.diff(np.concatenate([[0], np.cumsum(values)])[pieces])[:, 0]
        for values in (np.nan_to_num(by_char), ~np.isnan(by_char))
    )
    return np.divide(total, count, out=np.full(len(pieces), np.nan), where=count > 0)
