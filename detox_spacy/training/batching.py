"""Batches that spend fewer steps on a classifier's common class."""

import random
from collections.abc import Callable, Iterable, Iterator
from functools import partial

from spacy.training import Example
from spacy.util import minibatch, registry

from ..labels import OFFENSIVE
from ..textcat.labels import read_gold


def _batch_balanced(
    examples: Iterable[Example], *, size: int, ratio: float, label: str
) -> Iterator[list[Example]]:
    labelled, gold = read_gold(examples, label)
    classes = (
        [example for example, value in zip(labelled, gold, strict=True) if value == positive]
        for positive in (True, False)
    )
    rare, common = sorted(classes, key=len)
    # `spacy train` seeds this generator.
    epoch = rare + random.sample(common, min(len(common), round(ratio * len(rare))))
    random.shuffle(epoch)
    return minibatch(epoch, size)


@registry.batchers("detox.BalancedBatcher.v1")
def make_balanced_batcher(
    *, size: int, ratio: float, label: str = OFFENSIVE
) -> Callable[[Iterable[Example]], Iterator[list[Example]]]:
    """An epoch has all of the rarer class, and a new draw of `ratio` times as many of the other."""
    if size < 1 or ratio < 1:
        raise ValueError(f"size and ratio must be at least 1, not {size} and {ratio}.")
    return partial(_batch_balanced, size=size, ratio=ratio, label=label)
