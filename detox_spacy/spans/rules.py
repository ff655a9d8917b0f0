"""How an ensemble turns its members' scores for the same characters into one.

A vote gives the score of the member that decides it. That score reaches a cutoff exactly when
enough members do, so the span mapper's settings apply to an ensemble as they do to a tagger.
"""

from functools import partial
from typing import Protocol

import numpy as np
from spacy.util import registry

from ..arrays import Floats


class EnsembleRule(Protocol):
    """Takes a row of scores for each member, and returns one row."""

    def __call__(self, scores: Floats, /) -> Floats: ...


def _majority(scores: Floats) -> Floats:
    return np.sort(scores, axis=0)[(len(scores) - 1) // 2]


@registry.misc("detox.MajorityRule.v1")
def make_majority_rule() -> EnsembleRule:
    """More than half of the members must agree, so a tie is not toxic."""
    return _majority


@registry.misc("detox.UnionRule.v1")
def make_union_rule() -> EnsembleRule:
    return partial(np.max, axis=0)


@registry.misc("detox.IntersectionRule.v1")
def make_intersection_rule() -> EnsembleRule:
    return partial(np.min, axis=0)


@registry.misc("detox.MeanRule.v1")
def make_mean_rule() -> EnsembleRule:
    """Calibrate the members first, or the one with the most extreme scores decides."""
    return partial(np.mean, axis=0)
