"""Runs an exported screen: the small model that says which passages the reader must see."""

from collections.abc import Sequence
from itertools import chain
from typing import Any, TypedDict

import numpy as np

from ..arrays import Floats
from .sessions import open_session, run_all

# Pieces in one call. More would not fit in the CPU's cache.
_BLOCK = 512


class StoredScreen(TypedDict):
    """A piece sees `reach` others on each side. It is in doubt if a column is above `cut`.

    The last of `columns` is the post's "toxic".
    """

    graph: bytes
    reach: int
    columns: list[int]
    cut: float


class ScreenSession:
    """Reads many posts in one call.

    That changes no post's logits: the graph keeps the posts apart, and its arithmetic is float32.
    """

    def __init__(self, stored: StoredScreen) -> None:
        self.cut = stored["cut"]
        self._reach, self._columns = stored["reach"], stored["columns"]
        self.post_column = self._columns[-1]
        self._session = open_session(stored["graph"])

    def score(self, posts: Sequence[Sequence[int]], threads: int) -> Floats:
        """A row of logits for each piece of each post in turn. There must be a piece."""
        ids = np.fromiter(chain.from_iterable(posts), np.int64)
        owners = np.repeat(np.arange(len(posts), dtype=np.int64), [len(post) for post in posts])

        def run_block(start: int) -> Floats:
            seen = slice(max(start - self._reach, 0), start + _BLOCK + self._reach)
            logits: Any = self._session.run(None, {"input_ids": ids[seen], "posts": owners[seen]})
            return logits[0][start - seen.start :][:_BLOCK]

        return np.concatenate(run_all(run_block, range(0, len(ids), _BLOCK), threads))

    def doubt(self, logits: Floats) -> Floats:
        return logits[:, self._columns].max(axis=1)
