"""Tables of posts, and what a first quick pass learns about them."""

import shutil
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from .files import TableFile
from .reading import find_text_column, read_table
from .rows import Row, TableError, find_values

STANDARD_INPUT = Path("-")


class LongInteger:
    """Stands for the type of a whole number that a float would round."""


class Source(NamedTuple):
    """A post is its text columns that are not empty, with a blank line between them."""

    file: TableFile
    text_columns: Sequence[str]

    def rows(self, *others: str) -> Iterator[Row]:
        return read_table(self.file, [*self.text_columns, *others])

    def read_post(self, row: Row) -> str:
        # Records of different kinds, such as posts and comments, may each have only some.
        present = [column for column in self.text_columns if find_values(row.cells, column)]
        parts = [_as_post(row, column) for column in present or self.text_columns[:1]]
        return "\n\n".join(filter(None, parts))

    def try_post(self, row: Row) -> str | None:
        try:
            return self.read_post(row)
        except TableError:
            return None


def _as_post(row: Row, column: str) -> str:
    cell = row.verbatim(column)
    # Telegram writes a post with links or styles as a list of parts.
    parts = cell if isinstance(cell, list) else [] if cell is None else [cell]
    texts = [p.get("text") if isinstance(p, dict) and parts is cell else p for p in parts]
    if not all(isinstance(text, str) for text in texts):
        raise row.error(f"the post must be text, not {type(cell).__name__}.")
    return "".join(texts)  # type: ignore[arg-type]


@contextmanager
def open_sources(
    paths: Sequence[Path], text_columns: Sequence[str], encoding: str, format: str | None
) -> Iterator[list[Source]]:
    """A table is read more than once, so standard input is first copied to a temporary file."""
    if paths.count(STANDARD_INPUT) > 1:
        raise TableError("Standard input can be read only once.")
    with TemporaryDirectory() as folder:
        files = [
            _copy_input(Path(folder, "input"), encoding, format)
            if path == STANDARD_INPUT
            else TableFile(path, encoding, format)
            for path in paths
        ]
        for file in files:
            if file.path.exists() and not file.path.is_file():
                raise TableError(f"{file} is not a regular file.")
        yield [Source(file, text_columns or [find_text_column(file)]) for file in files]


def _copy_input(path: Path, encoding: str, format: str | None) -> TableFile:
    if sys.stdin.isatty():
        raise TableError("- stands for standard input, and nothing is piped in.")
    with path.open("w+b") as copy:
        shutil.copyfileobj(sys.stdin.buffer, copy)
        copy.seek(0)
        first, second, *_ = *copy.read(1 << 20).lstrip(b"\xef\xbb\xbf \t\r\n").split(b"\n"), b""
    if not format and not first.startswith((b"{", b"[")):
        raise TableError("standard input: name its format, such as --format csv or --format txt.")
    is_lines = first.startswith(b"{") and second.startswith(b"{")
    return TableFile(path, encoding, format or ("jsonl" if is_lines else "json"), "standard input")


class Survey(NamedTuple):
    """`fields` has every field of every row, in order, with the types of its values."""

    sources: list[Source]
    n_rows: int
    fields: dict[str, set[type]]


def _type_of(value: Any) -> type:
    if type(value) is not int or value.bit_length() <= sys.float_info.mant_dig:
        return type(value)
    # Parquet's whole numbers have 64 bits, and JSON's any number.
    return LongInteger if value.bit_length() < 64 else str


def survey(sources: list[Source], others: Sequence[str] = ()) -> Survey:
    """Read each file once, so that a bad one stops the scan before its slow part.

    Some row of each file must have a text column, and some row of any file each named column.
    """
    n_rows = 0
    fields: dict[str, set[type]] = {}
    unseen = {*others, *(column for source in sources for column in source.text_columns)}
    for source in sources:
        names: dict[str, None] = {}
        has_posts = False
        for row in source.rows():
            n_rows += 1
            for name, value in row.cells.items():
                names[name] = None
                fields.setdefault(name, set()).add(_type_of(value))
            unseen = {column for column in unseen if not find_values(row.cells, column)}
            has_posts = has_posts or any(find_values(row.cells, c) for c in source.text_columns)
        if names and not has_posts:
            raise TableError(
                f"{source.file}: no row has '{source.text_columns[0]}', among {list(names)}."
            )
        if not names:
            unseen -= {*source.text_columns}
    if unseen and fields:
        raise TableError(f"No row has '{min(unseen)}', among {list(fields)!r:.1000}.")
    return Survey(sources, n_rows, fields)
