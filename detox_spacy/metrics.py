"""Measures of yes-or-no answers, for the components' scorers and the evaluator alike."""

from collections.abc import Iterable

import numpy as np
from spacy.scorer import PRFScore
from spacy.training import Example

from .arrays import Bools, Floats
from .labels import POST_CUTOFF


def score_class(gold: Bools, predicted: Bools) -> PRFScore:
    return PRFScore(
        tp=int((gold & predicted).sum()),
        fp=int((~gold & predicted).sum()),
        fn=int((gold & ~predicted).sum()),
    )


def macro_f1(gold: Bools, predicted: Bools) -> float:
    return (score_class(gold, predicted).fscore + score_class(~gold, ~predicted).fscore) / 2


def auc(gold: Bools, scores: Floats) -> float:
    """The chance that a positive outscores a negative. Without both it is a half."""
    negatives = np.sort(scores[~gold])
    if not 0 < len(negatives) < len(gold):
        return 0.5
    below = sum(negatives.searchsorted(scores[gold], side).sum() for side in ("left", "right"))
    return float(below / 2 / gold.sum() / len(negatives))


def pair_scores(examples: Iterable[Example], label: str) -> tuple[Bools, Floats]:
    """Gold answers and predicted scores, for the posts that have both."""
    cats = ((example.reference.cats, example.predicted.cats) for example in examples)
    pairs = [
        (gold[label], found[label]) for gold, found in cats if label in gold and label in found
    ]
    gold, scores = np.array(pairs).reshape(-1, 2).T
    return gold >= POST_CUTOFF, scores
