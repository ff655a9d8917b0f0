"""Edited text that remembers where each of its characters came from."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from ..arrays import Ints, Ranges

# (start, end, replacement)
Edits = Iterator[tuple[int, int, str]]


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
        starts: list[Ints] = []
        ends: list[Ints] = []
        position = 0
        for start, end, replacement in edits:
            if not position <= start <= end <= len(self.text):
                raise ValueError(
                    f"The edit at {start}:{end} is out of order, overlaps another, "
                    "or lies outside the text."
                )
            if start < end:
                first, last = self.starts[start], self.ends[end - 1]
            else:
                first = last = self.ends[start - 1] if start else 0
            parts += [self.text[position:start], replacement]
            starts += [self.starts[position:start], np.full(len(replacement), first, np.int32)]
            ends += [self.ends[position:start], np.full(len(replacement), last, np.int32)]
            position = end
        if not parts:
            return self
        return View(
            "".join([*parts, self.text[position:]]),
            np.concatenate([*starts, self.starts[position:]]),
            np.concatenate([*ends, self.ends[position:]]),
        )

    def to_original(self, ranges: Ranges) -> Ranges:
        """Map ranges of `text` to the original, less any white space at their edges.

        A range that holds nothing but white space or inserted characters comes back empty.
        """
        visible = np.fromiter((not char.isspace() for char in self.text), bool, len(self.text))
        kept = np.flatnonzero(visible & (self.starts < self.ends))
        first, stop = np.searchsorted(kept, ranges).T
        found = first < stop
        original = np.zeros_like(ranges)
        original[found, 0] = self.starts[kept[first[found]]]
        original[found, 1] = self.ends[kept[stop[found] - 1]]
        return original
