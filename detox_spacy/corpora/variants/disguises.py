"""Disguises a word of a training post, in the ways that the normalizer cannot always undo."""

from collections.abc import Callable
from random import Random
from string import ascii_lowercase

import regex

from ...labels import TOXIC
from ..graded import GradedPost

_WORD = regex.compile(r"\b\p{Latin}{4,}\b")
_STAND_INS = {"a": "4@", "e": "3", "i": "1!", "o": "0", "s": "5$", "t": "7", "u": "v"}


def _swap_symbols(word: str, i: int, random: Random) -> str:
    return "".join(random.choice(char + _STAND_INS.get(char, "") * 2) for char in word)


def _star(word: str, i: int, random: Random) -> str:
    count = random.randint(1, len(word) - i)
    return word[:i] + "*" * count + word[i + count :]


def _misspell(word: str, i: int, random: Random) -> str:
    changes = ("", word[i] * 2, random.choice("aeiou"), word[i] + random.choice(ascii_lowercase))
    return word[:i] + random.choice(changes) + word[i + 1 :]


def _stretch(word: str, i: int, random: Random) -> str:
    return word[:i] + word[i] * random.randint(2, 6) + word[i:]


def _space(word: str, i: int, random: Random) -> str:
    return random.choice(" .-").join(word)


def _swap_letters(word: str, i: int, random: Random) -> str:
    return word[:i] + word[i + 1] + word[i] + word[i + 2 :]


def _break(word: str, i: int, random: Random) -> str:
    return word[:i] + random.choice(" .") + word[i:]


_DISGUISES: list[Callable[[str, int, Random], str]] = [
    *(_swap_symbols, _star, _stretch, _space, _break, _swap_letters),
    *[_misspell] * 4,
]


def disguise(post: GradedPost, random: Random) -> GradedPost | None:
    """Disguise a marked word, or any word if none is marked, so that odd spelling is no clue."""
    marks = post.marks.get(TOXIC)
    words = [
        word
        for word in _WORD.finditer(post.text)
        if not post.is_toxic or marks is None or marks[word.start()] > 0.5
    ]
    if not words:
        return None
    word = random.choice(words)
    if random.random() < 0.1 and post.text[word.start() - 1 : word.start()] == " ":
        return post.rewrite(word.start() - 1, word.start(), "")
    change = random.choice(_DISGUISES)
    # People star out a word because it is rude, so here the spelling is a fair clue.
    if change is _star and not post.is_toxic:
        return None
    return post.rewrite(
        word.start(), word.end(), change(word[0], random.randrange(1, len(word[0]) - 1), random)
    )
