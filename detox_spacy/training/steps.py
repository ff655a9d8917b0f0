"""Numbers of steps that follow from a corpus, so that one config suits a table of any size."""

import math
from pathlib import Path

from spacy.tokens import DocBin
from spacy.training.corpus import walk_corpus
from spacy.util import registry

_STEPS_PER_ROOT_POST = 11.3
_ROUND = 50


@registry.misc("detox.StepsForCorpus.v1")
def count_steps(*, corpus: Path | None, steps: int = 0) -> int:
    """`steps`, unless it is 0. A small corpus is then passed over many times, and a large one few.

    That gives 100 steps for 160 posts, and 1,000 for 8,000.
    """
    if steps < 0:
        raise ValueError(f"steps must be 0 or more, not {steps}.")
    paths = walk_corpus(corpus, ".spacy") if corpus and not steps else []
    n_posts = sum(len(DocBin().from_disk(path)) for path in paths if path.exists())
    return steps or _ROUND * max(1, int(_STEPS_PER_ROOT_POST * n_posts**0.5 / _ROUND))


@registry.misc("detox.StepsInPart.v1")
def count_part(*, steps: int, at_most: int, min_parts: int = 1) -> int:
    """The length of the fewest equal parts of a run. As an `eval_frequency`, it scores the end."""
    if min(at_most, min_parts) < 1:
        raise ValueError(f"at_most and min_parts must be 1 or more, not {at_most} and {min_parts}.")
    return max(1, steps // max(min_parts, math.ceil(steps / at_most)))
