"""The one reader of CSV, TSV, JSON Lines and Parquet. It streams, and cells stay text."""

import csv
import json
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path
from typing import Any, TypeVar

from ..extras import import_train_extra

# The separators to try, most likely first.
_SEPARATORS = {".csv": ",;\t|", ".tsv": "\t,;|", ".tab": "\t,;|"}
_JSON_LINES = (".jsonl", ".ndjson")
SUFFIXES = (*_SEPARATORS, *_JSON_LINES, ".parquet")
_HEADER_LINES = 50
# Room for the longest post's every offset, written out as in SemEval's files.
_MAX_CELL_LENGTH = 1_000_000
_MAX_REPORTED_ROWS = 20

Parsed = TypeVar("Parsed")


class TableError(ValueError):
    """A file or a row that cannot be read. The message names the place and the cause."""


@dataclass(frozen=True)
class Row:
    """One record: its cells as written, or the problem that kept it from being read."""

    place: str
    cells: dict[str, Any] = field(default_factory=dict)
    problem: str | None = None
    # Saving a file with CRLF line ends may have changed the line breaks inside its cells too.
    crlf: bool = False

    def error(self, cause: str) -> TableError:
        return TableError(f"{self.place}: {cause}")

    def verbatim(self, column: str) -> Any:
        """The cell under a column's name, in any letter case."""
        if self.problem:
            raise self.error(self.problem)
        found = [value for name, value in self.cells.items() if _fold(name) == _fold(column)]
        if len(found) != 1:
            count = "more than one" if found else "no"
            raise self.error(f"it has {count} field '{column}' among {list(self.cells)}.")
        return found[0]

    def text(self, column: str) -> str:
        value = self.verbatim(column)
        if not isinstance(value, str):
            raise self.error(f"'{column}' must be text, not {value!r:.60}.")
        return value.replace("\r\n", "\n") if self.crlf else value

    def is_blank(self, column: str) -> bool:
        value = self.verbatim(column)
        return value is None or not str(value).strip()

    def number(self, column: str) -> float:
        value = self.verbatim(column)
        try:
            # Spreadsheets in many countries write 0,7.
            number = float(str(value).replace(",", "."))
        except ValueError:
            number = math.nan
        if not math.isfinite(number):
            raise self.error(f"'{column}' must be a number, not {value!r:.60}.")
        return number

    def integer(self, column: str) -> int:
        value = self.verbatim(column)
        try:
            return int(str(value))
        except ValueError:
            raise self.error(f"'{column}' must be a whole number, not {value!r:.60}.") from None


def read_table(path: Path, columns: Sequence[str], *, encoding: str = "utf-8") -> Iterator[Row]:
    """Yield the rows of a table that has these columns, in the format of its extension.

    A bad row is yielded with its problem, so the caller decides whether to go on.
    """
    suffix = path.suffix.lower()
    try:
        if suffix in _SEPARATORS:
            yield from _read_separated(path, read_lines(path, encoding, newline=""), columns)
        elif suffix in _JSON_LINES:
            yield from _read_json_lines(path, read_lines(path, encoding))
        elif suffix == ".parquet":
            yield from _read_parquet(path, columns)
        else:
            known = ", ".join(SUFFIXES)
            raise TableError(f"{path}: the format is unknown. Save the table as one of {known}.")
    except OSError as error:
        raise TableError(f"{path}: {error.strerror or error}.") from error


def parse_rows(path: Path, rows: Iterable[Row], parse: Callable[[Row], Parsed]) -> list[Parsed]:
    """Parse every row, or raise one TableError that lists the bad ones."""
    parsed = []
    problems = []
    for row in rows:
        try:
            parsed.append(parse(row))
        except TableError as error:
            problems.append(str(error))
            if len(problems) == _MAX_REPORTED_ROWS:
                problems.append("Later rows were not read.")
                break
    if problems:
        raise TableError("\n".join(problems))
    if not parsed:
        raise TableError(f"{path}: the table has no rows.")
    return parsed


def _fold(name: str) -> str:
    return name.strip().casefold()


def read_lines(path: Path, encoding: str, *, newline: str | None = None) -> Iterator[str]:
    try:
        with path.open(encoding=encoding, newline=newline) as file:
            yield file.readline().removeprefix("\ufeff")
            yield from file
    except LookupError:
        raise TableError(f"{path}: there is no encoding named '{encoding}'.") from None
    except UnicodeError as error:
        raise TableError(
            f"{path}: the file is not {encoding} text. Name its encoding with --encoding: "
            "Windows and Excel often write cp1252 or utf-16."
        ) from error


