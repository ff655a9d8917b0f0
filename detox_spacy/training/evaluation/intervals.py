"""95% bootstrap intervals over posts."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ...arrays import Floats

_RESAMPLES = 1000

# A "value", and its interval from "low" to "high".
Estimate = dict[str, float]
# Rows by name. A cell is a count, a share, an Estimate, or None where it is undefined.
Table = dict[str, dict[str, Any]]


def bootstrap(statistic: Callable[..., Any], *columns: Any) -> Floats:
    """The statistic on all the posts, then on each resample.

    The resamples depend on the number of posts alone, so two systems' draws can be subtracted.
    """
    random, size = np.random.default_rng(0), len(columns[0])
    samples = (random.integers(size, size=size) for _ in range(_RESAMPLES))
    resampled = (statistic(*(column[rows] for column in columns)) for rows in samples)
    return np.array([statistic(*columns), *resampled])


def summarise(draws: Floats) -> Estimate:
    low, high = np.percentile(draws[1:], [2.5, 97.5]).tolist()
    return {"value": float(draws[0]), "low": low, "high": high}


def estimate_mean(values: Any) -> Estimate | None:
    return summarise(bootstrap(np.mean, np.asarray(values))) if len(values) else None
