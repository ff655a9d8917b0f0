from itertools import islice

import numpy as np
import pytest
import torch

from detox_spacy.training.optimizer import make_adamw, make_slow_decay


@pytest.mark.parametrize(
    ("name", "shape", "decays"),
    [
        ("dense.weight", (2, 2), True),
        ("W", (2, 2), True),
        ("dense.bias", (2,), False),
        ("LayerNorm.weight", (2,), False),
        ("rel_attn.r_w_bias", (2, 2), False),
        ("b", (2, 2), False),
    ],
)
def test_biases_and_layer_norm_do_not_decay(name, shape, decays):
    optimizer = make_adamw(learn_rate=0.1, weight_decay=0.5)
    weights, _ = optimizer((0, name), np.ones(shape, "f"), np.zeros(shape, "f"))
    np.testing.assert_allclose(weights, 0.95 if decays else 1)


def test_steps_match_pytorch_with_clipping():
    random = np.random.default_rng(0)
    weights = random.normal(size=(3, 4)).astype("f")
    parameter = torch.nn.Parameter(torch.tensor(weights))
    ours = make_adamw(learn_rate=0.01, weight_decay=0.1, grad_clip=1.0)
    theirs = torch.optim.AdamW([parameter], lr=0.01, weight_decay=0.1)
    for scale in (0.1, 10, 0.2, 5):
        gradient = (scale * random.normal(size=weights.shape)).astype("f")
        parameter.grad = torch.tensor(gradient)
        torch.nn.utils.clip_grad_norm_([parameter], 1.0)
        theirs.step()
        weights, _ = ours((0, "W"), weights, gradient)
    np.testing.assert_allclose(weights, parameter.detach(), atol=1e-5)


def test_a_slow_decay_warms_up_and_then_falls_as_a_longer_run_would():
    rates = make_slow_decay(initial_rate=1.0, warmup_steps=2, total_steps=4, stretch=3)
    assert list(islice(rates, 5)) == pytest.approx([0, 0.5, 1, 0.9, 0.8])


def test_a_decay_that_would_end_before_the_run_is_refused():
    with pytest.raises(ValueError, match="stretch must be 1 or more"):
        make_slow_decay(initial_rate=1.0, warmup_steps=0, total_steps=4, stretch=0.5)
