"""Names and jargon, which say nothing about a post's tone, and rude words, which do.

In the public sets names come mostly with abuse, and a rare word splits into pieces as a slur does.
"""

from collections.abc import Sequence
from random import Random

import numpy as np
import regex

from ...labels import TOXIC
from ..graded import GradedPost, clean_post

_MENTION_COUNTS = (1, 1, 1, 2, 2, 3, 5)


def add_mentions(jargon: Sequence[str], post: GradedPost, random: Random) -> GradedPost:
    """Exports often put `@user` in place of every name."""
    is_anonymous = not jargon or random.random() < 0.5
    names = random.choices(["user"] if is_anonymous else jargon, k=random.choice(_MENTION_COUNTS))
    mentions = " ".join(f"@{name}" for name in names)
    if random.random() < 0.25:
        return post.insert(len(post.text), f" {mentions}")
    return post.insert(0, f"{mentions} ")


def _choose_place(text: str, random: Random) -> int:
    return random.choice([0, *(gap.end() for gap in regex.finditer(" ", text))])


def add_jargon(jargon: Sequence[str], post: GradedPost, random: Random) -> GradedPost | None:
    if not jargon:
        return None
    return post.insert(_choose_place(post.text, random), f"{random.choice(jargon)} ")


def add_rude_word(rude: Sequence[str], post: GradedPost, random: Random) -> GradedPost | None:
    """In the same places as jargon, so that the word itself is the only clue."""
    if not rude:
        return None
    place, word = _choose_place(post.text, random), random.choice(rude)
    longer = post.insert(place, f"{word} ")
    marks = longer.marks.get(TOXIC, np.full(len(longer.text), np.nan))
    marks[place : place + len(word)] = 1
    return GradedPost(longer.text, post.source, {TOXIC: 1.0}, {**longer.marks, TOXIC: marks})


def say_jargon(jargon: Sequence[str], post: GradedPost, random: Random) -> GradedPost | None:
    """The clean counterpart of a rude word that is a whole post."""
    if not jargon:
        return None
    return clean_post(" ".join(random.choices(jargon, k=random.randint(1, 2))), post.source)
