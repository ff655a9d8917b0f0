"""The one way to read a table, whatever its format. It streams."""

from collections.abc import Iterator, Sequence
from importlib import import_module
from pathlib import Path
from types import ModuleType

from ..extras import import_extra
from .files import TableFile
from .json_lines import read_plain
from .rows import Row, TableError
from .separated import SEPARATORS

JSON_LINES = (".jsonl", ".ndjson")
PARQUET = ".parquet"
PLAIN = ".txt"
# Each module has `read_rows` and `find_text_column`, and is imported when it is needed.
_READERS = {
    **dict.fromkeys(SEPARATORS, "separated"),
    **dict.fromkeys(JSON_LINES, "json_lines"),
    ".json": "json_documents",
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


def read_table(
    table: Path | TableFile, columns: Sequence[str], *, encoding: str = "utf-8"
) -> Iterator[Row]:
    """The rows of a table that has these columns, in the format of its extension.

    A bad row comes with its problem, so the caller decides whether to go on.
    """
    file = table if isinstance(table, TableFile) else TableFile(table, encoding)
    return (read_plain if file.suffix == PLAIN else _find_reader(file).read_rows)(file, columns)


def find_text_column(table: Path | TableFile) -> str:
    file = table if isinstance(table, TableFile) else TableFile(table)
    return "text" if file.suffix == PLAIN else _find_reader(file).find_text_column(file)
