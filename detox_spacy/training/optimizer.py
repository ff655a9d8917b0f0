"""AdamW as transformers are usually tuned with it. Thinc's own decays every parameter."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from spacy.util import registry
from thinc.api import Optimizer, get_array_module, warmup_linear
from thinc.optimizers import FloatOrSeq
from thinc.types import FloatsXd


def _clip(gradient: Any, max_norm: float) -> None:
    if not isinstance(gradient, np.ndarray):
        # To read the norm would make every parameter wait for the GPU.
        squares = (gradient * gradient).sum()
        gradient *= max_norm / get_array_module(gradient).maximum(squares, max_norm**2) ** 0.5
        return
    # Thinc clips through BLAS, whose idle threads then spin on the cores that PyTorch needs.
    flat = gradient.reshape((-1,))
    if (norm := float(np.einsum("i,i", flat, flat)) ** 0.5) > max_norm:
        gradient *= max_norm / norm


class AdamW(Optimizer):
    """Adam with decoupled weight decay on everything but biases and LayerNorm."""

    def __init__(
        self, learn_rate: FloatOrSeq, *, weight_decay: float, grad_clip: float, **adam: Any
    ) -> None:
        super().__init__(learn_rate, L2=0.0, grad_clip=0.0, use_averages=False, **adam)
        self.weight_decay = weight_decay
        self.max_norm = grad_clip

    def __call__(
        self, key: tuple[int, str], weights: FloatsXd, gradient: FloatsXd, *, lr_scale: float = 1.0
    ) -> tuple[FloatsXd, FloatsXd]:
        if self.max_norm > 0:
            _clip(gradient, self.max_norm)
        # LayerNorm and most biases are vectors. Maxout's "b" and XLNet's biases are matrices.
        name = key[1]
        if weights.ndim > 1 and name != "b" and not name.endswith("bias"):
            weights *= 1 - lr_scale * self.learn_rate * self.weight_decay
        return super().__call__(key, weights, gradient, lr_scale=lr_scale)


@registry.optimizers("detox.AdamW.v1")
def make_adamw(
    *,
    learn_rate: FloatOrSeq = 5e-5,
    weight_decay: float = 0.01,
    beta1: float = 0.9,
    beta2: float = 0.999,
    eps: float = 1e-8,
    grad_clip: float = 1.0,
) -> Optimizer:
    if weight_decay < 0:
        raise ValueError(f"weight_decay must be 0 or more, not {weight_decay}.")
    return AdamW(
        learn_rate,
        weight_decay=weight_decay,
        beta1=beta1,
        beta2=beta2,
        eps=eps,
        grad_clip=grad_clip,
    )


@registry.schedules("detox.SlowDecay.v1")
def make_slow_decay(
    *, initial_rate: float, warmup_steps: int, total_steps: int, stretch: float
) -> Iterable[float]:
    """The start of a warmup_linear.v1 that is `stretch` times as long as the run."""
    if stretch < 1:
        raise ValueError(f"stretch must be 1 or more, not {stretch}.")
    return warmup_linear(initial_rate, warmup_steps, round(total_steps * stretch))
