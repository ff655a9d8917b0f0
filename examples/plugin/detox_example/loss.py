"""Focal loss (Lin et al., 2017), which spends less on the pieces that are already right."""

from functools import partial

import numpy as np
from numpy.typing import NDArray
from spacy.util import registry

from detox_spacy import Loss


def focal_loss(logits: NDArray, targets: NDArray, *, gamma: float) -> tuple[NDArray, float]:
    gradient, losses = np.zeros_like(logits), np.zeros_like(logits)
    for sign, share in ((1, targets), (-1, 1 - targets)):
        log_p = -np.logaddexp(0, -sign * logits)
        p = np.exp(log_p)
        weight = share * (1 - p) ** gamma
        losses -= weight * log_p
        gradient += sign * weight * (gamma * p * log_p + p - 1)
    return gradient / logits.size, float(losses.mean())


@registry.losses("example.FocalLoss.v1")
def make_focal_loss(*, gamma: float = 2.0) -> Loss:
    return partial(focal_loss, gamma=gamma)
