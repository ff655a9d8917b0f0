"""Precision and recall of a policy's verdicts by threshold, for every command and report."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypedDict

import numpy as np

from ...arrays import Bools, Floats
from ...labels import POST_CUTOFF, TOXIC
from ...policy.verdict import Cats, overall_score, reach
from ...results import ToxicSpan

# Thresholds are offered to this many decimals.
_SCALE = 10_000


class Judged(NamedTuple):
    """A post's gold labels, and its scores and spans at a threshold of 0."""

    gold: Cats
    cats: Cats
    spans: Sequence[ToxicSpan]


class Point(TypedDict):
    threshold: float
    flagged: int
    precision: float | None
    recall: float


class Verdicts(NamedTuple):
    """Whether each post has a label, and the highest threshold at which it is flagged for it."""

    gold: Bools
    scores: Floats

    @classmethod
    def of(cls, posts: Iterable[Judged], label: str = TOXIC) -> "Verdicts":
        pairs = [
            (
                gold[label],
                overall_score(cats, spans) if label == TOXIC else reach(label, cats, spans),
            )
            for gold, cats, spans in posts
            if label in gold
        ]
        gold, scores = np.array(pairs).reshape(-1, 2).T
        return cls(gold >= POST_CUTOFF, scores)

    @property
    def has_both_classes(self) -> bool:
        return bool(self.gold.any() and not self.gold.all())

    def outcomes(self, threshold: float) -> dict[str, Bools]:
        """Each rate is the mean of one of these."""
        gold, flagged = self.gold, self.scores >= threshold
        return {
            "precision": gold[flagged],
            "recall": flagged[gold],
            "clean flagged": flagged[~gold],
        }

    def measure(self, threshold: float) -> Point:
        right, found, _ = self.outcomes(threshold).values()
        precision = float(right.mean()) if len(right) else None
        return Point(
            threshold=threshold, flagged=len(right), precision=precision, recall=float(found.mean())
        )

    def reach_precision(self, precision: float) -> Point | None:
        """The threshold with the most recall at this precision or better, and the fewest flags."""
        order = np.argsort(-self.scores)
        ranked, hits = np.floor(self.scores[order] * _SCALE) / _SCALE, np.cumsum(self.gold[order])
        # A threshold cannot part posts with the same score.
        possible = np.append(ranked[:-1] > ranked[1:], True) & (ranked >= 0) & (hits > 0)
        enough = np.flatnonzero(possible & (hits / np.arange(1, len(hits) + 1) >= precision))
        return self.measure(float(ranked[enough[hits[enough].argmax()]])) if len(enough) else None
