"""Losses over one logit per wordpiece.

The sigmoid of one logit is the paper's two-class softmax with a redundant parameter removed.
"""

from functools import partial
from typing import Protocol

import numpy as np
from spacy.util import registry

from ..arrays import Floats, sigmoid, softplus


class Loss(Protocol):
    """Takes logits and targets from 0 to 1; returns the logits' gradient and the mean loss."""

    def __call__(self, logits: Floats, targets: Floats, /) -> tuple[Floats, float]: ...


def _mean(gradient: Floats, losses: Floats) -> tuple[Floats, float]:
    return gradient / losses.size, float(losses.mean())


def _cross_entropy(logits: Floats, targets: Floats, *, weight: float) -> tuple[Floats, float]:
    positive, negative = weight * targets, 1 - targets
    return _mean(
        negative * sigmoid(logits) - positive * sigmoid(-logits),
        negative * softplus(logits) + positive * softplus(-logits),
    )


def _true_class_dice(logits: Floats, alpha: float, gamma: float) -> tuple[Floats, Floats]:
    p = sigmoid(logits)
    adjusted = np.exp(-alpha * softplus(logits)) * p
    denominator = adjusted + 1 + gamma
    gradient = -(2 + gamma) / denominator**2 * adjusted * (1 - p - alpha * p)
    return gradient, 1 - (2 * adjusted + gamma) / denominator


def _dice(logits: Floats, targets: Floats, *, alpha: float, gamma: float) -> tuple[Floats, float]:
    # As printed, with the positive class's probability, a negative token's loss falls again as
    # that probability nears 1. The authors' code takes the true class's, with y = 1.
    d_positive, positive = _true_class_dice(logits, alpha, gamma)
    d_negative, negative = _true_class_dice(-logits, alpha, gamma)
    return _mean(
        targets * d_positive - (1 - targets) * d_negative,
        targets * positive + (1 - targets) * negative,
    )


@registry.losses("detox.CrossEntropyLoss.v1")
def make_cross_entropy() -> Loss:
    return partial(_cross_entropy, weight=1.0)


@registry.losses("detox.WeightedCrossEntropyLoss.v1")
def make_weighted_cross_entropy(*, positive_weight: float) -> Loss:
    """Cross-entropy in which a toxic piece counts `positive_weight` times."""
    if positive_weight <= 0:
        raise ValueError(f"positive_weight must be above 0, not {positive_weight}.")
    return partial(_cross_entropy, weight=positive_weight)


@registry.losses("detox.DiceLoss.v1")
def make_dice(*, alpha: float = 0.7, gamma: float = 0.25) -> Loss:
    """Self-adjusting dice loss (Li et al., 2020).

    It is lowest where the true class has probability 1 / (1 + alpha), so the scores of a model
    trained with it need calibrating.
    """
    if alpha < 0 or gamma < 0:
        raise ValueError(f"alpha and gamma must be 0 or more, not {alpha} and {gamma}.")
    return partial(_dice, alpha=alpha, gamma=gamma)
