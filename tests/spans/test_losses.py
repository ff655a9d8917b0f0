import numpy as np
import pytest
import torch
from torch.nn.functional import binary_cross_entropy_with_logits

from detox_spacy.spans.losses import make_cross_entropy, make_dice, make_weighted_cross_entropy

LOGITS = np.array([-3.0, -0.4, 0.0, 0.7, 2.5, 5.0])
TARGETS = np.array([0.0, 1.0, 1.0, 0.0, 1.0, 0.0])
LOSSES = [
    make_cross_entropy(),
    make_weighted_cross_entropy(positive_weight=10.0),
    make_dice(alpha=0.7, gamma=0.25),
    make_dice(alpha=0.0, gamma=1.0),
]


@pytest.mark.parametrize(("alpha", "gamma"), [(0.7, 0.25), (0.0, 1.0), (0.4, 2.0)])
def test_dice_is_the_papers_formula_on_the_true_class(alpha, gamma):
    positive = 1 / (1 + np.exp(-LOGITS))
    p, y = np.where(TARGETS == 1, positive, 1 - positive), 1
    formula = 1 - (2 * (1 - p) ** alpha * p * y + gamma) / ((1 - p) ** alpha * p + y + gamma)
    assert make_dice(alpha=alpha, gamma=gamma)(LOGITS, TARGETS)[1] == pytest.approx(formula.mean())


def test_dice_is_lowest_at_one_over_one_plus_alpha():
    loss = make_dice(alpha=0.7)
    best = min(
        np.linspace(0.01, 0.99, 99),
        key=lambda p: loss(np.log([p / (1 - p)]), np.ones(1))[1],
    )
    assert best == pytest.approx(1 / 1.7, abs=0.01)


@pytest.mark.parametrize(("loss", "weight"), [(LOSSES[0], 1.0), (LOSSES[1], 10.0)])
def test_cross_entropy_matches_pytorch(loss, weight):
    expected = binary_cross_entropy_with_logits(
        torch.tensor(LOGITS), torch.tensor(TARGETS), pos_weight=torch.tensor(weight)
    )
    assert loss(LOGITS, TARGETS)[1] == pytest.approx(expected.item())


@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize("targets", [TARGETS, np.linspace(0, 1, 6)], ids=["hard", "soft"])
def test_gradient_matches_finite_differences(loss, targets):
    steps = 1e-6 * np.eye(len(LOGITS))
    numeric = [(loss(LOGITS + h, targets)[1] - loss(LOGITS - h, targets)[1]) / 2e-6 for h in steps]
    np.testing.assert_allclose(loss(LOGITS, targets)[0], numeric, atol=1e-7)


@pytest.mark.parametrize("loss", LOSSES)
def test_extreme_logits_stay_finite(loss):
    gradient, value = loss(np.float32([-500, 500, -500, 500]), np.float32([0, 0, 1, 1]))
    assert np.isfinite([*gradient, value]).all()


def test_bad_settings_are_refused():
    with pytest.raises(ValueError, match="alpha"):
        make_dice(alpha=-1)
    with pytest.raises(ValueError, match="positive_weight"):
        make_weighted_cross_entropy(positive_weight=0)
