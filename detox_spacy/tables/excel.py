"""Excel workbooks. Every sheet that has the columns is read, and cells are text, as in a CSV."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import chain, islice, zip_longest
from typing import Any
from warnings import catch_warnings
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile, ZipFile

from openpyxl import load_workbook
from openpyxl.utils.escape import unescape

from . import headers
from .files import TableFile
from .rows import Row, TableError, distinct_names

# A workbook keeps its text in one part, which must be held whole.
_MAX_UNPACKED_BYTES = 500_000_000


def _as_text(value: Any) -> str:
    return "" if value is None else unescape(value) if isinstance(value, str) else str(value)


def _read_cells(file: TableFile, sheet: Any) -> Iterator[list[str]]:
    # Some programs state a sheet's size wrongly, which would cut it short.
    sheet.reset_dimensions()
    try:
        yield from (list(map(_as_text, row)) for row in sheet.iter_rows(values_only=True))
    except (BadZipFile, ParseError) as error:
        raise TableError(f"{file}: the sheet {sheet.title} is damaged ({error}).") from error


def _read_sheets(file: TableFile) -> Iterator[tuple[str, list[headers.Line], Iterator[list[str]]]]:
    """Each sheet's title, its first rows, and the rest."""
    with file.path.open("rb") as stream:
        try:
            if (size := sum(p.file_size for p in ZipFile(stream).infolist())) > _MAX_UNPACKED_BYTES:
                raise TableError(
                    f"{file} unpacks to {size:,} bytes; the limit is {_MAX_UNPACKED_BYTES:,}. "
                    "Save it as CSV, which has no limit."
                )
            # It warns of styles and extensions, which no cell's value depends on.
            with catch_warnings(action="ignore"):
                workbook = load_workbook(stream, read_only=True, data_only=True)
        except (BadZipFile, KeyError, ParseError) as error:
            raise TableError(f"{file}: the file is not an .xlsx workbook ({error}).") from error
        with closing(workbook):
            for sheet in workbook.worksheets:
                rows = _read_cells(file, sheet)
                head = enumerate(islice(rows, headers.HEADER_LINES))
                yield sheet.title, [headers.Line(*pair) for pair in head], rows


def find_text_column(file: TableFile) -> str:
    errors = []
    for _, head, _ in _read_sheets(file):
        try:
            return headers.guess_text_column(file, head)
        except TableError as error:
            errors.append(error)
    raise errors[0] if errors else TableError(f"{file}: the workbook has no sheet.")


def read_rows(file: TableFile, columns: Sequence[str]) -> Iterator[Row]:
    heads, has_header = [], False
    for title, head, rest in _read_sheets(file):
        heads += head
        if (header := headers.find_columns(head, columns)) is None:
            continue
        has_header, where = True, f"{file}, sheet {title}"
        names = distinct_names(header.cells, columns, where)
        rows = chain((line.cells for line in head[header.number + 1 :]), rest)
        for number, cells in enumerate(rows, start=header.number + 2):
            if any(map(str.strip, cells)):
                wide = names if len(cells) <= len(names) else _widen(names, len(cells))
                named = dict(zip_longest(wide, cells, fillvalue=""))
                yield Row(f"{where}, row {number}", named)
    if not has_header:
        raise headers.no_header(file, columns, heads)


def _widen(names: list[str], width: int) -> list[str]:
    """A cell beyond the last heading is kept under a blank one."""
    return distinct_names([*names, *[""] * (width - len(names))], (), "")
