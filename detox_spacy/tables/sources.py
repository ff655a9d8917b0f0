"""Tables of posts, and what a first quick pass learns about them."""

import shutil
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from .drafts import naming
from .files import TableFile
from .headers import no_text_column
from .prose import Unread
from .reading import JSON, read_rows
from .rows import Request, Row, TableError, find_values

STANDARD_INPUT = Path("-")


class LongInteger:
    """Stands for the type of a whole number that a float would round."""


class Source(NamedTuple):
    """A table of posts. Without `text_columns`, its reader finds them."""

    file: TableFile
    text_columns: Sequence[str]
    # The rows before this one are left out.
    start: int = 0

    def rows(self, *others: str, unread: Unread | None = None) -> Iterator[Row]:
        request = Request(self.text_columns, others, unread)
        return islice(read_rows(self.file, request), self.start, None)

    def read_post(self, row: Row) -> str:
        return row.read_post()

    def try_post(self, row: Row) -> str | None:
        try:
            return self.read_post(row)
        except TableError:
            return None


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
        yield [Source(file, text_columns) for file in files]


def _copy_input(path: Path, encoding: str, format: str | None) -> TableFile:
    if sys.stdin.isatty():
        raise TableError("- stands for standard input, and nothing is piped in.")
    with naming(path.parent.parent), path.open("w+b") as copy:
        shutil.copyfileobj(sys.stdin.buffer, copy)
        copy.seek(0)
        start = copy.read(1 << 20).lstrip(b"\xef\xbb\xbf \t\r\n")
    if not format and start and not start.startswith((b"{", b"[", b"window.")):
        raise TableError("standard input: name its format, such as --format csv or --format txt.")
    return TableFile(path, encoding, format or "json", "standard input")


@dataclass
class Coverage:
    """How much of a source a scan reads."""

    source: Source
    n_rows: int = 0
    # The text that is outside its rows' posts, and that in a table's other columns.
    unread: Unread = field(default_factory=Unread)
    other_columns: Unread = field(default_factory=Unread)


class Survey(NamedTuple):
    """`fields` has every field of every row, in order, with the types of its values."""

    coverage: list[Coverage]
    fields: dict[str, set[type]]

    @property
    def sources(self) -> list[Source]:
        return [own.source for own in self.coverage]

    @property
    def n_rows(self) -> int:
        return sum(own.n_rows for own in self.coverage)


def _type_of(value: Any) -> type:
    if type(value) is not int or value.bit_length() <= sys.float_info.mant_dig:
        return type(value)
    # Parquet's whole numbers have 64 bits, and JSON's any number.
    return LongInteger if value.bit_length() < 64 else str


def survey(sources: list[Source], others: Sequence[str] = ()) -> Survey:
    """Read each file once, so that a bad one stops the scan before its slow part.

    Some row of each file must have a post, and some row of any file each named column.
    """
    fields: dict[str, set[type]] = defaultdict(set)
    unseen = {*others, *(column for source in sources for column in source.text_columns)}
    for own in (coverage := list(map(Coverage, sources))):
        source = own.source
        names: dict[str, None] = {}
        has_posts = False
        is_guessed_table = not source.text_columns and source.file.suffix not in JSON
        for row in source.rows(unread=own.unread):
            own.n_rows += 1
            for name, value in row.cells.items():
                names[name] = None
                fields[name].add(kind := _type_of(value))
                if is_guessed_table and kind is str and name.strip() not in row.text_columns:
                    own.other_columns.add_prose(name, name, value)
            if unseen:
                unseen = {column for column in unseen if not find_values(row.cells, column)}
            has_posts = has_posts or _has_post(row)
        if names and not has_posts and not source.text_columns:
            raise no_text_column(source.file, names | own.unread)
        if names and not has_posts:
            raise TableError(
                f"{source.file}: no row has '{source.text_columns[0]}', among {list(names)}."
            )
        if not names:
            unseen -= {*source.text_columns}
    if unseen and fields:
        raise TableError(f"No row has '{min(unseen)}', among {list(fields)!r:.1000}.")
    return Survey(coverage, dict(fields))


def _has_post(row: Row) -> bool:
    return not row.text_columns or any(find_values(row.cells, c) for c in row.text_columns)
