"""Tells a game's talk of violence, as a community has cleared it, from a real threat."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import regex

from ..arrays import cover_ranges
from ..labels import TOXIC
from ..scores import ScoredRanges

# Not the tokenizer's words, which differ with the shape of an apostrophe.
_WORD = regex.compile(r"[\p{L}\p{M}\p{N}]+|\p{So}")
# A word carries the threat if it has this share of the worst word's score.
_VIOLENT_SHARE = 0.65


class Word(NamedTuple):
    """`phrase` is the word with the next, and `context` with two neighbours on each side.

    They are checksums, so that a pipeline holds no part of a post.
    """

    text: str
    is_violent: bool
    phrase: int
    context: int


def _checksum(words: Sequence[str]) -> int:
    return zlib.crc32(" ".join(words).encode())


def read_words(text: str, record: ScoredRanges) -> list[Word]:
    scores = record.scores[TOXIC]
    worst = record.ranges[scores >= _VIOLENT_SHARE * scores.max(initial=0)]
    violent, matches = cover_ranges(worst, len(text)), list(_WORD.finditer(text))
    padded = ["", "", *(match[0].lower() for match in matches), "", ""]
    return [
        Word(
            padded[i + 2],
            bool(violent[slice(*match.span())].any()),
            _checksum(padded[i + 2 : i + 4]),
            _checksum(padded[i : i + 5]),
        )
        for i, match in enumerate(matches)
    ]


@dataclass(frozen=True)
class Play:
    """A threat is play if it has one of the `phrases`, and each of its words is accounted for.

    The `phrases` and `contexts` are those of cleared threats. Outside such a context, a word must
    be `violent` if it carries the threat, and `harmless` if it does not.
    """

    phrases: frozenset[int] = frozenset()
    contexts: frozenset[int] = frozenset()
    violent: frozenset[str] = frozenset()
    harmless: frozenset[str] = frozenset()

    def covers(self, words: Sequence[Word]) -> bool:
        return any(word.is_violent and word.phrase in self.phrases for word in words) and all(
            word.context in self.contexts
            or word.text in (self.violent if word.is_violent else self.harmless)
            for word in words
        )
