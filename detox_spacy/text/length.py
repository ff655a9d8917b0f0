"""Sets `nlp.max_length`, which spaCy does not save with a pipeline, from the config."""

from collections.abc import Callable
from functools import partial

from spacy.language import Language
from spacy.util import registry

MAX_POST_LENGTH = 100_000


def _limit_length(nlp: Language, *, max_length: int) -> Language:
    nlp.max_length = max_length
    return nlp


@registry.callbacks("detox.LimitLength.v1")
def make_length_limit(*, max_length: int = MAX_POST_LENGTH) -> Callable[[Language], Language]:
    if max_length < 1:
        raise ValueError(f"max_length must be at least 1, not {max_length}.")
    return partial(_limit_length, max_length=max_length)
