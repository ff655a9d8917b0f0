"""CSV and TSV, with whichever separator the header uses and whatever stands above it."""

import csv
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice

from . import headers
from .files import (
    MAX_RECORD_LENGTH,
    TableFile,
    check_header,
    describe_long_line,
    find_decoding_problem,
)
from .rows import Request, Row, TableError, distinct_names

# The separators to try, most likely first.
SEPARATORS = {".csv": ",;\t|", ".tsv": "\t,;|", ".tab": "\t,;|"}
# Room for the longest post's every offset, written out as in SemEval's files.
_MAX_CELL_LENGTH = 1_000_000


class _CutLine(str):
    """The start of a line that is too long to hold."""


class _Lines:
    """Lines that remember the row being read, and can take it back."""

    def __init__(self, lines: Iterator[str]) -> None:
        self._lines = lines
        self._returned: deque[str] = deque()
        self.taken: list[str] = []

    def __iter__(self) -> "_Lines":
        return self

    def __next__(self) -> str:
        self.taken.append(self._returned.popleft() if self._returned else next(self._lines))
        return self.taken[-1]

    def end_row(self, *, keep: int | None = None) -> list[str]:
        taken, self.taken = self.taken, []
        if keep:
            self._returned.extendleft(reversed(taken[keep:]))
        return taken[:keep]


def _open(file: TableFile) -> tuple[list[str], Iterator[str]]:
    csv.field_size_limit(max(csv.field_size_limit(), _MAX_CELL_LENGTH))
    cut_lines = file.cut_lines(newline="", errors="surrogateescape")
    lines = (line if is_whole else _CutLine(line) for line, is_whole in cut_lines)
    head: list[str] = []
    for line in islice(lines, headers.HEADER_LINES):
        head.append(line)
        if sum(map(len, head)) > MAX_RECORD_LENGTH:
            break
    return head, lines


def _split_head(file: TableFile, head: list[str]) -> list[headers.Line]:
    """Each way to read each of the first lines, the widest first."""
    readings = []
    for number in range(len(head)):
        for separator in SEPARATORS[file.suffix]:
            # A cell that is too long for the reader is in no header.
            with suppress(csv.Error):
                lines = head[number:]
                cells = next(csv.reader(lines, delimiter=separator, skipinitialspace=True))
                # Whether a space follows each separator tells a sentence from a header.
                space = " " * (lines[0].count(f"{separator} ") >= len(cells) - 1 > 0)
                readings.append(headers.Line(number, [space + cell for cell in cells], separator))
    return sorted(readings, key=lambda line: (line.number, -len(line.cells)))


def read_rows(file: TableFile, request: Request) -> Iterator[Row]:
    head, rest = _open(file)
    if not any(map(str.strip, head)):
        return
    readings = _split_head(file, head)
    try:
        text_columns = request.text_columns or [headers.guess_text_column(file, readings)]
        columns = [*text_columns, *request.others]
        if (header := headers.find_columns(readings, columns)) is None:
            raise headers.no_header(file, columns, readings)
    except TableError:
        check_header(file, head[0])
        raise
    skipped, _, separator = header
    lines = _Lines(chain(head[skipped:], rest))
    names = next(csv.reader(lines, delimiter=separator, skipinitialspace=True))
    while not names[-1]:
        names.pop()
    names = distinct_names(names, columns, f"{file}: the header")
    crlf = head[skipped].endswith("\r\n")
    number = skipped + len(lines.end_row()) + 1
    # A post's leading space counts in its offsets, unless the header shows it to be padding.
    rows = _read_cells(lines, separator, len(names), padded=header.is_prose)
    name = str(file)
    for row_number, (cells, taken) in enumerate(rows, start=skipped + 2):
        place, raw = f"{name}, line {number}", "".join(taken).rstrip("\r\n")
        number += len(taken)
        if cells is None or any(map(str.strip, cells)):
            problem = find_decoding_problem(raw, file.encoding) or _misfit(cells, names, separator)
            if _CutLine in map(type, taken):
                problem = describe_long_line()
            named = dict(zip(names, cells or (), strict=False))
            row_place = f"{name}, row {row_number}"
            yield Row(
                place, named, problem, crlf, raw if problem else None, row_place, text_columns
            )


def _read_cells(
    lines: _Lines, separator: str, width: int, *, padded: bool
) -> Iterator[tuple[list[str] | None, list[str]]]:
    """Each row's cells, or None if its quotes are broken, and its lines."""
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=padded, strict=True)
    while True:
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error:
            cells = None
        # Many programs write TSV without quoting, where a quote is only a character.
        if cells is not None and not (separator == "\t" and _are_whole_rows(lines.taken, width)):
            yield cells, lines.end_row()
            continue
        # A stray quote swallows the rows after it, so those are read again.
        (line,) = lines.end_row(keep=1)
        yield line.rstrip("\r\n").split("\t") if separator == "\t" else None, [line]


def _are_whole_rows(lines: list[str], width: int) -> bool:
    """Whether the lines of one quoted row each have a row's tabs, as a post's lines never do."""
    filled = [line for line in lines if line.strip()]
    return min(len(filled), width) > 1 and all(line.count("\t") == width - 1 for line in filled)


def _misfit(cells: list[str] | None, names: list[str], separator: str) -> str | None:
    if cells is None:
        return (
            f"a quoted cell is not closed properly, or is over {_MAX_CELL_LENGTH:,} characters. "
            "Put the whole cell in double quotes, and double those inside it."
        )
    if len(cells) < len(names) or any(map(str.strip, cells[len(names) :])):
        return (
            f"it has {len(cells)} cells where the header has {len(names)}. "
            f"A cell that holds {separator!r} or a line break needs double quotes."
        )
    return None
