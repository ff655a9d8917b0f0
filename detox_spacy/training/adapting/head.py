"""A logistic regression over a tagger's signals and a post's words, pulled towards no change."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from scipy import optimize, sparse

from ...arrays import Bools, Floats, sigmoid, softplus
from ...spans.norms import Features
from .vocabulary import count_posts

MIN_POSTS_A_WORD = 2
_FOLDS = 5
# The penalties on the squared weights. The words' is chosen by cross-validation.
_BIAS_PENALTY = 0.1
_SIGNAL_PENALTY = 25.0
_WORD_PENALTIES = (100.0, 3.0, 1.0, 0.3, 0.1)
_TOLERANCES = {"gtol": 0.01, "ftol": 1e-6}


class Head(NamedTuple):
    weights: list[float]
    bias: float
    words: dict[str, float]


class Posts:
    """The features as one sparse matrix: a column for the bias, each signal and each word.

    A word that `is_basic` may speak for a post, and never against it.
    """

    def __init__(
        self, features: Sequence[Features], gold: Bools, is_basic: Callable[[str], bool]
    ) -> None:
        signals = np.array([post.signals for post in features])
        self.gold, self._own_logits, self._means = gold, signals[:, 0], signals.mean(axis=0)
        counts = count_posts(post.words for post in features)
        self._words = sorted(word for word, count in counts.items() if count >= MIN_POSTS_A_WORD)
        columns = {word: i for i, word in enumerate(self._words)}
        words = sparse.lil_array((len(gold), len(columns)))
        for row, post in enumerate(features):
            words[row, [columns[w] for w in post.words if w in columns]] = post.word_value
        dense = np.column_stack([np.ones(len(gold)), signals - self._means])
        self._matrix = sparse.hstack([sparse.csr_array(dense), words], format="csr")
        is_capped = [False] * dense.shape[1] + list(map(is_basic, self._words))
        self._bounds = optimize.Bounds(-np.inf, np.where(is_capped, 0, np.inf))

    def logits(self, weights: Floats) -> Floats:
        return self._own_logits + self._matrix @ weights

    def loss(self, logits: Floats, used: Bools) -> float:
        return float((softplus(logits) - self.gold * logits)[used].sum())

    def fit(self, used: Bools, word_penalty: float) -> Floats:
        sizes = [1, len(self._means), len(self._words)]
        penalties = np.repeat([_BIAS_PENALTY, _SIGNAL_PENALTY, word_penalty], sizes)
        transposed = self._matrix.T

        def cost(weights: Floats) -> tuple[float, Floats]:
            logits, pull = self.logits(weights), penalties * weights
            gradient = transposed @ (used * (sigmoid(logits) - self.gold)) + pull
            return self.loss(logits, used) + float(pull @ weights) / 2, gradient

        start = np.zeros(len(penalties))
        return optimize.minimize(
            cost, start, method="L-BFGS-B", jac=True, bounds=self._bounds, options=_TOLERANCES
        ).x

    def to_head(self, weights: Floats) -> Head:
        (bias,), signals, words = np.split(weights, [1, 1 + len(self._means)])
        by_word = {w: x for w, x in zip(self._words, words.round(4).tolist(), strict=True) if x}
        return Head(signals.tolist(), float(bias - signals @ self._means), by_word)


def folds(gold: Bools, used: Bools) -> list[Bools]:
    """The used posts in equal parts, with both classes spread evenly."""
    shuffled = np.random.default_rng(0).permutation(np.flatnonzero(used))
    dealt = np.full(len(gold), -1)
    dealt[shuffled[np.argsort(gold[shuffled], kind="stable")]] = np.arange(len(shuffled)) % _FOLDS
    return [dealt == fold for fold in range(_FOLDS)]


def fit_head(posts: Posts, used: Bools) -> Head:
    def held_out_loss(penalty: float) -> float:
        return sum(
            posts.loss(posts.logits(posts.fit(used & ~fold, penalty)), fold)
            for fold in folds(posts.gold, used)
        )

    return posts.to_head(posts.fit(used, min(_WORD_PENALTIES, key=held_out_loss)))
