"""Writes a scan's rows as JSON Lines, CSV, TSV or Parquet."""

import csv
import os
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple, TextIO

from ...corpora.separated import SEPARATORS
from ...corpora.tables import JSON_LINES, PARQUET
from ...extras import import_extra
from ..results import to_json
from .inputs import Survey
from .records import ADDED, Scanned, score_column

SUFFIXES = (*JSON_LINES, *SEPARATORS, PARQUET)
_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@＝＋－＠]")
_NUMBER = re.compile(r"[+-]?\d+(?:[.,]\d+)?(?:[eE][+-]?\d+)?")

Write = Callable[[Scanned], Any]


class Layout(NamedTuple):
    survey: Survey
    labels: Sequence[str]
    prefix: str

    def record(self, scanned: Scanned) -> dict[str, Any]:
        added = {self.prefix + name: value for name, value in scanned.added().items()}
        return {**scanned.row.cells, **added}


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


def _as_text(value: Any) -> str:
    """A cell that a spreadsheet will show, and not run."""
    if value is None:
        return ""
    text = to_json(value) if isinstance(value, bool | list | dict) else str(value)
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text


def _separated_writer(file: TextIO, separator: str, layout: Layout) -> Write:
    # Quoting every cell keeps it whole in a spreadsheet that expects another separator.
    writer = csv.writer(file, delimiter=separator, quoting=csv.QUOTE_ALL)
    added = [
        column
        for name in ADDED
        for column in (map(score_column, layout.labels) if name == "scores" else [name])
    ]
    writer.writerow(map(_as_text, [*layout.survey.fields, *(layout.prefix + n for n in added)]))

    def write(scanned: Scanned) -> None:
        values = scanned.added()
        values |= {score_column(label): score for label, score in (values["scores"] or {}).items()}
        cells = [*map(scanned.row.cells.get, layout.survey.fields), *map(values.get, added)]
        writer.writerow(map(_as_text, cells))

    return write


@contextmanager
def open_output(path: Path | None, layout: Layout) -> Iterator[Write]:
    """Without a path, JSON Lines goes to standard output."""
    if path is None:
        # JSON is UTF-8 whatever the locale.
        output = sys.stdout.buffer
        yield lambda scanned: output.write(f"{to_json(layout.record(scanned))}\n".encode())
        output.flush()
        return
    suffix = path.suffix.lower()
    with replacing(path) as draft:
        if suffix == PARQUET:
            parquet = import_extra(f"{__package__}.parquet", "parquet", purpose="Writing Parquet")
            with parquet.open_parquet_output(draft, layout) as write:
                yield write
        elif suffix in SEPARATORS:
            # Excel reads a file without a byte order mark in the system's old code page.
            with draft.open(
                "w", encoding="utf-8-sig", errors="backslashreplace", newline=""
            ) as file:
                yield _separated_writer(file, SEPARATORS[suffix][0], layout)
        else:
            with draft.open("w", encoding="utf-8", newline="\n") as file:
                yield lambda scanned: file.write(f"{to_json(layout.record(scanned))}\n")
