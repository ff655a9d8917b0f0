"""The parts of a post that are read apart, so that calm text around them excuses nothing."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from ..arrays import Ranges

# These count wordpieces. A text without punctuation is not one sentence.
_MAX_SENTENCE, _MAX_PAIR = 48, 40
_SENTENCE_END = re.compile(r"""[.!?…]["'”’»)\]*_]{0,3}(?=\s)|(?<=\S)(?=[^\S\n]{0,8}\n)""")
_QUOTATION = re.compile(r"""(?<!\w)["“«][^"“”«»\n]{12,300}["”»]|^>.{12,300}$""", re.MULTILINE)
_WORD_END = re.compile(r"\S(?=\s)")


class Passage(NamedTuple):
    """A slice of pieces. A pair is two sentences that are also read alone."""

    start: int
    stop: int
    is_pair: bool = False


def find_passages(text: str, ranges: Ranges) -> list[Passage]:
    """The sentences, and then the neighbours that may mean more together."""
    stops = _find_stops(text, ranges)
    if len(stops) == 1 and stops[0] <= _MAX_SENTENCE:
        return [Passage(0, stops[0])]
    bounds, own = list(_part_long(stops, text, ranges)), set(stops)
    return [Passage(start, stop) for start, stop in pairwise(bounds)] + [
        Passage(start, stop, is_pair=True)
        for start, middle, stop in zip(bounds, bounds[1:], bounds[2:], strict=False)
        if stop - start <= _MAX_PAIR or middle not in own
    ]


def _find_stops(text: str, ranges: Ranges) -> list[int]:
    if not (ends := [match.end() for match in _SENTENCE_END.finditer(text)]):
        return [len(ranges)]
    # A quotation is read with the sentence that answers it.
    quoted = {
        end
        for found in _QUOTATION.finditer(text)
        for end in ends[bisect_right(ends, found.start()) : bisect_left(ends, found.end()) + 1]
    }
    ends = [end for end in ends if end not in quoted]
    # "Go. Away. Now." is one sentence.
    is_long = [" " in text[start:end].strip() for start, end in pairwise([0, *ends, len(text)])]
    ends = [end for end, sides in zip(ends, pairwise(is_long), strict=True) if any(sides)]
    return sorted({*_pieces_after(ends, ranges), len(ranges)} - {0})


def _part_long(stops: list[int], text: str, ranges: Ranges) -> Iterator[int]:
    """Each sentence's start, and the last one's stop. A long one is parted between words."""
    words: list[int] = []
    yield (start := 0)
    for stop in stops:
        while stop - start > _MAX_SENTENCE:
            words = words or [
                0,
                *_pieces_after([m.end() for m in _WORD_END.finditer(text)], ranges),
            ]
            limit = start + _MAX_SENTENCE * 2 // 3
            word = words[bisect_right(words, limit) - 1]
            yield (start := word if word > start else limit)
        yield (start := stop)


def _pieces_after(ends: list[int], ranges: Ranges) -> list[int]:
    # By their ends, since some tokenizers count the space before a word as a part of it.
    return ranges[:, 1].searchsorted(ends, side="right").tolist()
