"""Reads JSON and JSON Lines as rows, in one pass."""

from collections.abc import Iterator
from typing import Any

from .files import TableFile
from .headers import no_text_column
from .json_finder import Finder
from .json_values import Document, has_value_a_line, parse_line
from .reading import JSON_LINES
from .rows import Request, Row, TableError


def read_rows(file: TableFile, request: Request) -> Iterator[Row]:
    finder, is_empty = Finder(request), True
    is_lines = has_value_a_line(file, likely=file.suffix in JSON_LINES)
    for row in (_read_lines if is_lines else _read_document)(file, finder):
        is_empty = False
        yield row
    if is_empty and (names := finder.candidates()):
        if request.text_columns:
            columns = list(request.text_columns)
            raise TableError(f"{file}: no record has {columns}, among {names!r:.1000}.")
        raise no_text_column(file, names)


def _read_document(file: TableFile, finder: Finder) -> Iterator[Row]:
    with file.open_text() as stream:
        values = Document(file, stream).values()
        records = (record for value in values for record in finder.find_in_document(value))
        for number, record in enumerate(records, start=1):
            yield record.to_row(f"{file}, record {number}")


def _parse(line: str, problem: str | None) -> tuple[Any, str | None]:
    try:
        value = parse_line(line)
    except ValueError as error:
        return None, problem or str(error)
    return value, problem or (
        None if isinstance(value, dict | list) else "it must be one JSON object."
    )


def _read_lines(file: TableFile, finder: Finder) -> Iterator[Row]:
    """A line that cannot be read spoils no other."""
    for place, line, unreadable in file.filled_lines():
        value, problem = _parse(line, unreadable)
        if problem:
            yield Row(place, value if isinstance(value, dict) else {}, problem, raw=line)
            continue
        for number, record in enumerate(finder.find_in_line(value), start=1):
            yield record.to_row(place if number == 1 else f"{place}, record {number}", line)
