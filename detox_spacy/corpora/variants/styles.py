"""Other ways to type a post. They leave its labels as they are."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from random import Random

import regex

from ..graded import GradedPost

_WORD = regex.compile(r"\p{L}+(?:'\p{L}+)?")
_WRAPPINGS = (
    ("**", "**"),
    ("_", "_"),
    ("~~", "~~"),
    ("`", "`"),
    ("||", "||"),
    ("#", ""),
    ("<b>", "</b>"),
    ("[i]", "[/i]"),
    ("[", "](https://example.org/page)"),
    ("&gt; ", ""),
    ("@user_27 ", ""),
    ("", " https://example.org/watch?v=a1B2"),
)
_UNACCENTED = str.maketrans("áéíóúüÁÉÍÓÚÜ¿¡", "aeiouuAEIOUU  ")


def add_markup(post: GradedPost, random: Random) -> GradedPost | None:
    if not (words := list(_WORD.finditer(post.text))):
        return None
    (start, end), (before, after) = random.choice(words).span(), random.choice(_WRAPPINGS)
    return post.insert(end, after).insert(start, before)


def type_plainly(post: GradedPost, random: Random) -> GradedPost | None:
    """Without accents, and in one case."""
    text = random.choice((str.lower, str.lower, str.upper))(post.text.translate(_UNACCENTED))
    return replace(post, text=text) if len(text) == len(post.text) and text != post.text else None


def translate(
    glossary: Mapping[str, list[str]], post: GradedPost, random: Random
) -> GradedPost | None:
    """Word for word, so that each translation is met in many contexts with their labels."""
    changed = post
    for word in reversed(list(_WORD.finditer(post.text))):
        if translations := glossary.get(word[0].lower()):
            changed = changed.rewrite(word.start(), word.end(), random.choice(translations))
    return None if changed is post else changed


def add_emoji(emoji: Sequence[str], post: GradedPost, random: Random) -> GradedPost | None:
    """`emoji` are those of clean posts, so that an emoji as such is no clue."""
    if not emoji:
        return None
    added = "".join(random.choices(emoji, k=random.randint(1, 2)))
    ends = [word.end() for word in _WORD.finditer(post.text)] or [0]
    place = random.choice((0, len(post.text), len(post.text), random.choice(ends)))
    return post.insert(place, random.choice(("", " ")) + added + random.choice(("", " ")))
