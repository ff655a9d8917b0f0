"""AdamW as transformers are usually tuned with it. Thinc's own decays every parameter."""

from collections.abc import Iterable
from typing import Any

from spacy.util import registry
from thinc.api import Optimizer, get_array_module, warmup_linear, xp2torch
from thinc.compat import has_torch
from thinc.optimizers import FloatOrSeq
from thinc.types import FloatsXd

# The means of a rare piece decay into denormal numbers, on which many CPUs are far slower. So
# after this many steps, those that are nearly there become zero.
_FLUSH_STEPS, _NEGLIGIBLE = 50, 1e-30


class AdamW(Optimizer):
    """Adam with decoupled weight decay on everything but biases and LayerNorm."""

    def __init__(
        self, learn_rate: FloatOrSeq, *, weight_decay: float, grad_clip: float, **adam: Any
    ) -> None:
        super().__init__(learn_rate, L2=0.0, grad_clip=grad_clip, use_averages=False, **adam)
        self.weight_decay = weight_decay

    def __call__(
        self, key: tuple[int, str], weights: FloatsXd, gradient: FloatsXd, *, lr_scale: float = 1.0
    ) -> tuple[FloatsXd, FloatsXd]:
        # LayerNorm and most biases are vectors. Maxout's "b" and XLNet's biases are matrices.
        name = key[1]
        decays = weights.ndim > 1 and name != "b" and not name.endswith("bias")
        decay, rate = self.weight_decay * decays, lr_scale * self.learn_rate
        if not has_torch:
            weights *= 1 - rate * decay
            return super().__call__(key, weights, gradient, lr_scale=lr_scale)

        from torch.optim.adamw import adamw

        self.nr_update[key] += 1
        if key not in self.mom1:
            zeros_like = get_array_module(weights).zeros_like
            self.mom1[key], self.mom2[key] = zeros_like(weights), zeros_like(weights)
        # PyTorch's fused kernel changes these in place, in one pass where Thinc takes several.
        own, change, *means = map(xp2torch, (weights, gradient, self.mom1[key], self.mom2[key]))
        # Copying the number to a GPU would make each parameter wait for the one before.
        steps_before = own.new_full((), self.nr_update[key] - 1)
        excess = (change.norm() / self.grad_clip).clamp(min=1) if self.grad_clip else None
        adamw(
            params=[own],
            grads=[change],
            exp_avgs=means[:1],
            exp_avg_sqs=means[1:],
            max_exp_avg_sqs=[],
            state_steps=[steps_before],
            fused=True,
            grad_scale=excess,
            amsgrad=False,
            maximize=False,
            lr=rate,
            beta1=self.b1,
            beta2=self.b2,
            eps=self.eps,
            weight_decay=decay,
        )
        change.zero_()
        for mean in means if self.nr_update[key] % _FLUSH_STEPS == 0 else ():
            mean.masked_fill_(mean.abs() < _NEGLIGIBLE, 0)
        return weights, gradient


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
