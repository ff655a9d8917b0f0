"""Lays windows out in calls to an encoder, so that little arithmetic goes to padding."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..arrays import Ints
from .windows import Window

# These count pieces. Attention is quadratic in a row's width, and a CPU's call must fit its cache.
_PACKED_WIDTH, _WIDTH_STEP = 48, 8
# In a row this wide, attention doubles what a piece costs.
_DEAR_WIDTH = 500
_CPU_CALL, _GPU_CALL = 600, 8192
# On a CPU, one more call costs as much as this much padding.
_CPU_CALL_COST = 64


class Call(NamedTuple):
    """Rows of one width. In a packed call, a row may hold several windows.

    `grids` has each position's input id, segment id, place in its window, and window, which is -1
    for padding. `owned` are positions, counted through the rows, and `rows` says which of the
    encoder's output rows each of them is.
    """

    grids: Ints
    owned: Ints
    rows: Ints
    is_packed: bool

    @property
    def cost(self) -> float:
        _, n_rows, width = self.grids.shape
        return _CPU_CALL_COST + n_rows * width * (1 + width / _DEAR_WIDTH)


def _pack(lengths: Sequence[int]) -> Iterator[list[int]]:
    """Each row takes the longest window that is left, and then the longest that still fit."""
    left = sorted(range(len(lengths)), key=lengths.__getitem__)
    while left:
        row = [left.pop()]
        room = max(_PACKED_WIDTH - lengths[row[0]], -lengths[row[0]] % _WIDTH_STEP)
        while fitting := bisect_right(left, room, key=lengths.__getitem__):
            row.append(left.pop(fitting - 1))
            room -= lengths[row[-1]]
        yield row


def _group(widths: Sequence[int], size: int, call_cost: int) -> Iterator[list[int]]:
    """The rows of each call, widest first. A new call starts where padding would cost more."""
    group: list[int] = []
    padding = 0
    for i in sorted(range(len(widths)), key=widths.__getitem__, reverse=True):
        if group:
            padding += widths[group[0]] - widths[i]
            if padding > call_cost or widths[group[0]] * (len(group) + 1) > size:
                yield group
                group, padding = [], 0
        group.append(i)
    yield group


def plan_calls(windows: Sequence[Window], *, cores: int, may_pack: bool) -> list[Call]:
    """There must be a window. `cores` is 0 for a GPU."""
    lengths = [len(window.input_ids) for window in windows]
    firsts = np.cumsum([0, *(window.owned.stop - window.owned.start for window in windows)])
    rows = list(_pack(lengths)) if may_pack else [[i] for i in range(len(windows))]
    widths = [sum(lengths[i] for i in row) for row in rows]
    # A small batch is still shared between the cores.
    size = min(_CPU_CALL, sum(widths) // max(cores, 1) + _PACKED_WIDTH)
    limits = (size, _CPU_CALL_COST) if cores else (_GPU_CALL, _GPU_CALL)
    calls = []
    for group in _group(widths, *limits):
        width, owned, outputs = widths[group[0]], [], []
        grids = np.zeros((4, len(group) * width), np.int64)
        grids[3] = -1
        for number, row in enumerate(group):
            start = number * width
            for i in rows[row]:
                (ids, type_ids, own), stop = windows[i], start + lengths[i]
                grids[:, start:stop] = ids, type_ids, range(lengths[i]), [i] * lengths[i]
                owned.append(np.arange(start + own.start, start + own.stop))
                outputs.append(np.arange(firsts[i], firsts[i + 1]))
                start = stop
        is_packed = len(owned) > len(group)
        by_row = grids.reshape(4, len(group), width)
        calls.append(Call(by_row, np.concatenate(owned), np.concatenate(outputs), is_packed))
    return calls


def deal(calls: Sequence[Call], n_shares: int) -> list[list[Call]]:
    """At most so many shares, of about equal work."""
    shares: list[list[Call]] = [[] for _ in range(min(n_shares, len(calls)))]
    for call in sorted(calls, key=lambda call: -call.cost):
        min(shares, key=lambda share: sum(own.cost for own in share)).append(call)
    return shares
