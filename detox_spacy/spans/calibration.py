"""From a tagger's logits to scores between 0 and 1."""

from functools import partial
from typing import Protocol

from spacy.util import registry

from ..arrays import Floats, sigmoid


class Calibrator(Protocol):
    """Turns logits into probabilities, element by element."""

    def __call__(self, logits: Floats, /) -> Floats: ...


def _platt(logits: Floats, *, slope: float, intercept: float) -> Floats:
    return sigmoid(slope * logits + intercept)


@registry.misc("detox.PlattCalibrator.v1")
def make_platt_calibrator(*, slope: float = 1.0, intercept: float = 0.0) -> Calibrator:
    """`sigmoid(slope * logit + intercept)`. The defaults give the model's own output."""
    if slope <= 0:
        raise ValueError(f"slope must be above 0, not {slope}.")
    return partial(_platt, slope=slope, intercept=intercept)
