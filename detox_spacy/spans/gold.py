"""Graded labels for characters, such as the share of raters who marked each."""

import numpy as np
from spacy.tokens import Doc

from ..arrays import Floats, Ranges
from ..scores import ScoredRanges

# The name under which a reference Doc holds them, as a ScoredRanges. NaN means unknown.
GOLD = "gold"


def by_character(record: ScoredRanges, label: str, length: int) -> Floats:
    """The score of each of a text's characters, or NaN where it has none."""
    row = np.full(length, np.nan)
    for (start, end), score in zip(record.ranges.tolist(), record.scores[label], strict=True):
        row[start:end] = score
    return row


def graded_targets(reference: Doc, label: str, pieces: Ranges) -> Floats | None:
    """Each piece's mean over its labelled characters, or None if the Doc lacks this label."""
    if not ScoredRanges.is_on(reference, GOLD):
        return None
    record = ScoredRanges.from_doc(reference, GOLD)
    if label not in record.scores:
        return None
    by_char = by_character(record, label, max(record.ranges.max(initial=0), pieces.max(initial=0)))
    total, count = (
        np.diff(np.concatenate([[0], np.cumsum(values)])[pieces])[:, 0]
        for values in (np.nan_to_num(by_char), ~np.isnan(by_char))
    )
    return np.divide(total, count, out=np.full(len(pieces), np.nan), where=count > 0)
