"""Edited text that remembers where each of its characters came from."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from ..arrays import Ints, Ranges

# (start, end, replacement)
Edits = Iterator[tuple[int, int, str]]

_WIDE_SPACE = re.compile(r"[^\S\0-\x7f]")
_IS_VISIBLE = bytes(not chr(code).isspace() for code in range(256))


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
        starts = np.arange(len(text), dtype=np.int32)
        return cls(text, starts, starts + 1)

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
