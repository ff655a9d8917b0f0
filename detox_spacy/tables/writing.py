"""Writes the rows of surveyed tables, with added fields, as JSON Lines, CSV, TSV or Parquet."""

import csv
import os
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from .escaping import to_json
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


def check_target(target: Path, others: Sequence[Path]) -> None:
    """Refuse a path that cannot be written, or that is also an input or another output."""
    for other in others:
        both_exist = target.exists() and other.exists()
        if target.resolve() == other.resolve() or (both_exist and target.samefile(other)):
            raise ValueError(f"Writing {target} would replace {other}. Name another file.")
    if target.exists() and not target.is_file():
        raise ValueError(f"{target} is not a regular file.")
    if not target.parent.is_dir():
        raise ValueError(f"The folder of {target} does not exist.")


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """Yield a draft, which becomes `target` only if the block ends without an error."""
    draft = target.with_name(f".{target.name}.{os.getpid()}.part")
    try:
        draft.touch(target.stat().st_mode & 0o777 if target.exists() else 0o666)
        yield draft
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def unguard(cell: str) -> str:
    """A cell that was written for a spreadsheet, as it was before."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell, 1) else cell


def _as_text(value: Any) -> str:
    """A cell that a spreadsheet will show, and not run."""
    if value is None:
        return ""
    text = to_json(value) if isinstance(value, bool | list | dict) else str(value)
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text


@contextmanager
def _open_separated(path: Path, separator: str, columns: Columns) -> Iterator[Write]:
    names = [*columns.survey.fields, *columns.added]
    # Excel reads a file without a byte order mark in the system's old code page.
    with path.open("w", encoding="utf-8-sig", errors="backslashreplace", newline="") as file:
        # Quoting every cell keeps it whole in a spreadsheet that expects another separator.
        writer = csv.writer(file, delimiter=separator, quoting=csv.QUOTE_ALL)
        writer.writerow(map(_as_text, names))
        yield lambda record: writer.writerow(_as_text(record.get(name)) for name in names)


def _json_lines_writer(file: BinaryIO) -> Write:
    return lambda record: file.write(f"{to_json(record)}\n".encode())


@contextmanager
def open_output(path: Path | None, columns: Columns) -> Iterator[Write]:
    """Without a path, JSON Lines goes to standard output, in UTF-8 whatever the locale."""
    if path is None:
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
