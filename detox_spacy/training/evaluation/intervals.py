"""95% bootstrap intervals over posts."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from ...arrays import Floats

_RESAMPLES = 1000


class Estimate(NamedTuple):
    value: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.value:.3f} ({self.low:.3f} to {self.high:.3f})"


def bootstrap(statistic: Callable[..., Any], *columns: Any) -> Floats:
    """The statistic on all the posts, then on each resample.

    The resamples depend on the number of posts alone, so two systems' draws can be subtracted.
    """
    random, size = np.random.default_rng(0), len(columns[0])
    samples = (random.integers(size, size=size) for _ in range(_RESAMPLES))
    resampled = (statistic(*(column[rows] for column in columns)) for rows in samples)
    return np.array([statistic(*columns), *resampled])


def summarise(draws: Floats) -> Estimate:
    return Estimate(float(draws[0]), *np.percentile(draws[1:], [2.5, 97.5]).tolist())


def estimate_mean(values: Any) -> Estimate:
    return summarise(bootstrap(np.mean, np.asarray(values)))
