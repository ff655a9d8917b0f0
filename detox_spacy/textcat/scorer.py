"""Precision, recall and F1 of the offensive class, and macro F1."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from spacy.training import Example
from spacy.util import registry

from ..labels import OFFENSIVE, POST_CUTOFF
from ..metrics import macro_f1, score_class

SCORE_WEIGHTS: dict[str, float | None] = {
    "cats_macro_f": 1.0,
    "cats_positive_p": 0.0,
    "cats_positive_r": 0.0,
    "cats_positive_f": 0.0,
}


def score_offensive(
    examples: Iterable[Example],
    *,
    label: str = OFFENSIVE,
    threshold: float = POST_CUTOFF,
    **kwargs: Any,
) -> dict[str, Any]:
    values = [
        (example.reference.cats[label], example.predicted.cats.get(label, 0.0))
        for example in examples
        if label in example.reference.cats
    ]
    if not values:
        return dict.fromkeys(SCORE_WEIGHTS)
    gold, predicted = (np.array(values) >= [POST_CUTOFF, threshold]).T
    positive = score_class(gold, predicted).to_dict()
    macro = macro_f1(gold, predicted)
    return {
        "cats_macro_f": macro,
        **{f"cats_positive_{name}": value for name, value in positive.items()},
        # The keys that `spacy evaluate` prints.
        "cats_score": macro,
        "cats_score_desc": "macro F",
        "cats_f_per_type": {
            label: positive,
            f"not {label}": score_class(~gold, ~predicted).to_dict(),
        },
    }


@registry.scorers("detox.OffensiveScorer.v1")
def make_offensive_scorer() -> Callable[..., dict[str, Any]]:
    return score_offensive
