"""The NumPy arrays that pass between stages, and element-wise functions of them."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Bools: TypeAlias = NDArray[np.bool_]
Floats: TypeAlias = NDArray[np.floating[Any]]
Ints: TypeAlias = NDArray[np.integer[Any]]
# One (start, end) row per character range, the end exclusive.
Ranges: TypeAlias = NDArray[np.integer[Any]]


def as_ranges(pairs: Any) -> Ranges:
    """Two columns, even when there are no pairs."""
    return np.array(pairs, dtype=np.int32).reshape(-1, 2)


def cover_ranges(ranges: Ranges, length: int) -> Bools:
    """Whether each position is in one of the ranges, which may overlap."""
    opened, closed = (np.bincount(edges, minlength=length + 1)[:length] for edges in ranges.T)
    return np.cumsum(opened - closed) > 0


def find_highest(bounds: Ints, scores: Floats, length: int, *, otherwise: float) -> Floats:
    """For each place, the highest scores of the (first, stop) `bounds` that hold it."""
    first, sizes = bounds[:, 0], (bounds[:, 1] - bounds[:, 0]).clip(min=0)
    places = np.repeat(first - (sizes.cumsum() - sizes), sizes) + np.arange(sizes.sum())
    highest = np.full((length, *scores.shape[1:]), otherwise, np.float32)
    np.maximum.at(highest, places, np.repeat(scores, sizes, axis=0))
    return highest


def find_stretches(mask: Bools) -> Ranges:
    """Each run of true values."""
    padded = np.zeros(len(mask) + 2, bool)
    padded[1:-1] = mask
    return as_ranges((padded[1:] != padded[:-1]).nonzero()[0])


def softplus(logits: Floats) -> Floats:
    return np.logaddexp(0, logits)


def sigmoid(logits: Floats) -> Floats:
    return np.exp(-softplus(-logits))


def logit(probabilities: Floats) -> Floats:
    return np.log(probabilities / (1 - probabilities))
