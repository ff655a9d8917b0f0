"""Parquet, which needs one type for each field before its first row is written."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from types import NoneType
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from .escaping import to_json
from .files import TableFile
from .headers import choose_text_column
from .reading import PARQUET
from .rows import Request, Row, TableError, distinct_names, fold_name
from .sources import LongInteger, Survey
from .writing import Columns, Write

_GROUP_ROWS = 2048
_SIMPLE = {bool: pa.bool_(), int: pa.int64(), LongInteger: pa.int64(), float: pa.float64()}


def _open(file: TableFile) -> Any:
    try:
        return pq.ParquetFile(file.path, pre_buffer=False)
    except ValueError as error:
        raise TableError(f"{file}: the file is not Parquet ({error})") from error
    except OSError as error:
        raise TableError(f"{file}: {error.strerror or error}.") from error


def _read_types(file: TableFile, columns: Sequence[str] = ()) -> dict[str, Any]:
    with _open(file) as table:
        schema = table.schema_arrow
    return dict(zip(distinct_names(schema.names, columns, file), schema.types, strict=True))


def read_rows(file: TableFile, request: Request) -> Iterator[Row]:
    text_columns = request.text_columns or [choose_text_column(file, list(_read_types(file)))]
    columns = [*text_columns, *request.others]
    names = list(_read_types(file, columns))
    known = set(map(fold_name, names))
    if not all({column, column.partition(".")[0]} & known for column in map(fold_name, columns)):
        raise TableError(f"{file}: it needs the columns {list(columns)}, but has {names}.")
    with _open(file) as table:
        batches = table.iter_batches(batch_size=1024)
        records = chain.from_iterable(b.rename_columns(names).to_pylist() for b in batches)
        for number, record in enumerate(records, start=1):
            if any(value is not None for value in record.values()):
                yield Row(f"{file}, row {number}", record, text_columns=text_columns)


def read_own_names(path: Path) -> list[str]:
    """The columns, unless a program such as pandas has put its mark on the file."""
    schema = pq.read_schema(path)
    return [] if schema.metadata else schema.names


def _input_types(survey: Survey) -> dict[str, Any]:
    """Parquet's own types where all the files agree. A mixture that would lose digits is text."""
    files = [source.file for source in survey.sources]
    schemas = [_read_types(file) for file in files if file.suffix == PARQUET]
    types = {}
    for name, seen in survey.fields.items():
        if len(schemas) == len(files):
            options = {schema[name] for schema in schemas if name in schema}
        else:
            options = {_SIMPLE.get(kind, pa.string()) for kind in seen - {NoneType}}
        if options == {pa.int64(), pa.float64()} and LongInteger not in seen:
            options = {pa.float64()}
        types[name] = options.pop() if len(options) == 1 else pa.string()
    return types


def _added_type(shape: Any) -> Any:
    if isinstance(shape, list):
        return pa.list_(_added_type(shape[0]))
    if isinstance(shape, dict):
        return pa.struct({name: _added_type(part) for name, part in shape.items()})
    return pa.int32() if shape is int else _SIMPLE.get(shape, pa.string())


def _as_string(value: Any) -> str | None:
    if value is None:
        return None
    text = value if isinstance(value, str) else to_json(value)
    return text.encode(errors="backslashreplace").decode()


@contextmanager
def open_writer(path: Path, columns: Columns) -> Iterator[Write]:
    added = {name: _added_type(shape) for name, shape in columns.added.items()}
    types = _input_types(columns.survey) | added
    schema = pa.schema({_as_string(name): kind for name, kind in types.items()})
    group: list[dict[str, Any]] = []

    def flush() -> None:
        cells = [
            [_as_string(row.get(name)) if kind == pa.string() else row.get(name) for row in group]
            for name, kind in types.items()
        ]
        writer.write_table(pa.table(cells, schema=schema))
        group.clear()

    def write(record: dict[str, Any]) -> None:
        group.append(record)
        if len(group) == _GROUP_ROWS:
            flush()

    with pq.ParquetWriter(path, schema) as writer:
        yield write
        flush()
