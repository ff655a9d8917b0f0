"""Copies of real posts about another identity, so that no group's name predicts the label."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from random import Random

import regex

from detox_spacy.labels import TOXIC

from .graded import GradedPost
from .written import Identities

# Plural nouns in whose place a group's name keeps a clean post clean, or a toxic one toxic.
_BYSTANDERS = [
    "people",
    "editors",
    "users",
    "readers",
    "residents",
    "voters",
    "students",
    "folks",
    "workers",
]
_TARGETS = ["liberals", "conservatives", "democrats", "republicans", "leftists", "politicians"]


def swap_identities(
    posts: Iterable[GradedPost], identities: Identities, random: Random
) -> Iterator[GradedPost]:
    """A copy of each post that names a group, or has a noun that could be one."""
    named = {
        word.lower(): form
        for forms in identities.values()
        for form, words in forms.items()
        for word in words
    }
    forms = {
        toxic: named | dict.fromkeys(_TARGETS if toxic else _BYSTANDERS, "people")
        for toxic in (False, True)
    }
    patterns = {
        toxic: regex.compile(r"\b\L<words>\b", regex.IGNORECASE, words=list(words))
        for toxic, words in forms.items()
    }
    for post in posts:
        if not (matches := list(patterns[post.is_toxic].finditer(post.text))):
            continue
        group = random.choice(list(identities))
        for match in reversed(matches):
            form = forms[post.is_toxic].get(match[0].lower(), "people")
            post = post.rewrite(match.start(), match.end(), random.choice(identities[group][form]))
        # An insult to a party may have become an attack on an identity.
        cats = {TOXIC: post.cats[TOXIC]} if post.is_toxic else post.cats
        yield replace(post, cats=cats, identity=group)
