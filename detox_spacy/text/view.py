"""Edited text that remembers where each of its characters came from."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

import numpy as np

from ..arrays import Ints, Ranges

# (start, end, replacement)
Edits = Iterator[tuple[int, int, str]]

_WIDE_SPACE = re.compile(r"[^\S\0-\x7f]")
_IS_VISIBLE = bytes(not chr(code).isspace() for code in range(256))
# The map of any short text that has no edits is a part of this.
_PLACES = np.arange(4096, dtype=np.int32)
_PLACES.flags.writeable = False


@dataclass(frozen=True, eq=False)
class View:
    """Character `i` of `text` stands for `original[starts[i]:ends[i]]`.

    That range is empty for an inserted character.
    """

    text: str
    starts: Ints
    ends: Ints

    @classmethod
    def of(cls, text: str) -> "View":
        length = len(text)
        places = _PLACES if length < len(_PLACES) else np.arange(length + 1, dtype=np.int32)
        return cls(text, places[:length], places[1 : length + 1])

    def edit(self, edits: Iterable[tuple[int, int, str]]) -> "View":
        """Apply `(start, end, replacement)` edits, given in order and without overlap.

        Each character of a replacement stands for all of the text that it replaces.
        """
        parts: list[str] = []
        # One character in place of another leaves the map as it is.
        moves: list[tuple[int, int, int]] = []
        position = 0
        for start, end, replacement in edits:
            if not position <= start <= end <= len(self.text):
                raise ValueError(
                    f"The edit at {start}:{end} is out of order, overlaps another, "
                    "or lies outside the text."
                )
            parts += self.text[position:start], replacement
            if not end - start == len(replacement) == 1:
                moves.append((start, end, len(replacement)))
            position = end
        if not parts:
            return self
        text = "".join([*parts, self.text[position:]])
        starts, ends = self._move(moves, len(text)) if moves else (self.starts, self.ends)
        return View(text, starts, ends)

    def _move(self, moves: list[tuple[int, int, int]], length: int) -> tuple[Ints, Ints]:
        """The map once each `(start, end, size)` range is replaced by `size` characters."""
        starts, ends = np.empty(length, np.int32), np.empty(length, np.int32)
        position = filled = 0
        for start, end, size in moves:
            if position < start:
                kept = slice(filled, filled := filled + start - position)
                starts[kept], ends[kept] = self.starts[position:start], self.ends[position:start]
            if size:
                new = slice(filled, filled := filled + size)
                ends[new] = last = self.ends[end - 1] if end else 0
                starts[new] = self.starts[start] if start < end else last
            position = end
        starts[filled:], ends[filled:] = self.starts[position:], self.ends[position:]
        return starts, ends

    def to_original(self, ranges: Ranges) -> Ranges:
        """Map ranges of `text` to the original, less any white space at their edges.

        A range that holds nothing but white space or inserted characters comes back empty.
        """
        text = self.text if self.text.isascii() else _WIDE_SPACE.sub(" ", self.text)
        visible = np.frombuffer(text.encode("ascii", "replace").translate(_IS_VISIBLE), bool)
        (kept,) = (visible & (self.starts < self.ends)).nonzero()
        if not len(kept):
            return np.zeros_like(ranges)
        bounds = kept.searchsorted(ranges)
        first, stop = bounds[:, 0], bounds[:, 1]
        original = np.empty_like(ranges)
        original[:, 0] = self.starts[kept.take(first, mode="clip")]
        original[:, 1] = self.ends[kept[stop - 1]]
        original[first >= stop] = 0
        return original


def all_to_original(views: Sequence[View], ranges: Sequence[Ranges]) -> list[Ranges]:
    """Each view's `to_original` of its ranges, for little more than one of them costs."""
    if len(views) < 2:
        return list(map(View.to_original, views, ranges))
    texts, sizes = [view.text for view in views], list(map(len, ranges))
    starts, ends = (
        np.concatenate([v.starts for v in views]),
        np.concatenate([v.ends for v in views]),
    )
    shifts = np.array([0, *accumulate(map(len, texts[:-1]))], np.int32).repeat(sizes)
    mapped = View("".join(texts), starts, ends).to_original(
        np.concatenate(ranges) + shifts[:, None]
    )
    return [mapped[first:stop] for first, stop in pairwise([0, *accumulate(sizes)])]
