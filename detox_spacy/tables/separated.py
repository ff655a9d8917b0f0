"""CSV and TSV, with whichever separator the header uses and whatever stands above it."""

import csv
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

from .lines import check_start, find_decoding_problem, read_lines
from .rows import Row, TableError, fold_name

# The separators to try, most likely first.
SEPARATORS = {".csv": ",;\t|", ".tsv": "\t,;|", ".tab": "\t,;|"}
_HEADER_LINES = 50
# Room for the longest post's every offset, written out as in SemEval's files.
_MAX_CELL_LENGTH = 1_000_000


class _Lines:
    """Lines that remember the row being read, and can take it back."""

    def __init__(self, lines: Iterator[str]) -> None:
        self._lines = lines
        self._returned: deque[str] = deque()
        self._taken: list[str] = []

    def __iter__(self) -> "_Lines":
        return self

    def __next__(self) -> str:
        self._taken.append(self._returned.popleft() if self._returned else next(self._lines))
        return self._taken[-1]

    def end_row(self, *, keep: int | None = None) -> list[str]:
        taken, self._taken = self._taken, []
        self._returned.extendleft(reversed(taken[keep or len(taken) :]))
        return taken[:keep]


def _open(path: Path, encoding: str) -> tuple[list[str], Iterator[str]]:
    csv.field_size_limit(max(csv.field_size_limit(), _MAX_CELL_LENGTH))
    lines = read_lines(path, encoding, newline="", errors="surrogateescape")
    return list(islice(lines, _HEADER_LINES)), lines


def _headers(path: Path, head: list[str]) -> Iterator[tuple[int, str, list[str]]]:
    """Each way to read each of the first lines as a header, the widest first."""
    for index in range(len(head)):
        try:
            readings = {
                separator: next(
                    csv.reader(head[index:], delimiter=separator, skipinitialspace=True)
                )
                for separator in SEPARATORS[path.suffix.lower()]
            }
        except csv.Error as error:
            raise TableError(f"{path}: the header cannot be read ({error}).") from error
        for separator in sorted(readings, key=lambda separator: -len(readings[separator])):
            yield index, separator, readings[separator]


def _first_line(path: Path, head: list[str], encoding: str) -> str:
    first = next((line.strip() for line in head if line.strip()), None)
    if first is None:
        raise TableError(f"{path}: the file is empty.")
    check_start(path, first, encoding)
    return first


def read_header(path: Path, encoding: str, is_expected: Callable[[str], bool]) -> list[str]:
    """The names in the first line that has an expected one, or else in the widest line."""
    head, _ = _open(path, encoding)
    headers = [[name for name in names if name.strip()] for *_, names in _headers(path, head)]
    for names in headers:
        if any(map(is_expected, names)):
            return names
    _first_line(path, head, encoding)
    # Commas in a post can make it the widest line, and a header is near the top.
    near_top = headers[: 5 * len(SEPARATORS[".csv"])]
    return next((names for names in near_top if len(names) > 1), max(near_top, key=len))


def read_separated(path: Path, columns: Sequence[str], encoding: str) -> Iterator[Row]:
    head, rest = _open(path, encoding)
    wanted = set(map(fold_name, columns))
    found = (h for h in _headers(path, head) if wanted <= set(map(fold_name, h[2])))
    if (header := next(found, None)) is None:
        raise TableError(
            f"{path}: no header in the first {_HEADER_LINES} lines has the columns "
            f"{list(columns)}. The file starts with {_first_line(path, head, encoding)!r:.200}."
        )
    skipped, separator, _ = header
    lines = _Lines(chain(head[skipped:], rest))
    names = next(csv.reader(lines, delimiter=separator, skipinitialspace=True))
    names = _distinct_names(path, names, columns)
    crlf = head[skipped].endswith("\r\n")
    # A post's leading space counts in its offsets, unless the header shows it to be padding.
    padded = head[skipped].count(f"{separator} ") >= len(names) - 1 > 0
    number = skipped + len(lines.end_row()) + 1
    for cells, taken in _read_cells(lines, separator, padded=padded):
        place, raw = f"{path}, line {number}", "".join(taken).rstrip("\r\n")
        number += len(taken)
        if cells is None or any(cell.strip() for cell in cells):
            problem = find_decoding_problem(raw, encoding) or _misfit(cells, names, separator)
            named = dict(zip(names, cells or (), strict=False))
            yield Row(place, named, problem, crlf, raw if problem else None)


def _distinct_names(path: Path, names: list[str], columns: Sequence[str]) -> list[str]:
    while not names[-1]:
        names.pop()
    # Spreadsheets allow blank and repeated headings, which must not overwrite each other.
    for column in columns:
        if [fold_name(name) for name in names].count(fold_name(column)) > 1:
            raise TableError(f"{path}: the header has more than one column '{column}'.")
    return [f"{name} ({i + 1})" if name in names[:i] else name for i, name in enumerate(names)]


def _read_cells(
    lines: _Lines, separator: str, *, padded: bool
) -> Iterator[tuple[list[str] | None, list[str]]]:
    """Each row's cells, or None if its quotes are broken, and its lines."""
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=padded, strict=True)
    while True:
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error:
            # An unclosed quote swallows the rows after it, so those are read again.
            (line,) = lines.end_row(keep=1)
            # Many programs write TSV without quoting, where a quote is only a character.
            yield line.rstrip("\r\n").split("\t") if separator == "\t" else None, [line]
        else:
            yield cells, lines.end_row()


def _misfit(cells: list[str] | None, names: list[str], separator: str) -> str | None:
    if cells is None:
        return (
            f"a quoted cell is not closed properly, or is over {_MAX_CELL_LENGTH:,} characters. "
            "Put the whole cell in double quotes, and double those inside it."
        )
    if len(cells) < len(names) or any(cell.strip() for cell in cells[len(names) :]):
        return (
            f"it has {len(cells)} cells where the header has {len(names)}. "
            f"A cell that holds {separator!r} or a line break needs double quotes."
        )
    return None
