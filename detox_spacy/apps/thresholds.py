"""Precision and recall of a pipeline's verdicts on labelled posts, by threshold."""

from typing import TypedDict

import numpy as np

from ..arrays import Bools, Floats


class Point(TypedDict):
    threshold: float
    flagged: int
    precision: float | None
    recall: float


def measure(gold: Bools, scores: Floats, threshold: float) -> Point:
    flagged = scores >= threshold
    return Point(
        threshold=threshold,
        flagged=int(flagged.sum()),
        precision=float(gold[flagged].mean()) if flagged.any() else None,
        recall=float(flagged[gold].mean()),
    )


def reach_precision(gold: Bools, scores: Floats, precision: float) -> Point | None:
    """The threshold with the most recall at this precision or better, and then the fewest flags."""
    order = np.argsort(-scores)
    ranked, hits = scores[order], np.cumsum(gold[order])
    # A threshold cannot part posts with the same score.
    possible = np.append(ranked[:-1] > ranked[1:], True)
    enough = np.flatnonzero(
        possible & (hits > 0) & (hits / np.arange(1, len(hits) + 1) >= precision)
    )
    if not len(enough):
        return None
    return measure(gold, scores, float(ranked[enough[hits[enough].argmax()]]))
