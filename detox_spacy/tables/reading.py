"""The one way to read a table, whatever its format. It streams."""

from collections.abc import Iterator, Sequence
from importlib import import_module
from pathlib import Path
from types import ModuleType

from ..extras import import_extra
from .files import TableFile
from .rows import Request, Row, TableError
from .separated import SEPARATORS

JSON_LINES = (".jsonl", ".ndjson")
JSON = (*JSON_LINES, ".json", ".js")
PARQUET = ".parquet"
PLAIN = ".txt"
# Each module has `read_rows`, and is imported when it is needed.
_READERS = {
    **dict.fromkeys(SEPARATORS, "separated"),
    **dict.fromkeys(JSON, "json_records"),
    ".xlsx": "excel",
    PARQUET: "parquet",
}


def import_parquet() -> ModuleType:
    return import_extra(f"{__package__}.parquet", "parquet", purpose="Parquet")


def _find_reader(file: TableFile) -> ModuleType:
    if file.suffix not in _READERS:
        known = ", ".join([*_READERS, PLAIN])
        raise TableError(f"{file}: the format is unknown. Save the table as one of {known}.")
    if file.is_packed and file.suffix in (PARQUET, ".xlsx"):
        raise TableError(f"{file}: a {file.suffix} file cannot be read packed. Unpack it first.")
    if file.suffix == PARQUET:
        return import_parquet()
    return import_module(f".{_READERS[file.suffix]}", __package__)


def read_rows(file: TableFile, request: Request) -> Iterator[Row]:
    if file.suffix != PLAIN:
        return _find_reader(file).read_rows(file, request)
    columns = request.text_columns[:1] or ["text"]
    return (
        Row(place, {columns[0]: line}, problem, raw=problem and line, text_columns=columns)
        for place, line, problem in file.filled_lines()
    )


def read_table(
    table: Path | TableFile, columns: Sequence[str], *, encoding: str = "utf-8"
) -> Iterator[Row]:
    """The rows of a table that has these columns, in the format of its extension.

    A bad row comes with its problem, so the caller decides whether to go on.
    """
    file = table if isinstance(table, TableFile) else TableFile(table, encoding)
    return read_rows(file, Request(columns[:1], columns[1:]))
