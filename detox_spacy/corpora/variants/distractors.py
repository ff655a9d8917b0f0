"""Names and jargon, which say nothing about a post's tone.

In the public sets they come mostly with abuse, and a rare word splits into pieces as a slur does.
"""

from collections.abc import Sequence
from random import Random

import regex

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


def add_jargon(jargon: Sequence[str], post: GradedPost, random: Random) -> GradedPost | None:
    if not jargon:
        return None
    place = random.choice([0, *(gap.end() for gap in regex.finditer(" ", post.text))])
    return post.insert(place, f"{random.choice(jargon)} ")


def say_jargon(jargon: Sequence[str], post: GradedPost, random: Random) -> GradedPost | None:
    """The clean counterpart of a rude word that is a whole post."""
    if not jargon:
        return None
    return clean_post(" ".join(random.choices(jargon, k=random.randint(1, 2))), post.source)
