"""The one category that the classifiers read and write."""

from collections.abc import Iterable

import numpy as np
from spacy.tokens import Doc
from spacy.training import Example

from ..arrays import Bools
from ..scores import ScoredRanges


def read_gold(examples: Iterable[Example], label: str) -> tuple[list[Example], Bools]:
    """The examples that have the label, and whether each is positive. Both classes must occur."""
    labelled = []
    other_labels: set[str] = set()
    for example in examples:
        other_labels.update(example.reference.cats)
        if label in example.reference.cats:
            labelled.append(example)
    if not labelled:
        raise ValueError(
            f"No example has doc.cats['{label}']; the labels found are {sorted(other_labels)}. "
            "Set the component's label to one of those, or pass labelled examples."
        )
    gold = np.array([gold_value(example, label) >= 0.5 for example in labelled])
    if gold.all() or not gold.any():
        raise ValueError(
            f"All {len(gold)} examples are {'' if gold.all() else 'not '}'{label}'. "
            "Examples of both classes are needed."
        )
    return labelled, gold


def gold_value(example: Example, label: str) -> float:
    value = example.reference.cats[label]
    if not 0 <= value <= 1:
        raise ValueError(f"doc.cats['{label}'] must be from 0 to 1, not {value}.")
    return value


def write_probability(doc: Doc, name: str, label: str, probability: float) -> None:
    """The last classifier decides `doc.cats`; each one's own answer stays under its name."""
    doc.cats[label] = float(probability)
    ScoredRanges(cats={label: probability}).to_doc(doc, name)
