"""Tables of posts, and what a first quick pass learns about them."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from .reading import find_text_column, read_table
from .rows import Row, TableError, fold_name


class Source(NamedTuple):
    path: Path
    text_column: str
    encoding: str

    def rows(self) -> Iterator[Row]:
        return read_table(self.path, [self.text_column], encoding=self.encoding)

    def read_post(self, row: Row) -> Any:
        """The cell that should hold the post, or None if the row has none."""
        try:
            return row.verbatim(self.text_column)
        except TableError:
            return None


class Survey(NamedTuple):
    """`fields` has every field of every row, in order, with the types of its values."""

    sources: list[Source]
    n_rows: int
    fields: dict[str, set[type]]


def survey(paths: Sequence[Path], text_column: str | None, encoding: str) -> Survey:
    """Read each file once, so that a bad one stops the scan before its slow part."""
    sources, n_rows = [], 0
    fields: dict[str, set[type]] = {}
    for path in paths:
        if path.exists() and not path.is_file():
            raise TableError(f"{path} is not a regular file.")
        source = Source(path, text_column or find_text_column(path, encoding=encoding), encoding)
        names: dict[str, None] = {}
        for row in source.rows():
            n_rows += 1
            for name, value in row.cells.items():
                names[name] = None
                # Parquet's whole numbers have 64 bits, and JSON's any number.
                is_huge = isinstance(value, int) and value.bit_length() > 63
                fields.setdefault(name, set()).add(str if is_huge else type(value))
        if names and fold_name(source.text_column) not in map(fold_name, names):
            raise TableError(f"{path}: no row has '{source.text_column}', among {list(names)}.")
        sources.append(source)
    return Survey(sources, n_rows, fields)
