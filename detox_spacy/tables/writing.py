"""Writes the rows of surveyed tables, with added fields, as JSON Lines, CSV, TSV or Parquet."""

import csv
import json
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from .drafts import naming, replacing
from .escaping import to_json
from .files import MAX_RECORD_LENGTH
from .reading import JSON_LINES, PARQUET, import_parquet
from .separated import SEPARATORS
from .sources import Survey

SUFFIXES = (*JSON_LINES, *SEPARATORS, PARQUET)
_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@＝＋－＠]")
_NUMBER = re.compile(r"[+-]?\d+(?:[.,]\d+)?(?:[eE][+-]?\d+)?")

Write = Callable[[dict[str, Any]], Any]


class Columns(NamedTuple):
    """`added` gives each new field's shape: a type, a dict of shapes, or a list of one shape."""

    survey: Survey
    added: dict[str, Any]


def is_flat(path: Path | None) -> bool:
    """Whether the format has no nested values."""
    return path is not None and path.suffix.lower() in SEPARATORS


def unguard(cell: str) -> str:
    """A cell that was written for a spreadsheet, as it was before."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell, 1) else cell


def _as_text(value: Any) -> str:
    """A cell that a spreadsheet will show, and not run."""
    if type(value) is float and value >= 0:
        return repr(value)
    if value is None:
        return ""
    if isinstance(value, (bool, list, dict)):
        # Most rows have no spans and no reasons, and the encoder is slow to start.
        return "false" if value is False else "[]" if value == [] else to_json(value)
    text = str(value)
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text


@contextmanager
def _open_separated(path: Path, separator: str, columns: Columns) -> Iterator[Write]:
    names = [*columns.survey.fields, *columns.added]
    # Excel reads a file without a byte order mark in the system's old code page.
    with path.open("w", encoding="utf-8-sig", errors="backslashreplace", newline="") as file:
        # Quoting every cell keeps it whole in a spreadsheet that expects another separator.
        writer = csv.writer(file, delimiter=separator, quoting=csv.QUOTE_ALL)
        writer.writerow(map(_as_text, names))
        yield lambda record: writer.writerow(map(_as_text, map(record.get, names)))


def _json_lines_writer(file: BinaryIO) -> Write:
    return lambda record: file.write(f"{to_json(record)}\n".encode())


@contextmanager
def open_output(path: Path | None, columns: Columns) -> Iterator[Write]:
    """Without a path, JSON Lines goes to standard output, in UTF-8 whatever the locale."""
    if path is None:
        with naming("standard output"):
            yield _json_lines_writer(sys.stdout.buffer)
            sys.stdout.buffer.flush()
        return
    suffix = path.suffix.lower()
    with replacing(path) as draft:
        if suffix == PARQUET:
            with import_parquet().open_writer(draft, columns) as write:
                yield write
        elif suffix in SEPARATORS:
            with _open_separated(draft, SEPARATORS[suffix][0], columns) as write:
                yield write
        else:
            with draft.open("wb") as file:
                yield _json_lines_writer(file)


def ends_with_fields(path: Path, last: re.Pattern[str]) -> bool:
    """Whether a file is as `open_output` writes it, with names that end in this pattern.

    The pattern is for the names with a line break before each. A spreadsheet that saves the file
    changes its quotes, and a column that someone adds is most often the last.
    """

    def fits(names: Iterable[str]) -> bool:
        return bool(last.search("".join(f"\n{name}" for name in names)))

    suffix = path.suffix.lower()
    try:
        if suffix == PARQUET:
            return fits(import_parquet().read_own_names(path))
        with path.open(encoding="utf-8", newline="") as file:
            lines = iter(partial(file.readline, 5 * MAX_RECORD_LENGTH), "")
            if suffix not in SEPARATORS:
                return all(isinstance(row, dict) and fits(row) for row in map(json.loads, lines))
            if file.read(1) != "\ufeff":
                return False
            separator = SEPARATORS[suffix][0]
            names = next(csv.reader(lines, delimiter=separator), [])
            quoted = ('"' + name.replace('"', '""') + '"' for name in names)
            header = f"\ufeff{separator.join(quoted)}\r\n"
            file.seek(0)
            return fits(names) and file.read(len(header)) == header
    except (ValueError, RecursionError, csv.Error):
        return False
