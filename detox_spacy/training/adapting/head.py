"""A logistic regression over a tagger's signals and a post's words, pulled towards no change."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from scipy import optimize, sparse

from ...arrays import Bools, Floats, Ints, sigmoid, softplus
from ...spans.adapter import Features

_FOLDS = 5
# The penalties on the squared weights. The words' is chosen by cross-validation.
_BIAS_PENALTY = 0.1
_SIGNAL_PENALTY = 25.0
_WORD_PENALTIES = (100.0, 3.0, 1.0, 0.3, 0.1)
_MIN_POSTS_A_WORD = 2


class Head(NamedTuple):
    weights: list[float]
    bias: float
    words: dict[str, float]


class Posts:
    """The features as one sparse matrix: a column for the bias, each signal and each word."""

    def __init__(self, features: Sequence[Features], gold: Bools) -> None:
        self.gold, self.floors = gold, np.array([post.floor for post in features])
        signals = np.array([post.signals for post in features])
        self._own_logits, self._means = signals[:, 0], signals.mean(axis=0)
        counts = Counter(word for post in features for word in post.words)
        self._words = [word for word, count in counts.items() if count >= _MIN_POSTS_A_WORD]
        columns = {word: i for i, word in enumerate(self._words)}
        words = sparse.lil_array((len(gold), len(columns)))
        for row, post in enumerate(features):
            words[row, [columns[w] for w in post.words if w in columns]] = post.word_value
        dense = np.column_stack([np.ones(len(gold)), signals - self._means])
        self._matrix = sparse.hstack([sparse.csr_array(dense), words], format="csr")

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
        return optimize.minimize(cost, start, jac=True, method="L-BFGS-B", options={"gtol": 0.01}).x

    def to_head(self, weights: Floats) -> Head:
        (bias,), signals, words = np.split(weights, [1, 1 + len(self._means)])
        by_word = dict(zip(self._words, words.round(4).tolist(), strict=True))
        return Head(signals.tolist(), float(bias - signals @ self._means), by_word)


def _deal(gold: Bools, used: Bools) -> Ints:
    """A fold for each used post, with both classes spread evenly, and -1 for the others."""
    shuffled = np.random.default_rng(0).permutation(np.flatnonzero(used))
    folds = np.full(len(gold), -1)
    folds[shuffled[np.argsort(gold[shuffled], kind="stable")]] = np.arange(len(shuffled)) % _FOLDS
    return folds


def _held_out_logits(posts: Posts, used: Bools, fit: Callable[[Bools], Floats]) -> Floats:
    folds, logits = _deal(posts.gold, used), np.zeros(len(used))
    for fold in range(_FOLDS):
        logits[folds == fold] = posts.logits(fit(used & (folds != fold)))[folds == fold]
    return logits


def _fit_best(posts: Posts, used: Bools) -> Floats:
    def held_out_loss(penalty: float) -> float:
        return posts.loss(
            _held_out_logits(posts, used, lambda part: posts.fit(part, penalty)), used
        )

    return posts.fit(used, min(_WORD_PENALTIES, key=held_out_loss))


def fit_head(features: Sequence[Features], gold: Bools) -> tuple[Head, Floats]:
    """The head, and each post's score from a head that was chosen and fitted without it."""
    posts, everything = Posts(features, gold), np.ones(len(gold), bool)
    logits = _held_out_logits(posts, everything, lambda part: _fit_best(posts, part))
    return posts.to_head(_fit_best(posts, everything)), np.maximum(sigmoid(logits), posts.floors)
