"""Excel workbooks. Each sheet is a table of its own, and cells are text, as in a CSV."""

import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from functools import cache, partial
from itertools import chain, islice, zip_longest
from typing import Any, BinaryIO
from warnings import catch_warnings
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile, ZipFile

from openpyxl import load_workbook
from openpyxl.utils.escape import unescape
from openpyxl.worksheet.formula import ArrayFormula, DataTableFormula

from . import headers
from .files import TableFile
from .prose import is_prose
from .rows import Request, Row, TableError, distinct_names

# A workbook keeps its text in one part, which must be held whole.
_MAX_UNPACKED_BYTES = 500_000_000
# Before any quote or bracket, a word that is no function, cell or sheet.
_WORDS = re.compile(r"""^[^"'(\[]*?\b[^\W\d]{2,}\b(?![(!$])""")


def _as_text(value: Any) -> str:
    return "" if value is None else unescape(value) if isinstance(value, str) else str(value)


def _load(file: TableFile, stream: BinaryIO, *, data_only: bool) -> Any:
    try:
        if (size := sum(p.file_size for p in ZipFile(stream).infolist())) > _MAX_UNPACKED_BYTES:
            raise TableError(
                f"{file} unpacks to {size:,} bytes; the limit is {_MAX_UNPACKED_BYTES:,}. "
                "Save it as CSV, which has no limit."
            )
        # It warns of styles and extensions, which no cell's value depends on.
        with catch_warnings(action="ignore"):
            return load_workbook(stream, read_only=True, data_only=data_only)
    except (BadZipFile, KeyError, ParseError) as error:
        raise TableError(f"{file}: the file is not an .xlsx workbook ({error}).") from error


def _iter_rows(sheet: Any, *, values_only: bool) -> Iterator[Any]:
    # Some programs state a sheet's size wrongly, which would cut it short.
    sheet.reset_dimensions()
    return sheet.iter_rows(values_only=values_only)


def _is_formula(value: Any) -> bool:
    if isinstance(value, str):
        return value.startswith("=")
    return isinstance(value, ArrayFormula | DataTableFormula)


def _resolve(formula: Any, saved: Any) -> Any:
    """A post that starts with = is saved as a formula, whose result is missing, an error or 0."""
    text = formula if isinstance(formula, str) else getattr(formula, "text", None) or ""
    # The empty string is also saved as no value, but with a type.
    is_missing = saved.value is None and saved.data_type != "str"
    if is_missing or saved.data_type == "e" or (saved.value == 0 and _WORDS.search(text)):
        return text
    return saved.value


def _read_cells(file: TableFile, sheet: Any, load_saved: Callable[[], Any]) -> Iterator[list[str]]:
    """The formulas' results need a second reading, which starts only if the sheet has a formula."""
    saved_rows = None
    try:
        for number, row in enumerate(_iter_rows(sheet, values_only=True)):
            if any(map(_is_formula, row)):
                saved_rows = saved_rows or enumerate(
                    _iter_rows(load_saved()[sheet.title], values_only=False)
                )
                saved = next(cells for n, cells in saved_rows if n == number)
                pairs = zip(row, saved, strict=True)
                row = [_resolve(cell, s) if _is_formula(cell) else cell for cell, s in pairs]
            yield list(map(_as_text, row))
    except (BadZipFile, ParseError) as error:
        raise TableError(f"{file}: the sheet {sheet.title} is damaged ({error}).") from error


def _read_sheets(file: TableFile) -> Iterator[tuple[str, Iterator[list[str]]]]:
    with ExitStack() as stack:

        @cache
        def load(data_only: bool) -> Any:
            stream = stack.enter_context(file.path.open("rb"))
            return stack.enter_context(closing(_load(file, stream, data_only=data_only)))

        for sheet in load(False).worksheets:
            yield sheet.title, _read_cells(file, sheet, partial(load, True))


def read_rows(file: TableFile, request: Request) -> Iterator[Row]:
    refusals, has_posts = list[TableError](), False
    for title, rest in _read_sheets(file):
        head = [headers.Line(*pair) for pair in enumerate(islice(rest, headers.HEADER_LINES))]
        rows = enumerate(chain((line.cells for line in head), rest), start=1)
        filled = ((number, cells) for number, cells in rows if any(map(str.strip, cells)))
        try:
            text_columns = request.text_columns or [headers.guess_text_column(file, head)]
            columns = [*text_columns, *request.others]
            if (header := headers.find_columns(head, columns)) is None:
                raise headers.no_header(file, columns, head)
        except TableError as refusal:
            for _, cells in filled:
                refusals = refusals or [refusal]
                if request.unread is None:
                    break
                if prose := next(filter(is_prose, cells), None):
                    request.unread.add(f"the sheet {title}", prose)
                    break
            continue
        has_posts, where = True, f"{file}, sheet {title}"
        names = distinct_names(header.cells, columns, where)
        for number, cells in filled:
            if number > header.number + 1:
                wide = names if len(cells) <= len(names) else _widen(names, len(cells))
                named = dict(zip_longest(wide, cells, fillvalue=""))
                yield Row(f"{where}, row {number}", named, text_columns=text_columns)
    if refusals and not has_posts:
        raise refusals[0]


def _widen(names: list[str], width: int) -> list[str]:
    """A cell beyond the last heading is kept under a blank one."""
    return distinct_names([*names, *[""] * (width - len(names))], (), "")