def _find_header(path: Path, head: list[str], columns: Sequence[str]) -> tuple[int, str]:
    """The index of the first line that names the columns, and its separator."""
    wanted = {_fold(column) for column in columns}
    for index in range(len(head)):
        widths = {}
        for separator in _SEPARATORS[path.suffix.lower()]:
            names = next(csv.reader(head[index:], delimiter=separator, skipinitialspace=True))
            if wanted <= {_fold(name) for name in names}:
                widths[separator] = len(names)
        if widths:
            return index, max(widths, key=widths.__getitem__)
    first = next((line.strip() for line in head if line.strip()), None)
    if first is None:
        raise TableError(f"{path}: the file is empty.")
    if "\0" in first:
        raise TableError(f"{path}: the file looks like UTF-16. Name it with --encoding utf-16-le.")
    raise TableError(
        f"{path}: no header in the first {_HEADER_LINES} lines has the columns {list(columns)}. "
        f"The file starts with {first!r:.200}."
    )


def _read_separated(path: Path, lines: Iterator[str], columns: Sequence[str]) -> Iterator[Row]:
    csv.field_size_limit(max(csv.field_size_limit(), _MAX_CELL_LENGTH))
    head = list(islice(lines, _HEADER_LINES))
    try:
        skipped, separator = _find_header(path, head, columns)
        remaining = chain(head[skipped:], lines)
        header = csv.reader(remaining, delimiter=separator, skipinitialspace=True)
        names = next(header)
    except csv.Error as error:
        raise TableError(f"{path}: the header cannot be read ({error}).") from error
    while not names[-1]:
        names.pop()
    # Spreadsheets allow blank and repeated headings, which must not overwrite each other.
    for column in columns:
        if [_fold(name) for name in names].count(_fold(column)) > 1:
            raise TableError(f"{path}: the header has more than one column '{column}'.")
    names = [f"{name} ({i + 1})" if name in names[:i] else name for i, name in enumerate(names)]
    crlf = head[skipped].endswith("\r\n")
    # A post's leading space counts in its offsets, unless the header shows it to be padding.
    padded = head[skipped].count(f"{separator} ") >= len(names) - 1 > 0
    reader = csv.reader(remaining, delimiter=separator, skipinitialspace=padded, strict=True)
    while True:
        place = f"{path}, line {skipped + header.line_num + reader.line_num + 1}"
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            yield Row(
                place,
                problem=f"a quoted cell is not closed properly ({error}). "
                "Put the whole cell in double quotes, and double those inside it.",
            )
            continue
        if not any(cell.strip() for cell in cells):
            continue
        problem = None
        if len(cells) < len(names) or any(cell.strip() for cell in cells[len(names) :]):
            problem = (
                f"it has {len(cells)} cells where the header has {len(names)}. "
                f"A cell that holds {separator!r} or a line break needs double quotes."
            )
        yield Row(place, dict(zip(names, cells, strict=False)), problem, crlf)


def _read_json_lines(path: Path, lines: Iterator[str]) -> Iterator[Row]:
    for number, line in enumerate(lines, start=1):
        if not line.strip():
            continue
        place = f"{path}, line {number}"
        try:
            record = json.loads(line)
        except (ValueError, RecursionError) as error:
            yield Row(place, problem=f"it is not JSON ({getattr(error, 'msg', error)}).")
            continue
        if isinstance(record, dict):
            yield Row(place, record)
        else:
            yield Row(place, problem="it must be one JSON object.")


def _read_parquet(path: Path, columns: Sequence[str]) -> Iterator[Row]:
    parquet = import_train_extra("pyarrow.parquet", purpose="Reading Parquet")
    try:
        file = parquet.ParquetFile(path)
    except ValueError as error:
        raise TableError(f"{path}: the file is not Parquet ({error})") from error
    with file:
        names = file.schema_arrow.names
        if not {_fold(column) for column in columns} <= {_fold(name) for name in names}:
            raise TableError(f"{path}: it needs the columns {list(columns)}, but has {names}.")
        batches = file.iter_batches(batch_size=1024)
        records = chain.from_iterable(batch.to_pylist() for batch in batches)
        for number, record in enumerate(records, start=1):
            if any(value is not None for value in record.values()):
                yield Row(f"{path}, row {number}", record)
