"""Rules that choose a post's toxic words from their scores."""

from functools import partial
from typing import Protocol

import numpy as np
from spacy.util import registry

from ..arrays import Bools, Floats, Ranges
from ..scores import check_fraction


class Decoder(Protocol):
    """Takes the ranges and scores of a post's words or pieces, at least one; says which to mark."""

    def __call__(self, ranges: Ranges, scores: Floats, /) -> Bools: ...


def _reach_cutoff(ranges: Ranges, scores: Floats, *, cutoff: float) -> Bools:
    return scores >= cutoff


def _near_best(ranges: Ranges, scores: Floats, *, ratio: float) -> Bools:
    return scores >= ratio * scores.max()


def _best_expected_f1(ranges: Ranges, scores: Floats, *, empty_weight: float) -> Bools:
    order = np.argsort(-scores, kind="stable")
    lengths = (ranges[:, 1] - ranges[:, 0])[order]
    hits = np.cumsum(scores[order] * lengths)
    f1s = 2 * hits / (np.cumsum(lengths) + hits[-1])
    # Marking nothing scores 1 if no word is toxic, and 0 otherwise.
    if empty_weight * np.prod(1 - scores) > f1s.max():
        return np.zeros(len(scores), dtype=bool)
    return scores >= scores[order[f1s.argmax()]]


@registry.misc("detox.CutoffDecoder.v1")
def make_cutoff_decoder(*, cutoff: float = 0.5) -> Decoder:
    """Mark what scores `cutoff` or more. The default is the paper's rule."""
    check_fraction("cutoff", cutoff)
    return partial(_reach_cutoff, cutoff=cutoff)


@registry.misc("detox.RelativeDecoder.v1")
def make_relative_decoder(*, ratio: float = 0.6) -> Decoder:
    """Mark what scores at least `ratio` times the post's highest score."""
    check_fraction("ratio", ratio)
    return partial(_near_best, ratio=ratio)


@registry.misc("detox.ExpectedF1Decoder.v1")
def make_expected_f1_decoder(*, empty_weight: float = 1.0) -> Decoder:
    """Mark the words, or none, with the highest expected character F1. It needs calibrated scores.

    Words are taken as independent. `empty_weight` scales the chance that none of them is toxic.
    """
    if empty_weight < 0:
        raise ValueError(f"empty_weight must be 0 or more, not {empty_weight}.")
    return partial(_best_expected_f1, empty_weight=empty_weight)
