"""Ways to weigh an ensemble's members, and the calibration that follows any of them."""

from functools import partial
from typing import NamedTuple, Protocol

import numpy as np
from spacy.util import registry

from ..arrays import Bools, Floats, sigmoid
from ..extras import import_sklearn
from ..metrics import score_class

_FOLDS = 5
_SVM_CS = [0.001, 0.01, 0.1, 1.0]


class Combiner(Protocol):
    """Takes held-out probabilities, a column per member; returns the members' weights and a bias.

    The weighted sum must rise with the evidence for the positive class. Its scale is free.
    """

    def __call__(self, probabilities: Floats, gold: Bools, /) -> tuple[Floats, float]: ...


def _count_rarer(gold: Bools) -> int:
    return int(min(gold.sum(), (~gold).sum()))


def _linear_svm(probabilities: Floats, gold: Bools, *, cs: list[float]) -> tuple[Floats, float]:
    svm = import_sklearn("svm").SVC(kernel="linear", C=cs[0], class_weight="balanced")
    if len(cs) > 1 and (folds := min(_FOLDS, _count_rarer(gold))) > 1:
        search = import_sklearn("model_selection").GridSearchCV(
            svm, {"C": cs}, scoring="roc_auc", cv=folds, refit=False
        )
        svm.set_params(**search.fit(probabilities, gold).best_params_)
    svm.fit(probabilities, gold)
    return svm.coef_[0], svm.intercept_.item()


def _weighted_vote(probabilities: Floats, gold: Bools) -> tuple[Floats, float]:
    f1s = np.array([score_class(gold, column >= 0.5).fscore for column in probabilities.T])
    # Members that all score 0 are all equally good.
    weights = f1s if f1s.any() else np.ones_like(f1s)
    return weights / weights.sum(), -0.5


@registry.misc("detox.SvmCombiner.v1")
def make_svm_combiner(*, c: float | None = None) -> Combiner:
    """A linear SVM over the members' probabilities, with the classes weighed equally.

    Without `c`, cross-validation chooses it: members that mostly agree need a small one.
    """
    if c is not None and c <= 0:
        raise ValueError(f"c must be above 0, not {c}.")
    return partial(_linear_svm, cs=_SVM_CS if c is None else [c])


@registry.misc("detox.VoteCombiner.v1")
def make_vote_combiner() -> Combiner:
    """The mean of the members' probabilities, each weighted by its held-out F1."""
    return _weighted_vote


class Fitted(NamedTuple):
    """The weighted sum is the logit of a calibrated probability. `threshold` is one of those."""

    weights: Floats
    bias: float
    threshold: float

    def probability(self, members: Floats) -> Floats:
        return sigmoid(members @ self.weights + self.bias)


def _choose_threshold(probabilities: Floats) -> float:
    """The best for macro F1. A calibrated 0.5 is the best for accuracy, and misses a rare class."""
    steps = np.arange(1, 100) / 100
    flagged = probabilities >= steps[:, None]
    # The F1 that the probabilities expect: the labels' own turns on a few posts, so its peak jumps.
    f1s = sum(
        2 * (chosen @ chances) / (chosen.sum(axis=1) + chances.sum())
        for chosen, chances in ((flagged, probabilities), (~flagged, 1 - probabilities))
    )
    return float(np.median(steps[f1s == np.max(f1s)]))


def _standardised(combiner: Combiner, probabilities: Floats, gold: Bools) -> tuple[Floats, float]:
    """One Platt scaling serves every fit, so their sums need one scale."""
    weights, _ = combiner(probabilities, gold)
    weights = weights / ((probabilities @ weights).std() or 1.0)
    return weights, -float((probabilities @ weights).mean())


def fit_calibrated(combiner: Combiner, probabilities: Floats, gold: Bools) -> Fitted:
    if (rarer := _count_rarer(gold)) < 2:
        raise ValueError(f"A stacker needs 2 held-out posts of each class, and one has {rarer}.")
    # Platt scaling and the threshold are fitted on sums for posts that the combiner has not seen.
    sums = np.zeros((len(gold), 1))
    folds = import_sklearn("model_selection").StratifiedKFold(min(_FOLDS, rarer))
    for seen, unseen in folds.split(probabilities, gold):
        weights, bias = _standardised(combiner, probabilities[seen], gold[seen])
        sums[unseen, 0] = probabilities[unseen] @ weights + bias
    platt = import_sklearn("linear_model").LogisticRegression(C=100).fit(sums, gold)
    if platt.coef_.item() <= 0:
        raise ValueError(
            f"The members do no better than chance on the {len(gold)} held-out posts. "
            "Train them longer, or on more posts."
        )
    weights, bias = _standardised(combiner, probabilities, gold)
    slope, threshold = platt.coef_.item(), _choose_threshold(platt.predict_proba(sums)[:, 1])
    return Fitted(slope * weights, slope * bias + platt.intercept_.item(), threshold)
