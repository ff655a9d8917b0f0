"""`detox.Variants.v1`: changes some of the posts anew each time that they are read."""

import random
from collections.abc import Callable, Iterator
from functools import cached_property, partial
from random import Random
from typing import Any

import srsly
from spacy.language import Language
from spacy.training import Example
from spacy.util import registry

from ...scores import check_fraction
from ...text.duplicates import duplicate_key
from ..docs import to_example
from ..graded import LANGUAGE, GradedPost
from . import distractors, styles
from .disguises import disguise
from .identities import IdentitySwap

Variant = Callable[[GradedPost, Random], GradedPost | None]

_TRANSLATION = "translation"
# Each kind, with the list that it needs and how it is made from that list.
_KINDS: dict[str, tuple[str | None, Callable[[Any], Variant]]] = {
    "disguise": (None, lambda _: disguise),
    "markup": (None, lambda _: styles.add_markup),
    "plain_typing": (None, lambda _: styles.type_plainly),
    _TRANSLATION: ("glossary", lambda words: partial(styles.translate, words)),
    "identity": ("identities", IdentitySwap),
    "emoji": ("emoji", lambda words: partial(styles.add_emoji, words)),
    "mention": ("jargon", lambda words: partial(distractors.add_mentions, words)),
    "jargon": ("jargon", lambda words: partial(distractors.add_jargon, words)),
    "rude_word": ("rude", lambda words: partial(distractors.add_rude_word, words)),
    "lone_jargon": ("jargon", lambda words: partial(distractors.say_jargon, words)),
}


@registry.augmenters("detox.Variants.v1")
class Variants:
    """`chances` gives each kind's chance of changing a post. `lists` is a JSON file.

    A post in another language than the pipeline's can be translated, and changes in no other way.
    """

    def __init__(self, *, chances: dict[str, float], lists: str | None = None) -> None:
        if unknown := sorted(chances.keys() - _KINDS.keys()):
            raise ValueError(f"The variants are {list(_KINDS)}, not {unknown}.")
        for kind, chance in chances.items():
            check_fraction(f"The chance of {kind}", chance)
        self.chances, self.path = chances, lists
        # `spacy train` seeds the module's generator.
        self._random = Random(random.random())

    @cached_property
    def _loaded(self) -> tuple[dict[str, Variant], set[str]]:
        lists: Any = srsly.read_json(self.path) if self.path else {}
        variants = {}
        for kind in self.chances:
            needed, make = _KINDS[kind]
            if needed and needed not in lists:
                raise ValueError(f"The variant {kind} needs '{needed}' in the file of lists.")
            variants[kind] = make(lists.get(needed))
        return variants, set(lists.get("held_out", ()))

    def __call__(self, nlp: Language, example: Example) -> Iterator[Example]:
        variants, held_out = self._loaded
        is_foreign = bool(example.reference.user_data.get(LANGUAGE))
        post = None
        for kind, chance in self.chances.items():
            if is_foreign == (kind == _TRANSLATION) and self._random.random() < chance:
                post = (
                    variants[kind](post or GradedPost.of(example.reference), self._random) or post
                )
        # Changing a post can turn it into one of a test set.
        is_new = post is not None and duplicate_key(post.text) not in held_out
        yield to_example(nlp, post) if post and is_new else example
