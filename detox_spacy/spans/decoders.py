"""Rules that choose a post's toxic words from their scores."""

from functools import partial
from typing import Protocol

from spacy.util import registry

from ..arrays import Bools, Floats, Ranges


class Decoder(Protocol):
    """Takes the ranges and scores of a post's words or pieces, at least one; says which to mark."""

    def __call__(self, ranges: Ranges, scores: Floats, /) -> Bools: ...


def check_fraction(name: str, value: float) -> None:
    if not 0 <= value <= 1:
        raise ValueError(f"{name} must be from 0 to 1, not {value}.")


def _reach_cutoff(ranges: Ranges, scores: Floats, *, cutoff: float) -> Bools:
    return scores >= cutoff


def _near_best(ranges: Ranges, scores: Floats, *, ratio: float) -> Bools:
    return scores >= ratio * scores.max()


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
