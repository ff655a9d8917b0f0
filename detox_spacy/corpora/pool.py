"""A pool of unlabelled posts, which may be far larger than memory."""

import hashlib
import heapq
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from ..tables.reading import JSON_LINES, PARQUET, PLAIN, read_table
from ..tables.rows import TableError
from ..tables.separated import SEPARATORS
from ..text.duplicates import duplicate_key
from .docs import read_post_text

# A data set's folder often has a .json file that describes it.
_SUFFIXES = (*SEPARATORS, *JSON_LINES, PARQUET, PLAIN)


class Pool(NamedTuple):
    """`path` is a table, or a folder of them. With no `score_column`, every post counts."""

    path: Path
    text_column: str = "text"
    score_column: str = ""
    min_score: float = 0.7
    encoding: str = "utf-8"

    def sample(self, size: int, *, without: Iterable[str], seed: int) -> list[str]:
        """Up to `size` distinct posts. The order of the rows does not change which."""
        seen = {_rank(text, seed) for text in without}

        def unseen() -> Iterator[tuple[bytes, str]]:
            for text in self._texts():
                if (rank := _rank(text, seed)) not in seen:
                    seen.add(rank)
                    yield rank, text

        return [text for _, text in heapq.nsmallest(size, unseen())]

    def _tables(self) -> list[Path]:
        if not self.path.is_dir():
            return [self.path]
        tables = sorted(path for path in self.path.iterdir() if path.suffix.lower() in _SUFFIXES)
        if not tables:
            raise TableError(f"{self.path}: the folder has no {', '.join(_SUFFIXES)} file.")
        return tables

    def _texts(self) -> Iterator[str]:
        columns = list(filter(None, [self.text_column, self.score_column]))
        for table in self._tables():
            for row in read_table(table, columns, encoding=self.encoding):
                # Exports hold deleted posts as empty cells, and no label is lost with them.
                if row.is_blank(self.text_column):
                    continue
                # Rounded, because 0.7 in a 32-bit column reads as 0.69999999.
                if (
                    not self.score_column
                    or round(row.number(self.score_column), 6) >= self.min_score
                ):
                    yield read_post_text(row, self.text_column)


def _rank(text: str, seed: int) -> bytes:
    return hashlib.blake2b(f"{seed} {duplicate_key(text)}".encode(), digest_size=8).digest()
