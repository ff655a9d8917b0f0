"""Overlapping windows that cover a text of any length."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from .wordpieces import Wordpieces


class Window(NamedTuple):
    """One input to an encoder. It answers for the positions in `owned`.

    A text's windows own each of its pieces exactly once, and in order.
    """

    input_ids: list[int]
    token_type_ids: list[int]
    owned: slice


@dataclass(frozen=True)
class Windowing:
    """`size` counts the special tokens; neighbours share at least `overlap` pieces."""

    size: int
    overlap: int

    def __post_init__(self) -> None:
        if self.size < 16:
            raise ValueError(f"window must be at least 16, not {self.size}.")
        if not 0 <= self.overlap <= self.size // 2:
            raise ValueError(
                f"overlap must be from 0 to half the window ({self.size // 2}), not {self.overlap}."
            )

    def cover(
        self, pieces: Sequence[int], wordpieces: Wordpieces, second: Sequence[int] | None = None
    ) -> list[Window]:
        """A `second` sentence goes into every window, cut to leave the text half of the room."""
        if not pieces:
            return []
        pair = []
        if second is not None:
            free = self.size - len(wordpieces.frame([], [])[0]) - self.overlap
            pair = [second[: free // 2]]
        room = self.size - len(wordpieces.frame([], *pair)[0])
        starts = range(0, max(len(pieces) - self.overlap, 1), room - self.overlap)
        # Neighbours part in the middle of their overlap, so each piece has context on both sides.
        cuts = [0, *(start + self.overlap // 2 for start in starts[1:]), len(pieces)]
        windows = []
        for i, start in enumerate(starts):
            shift = wordpieces.n_leading - start
            ids, type_ids = wordpieces.frame(pieces[start : start + room], *pair)
            windows.append(Window(ids, type_ids, slice(cuts[i] + shift, cuts[i + 1] + shift)))
        return windows
