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
from .reading import PARQUET
from .rows import Row, TableError, fold_name
from .sources import Survey
from .writing import Columns, Write

_GROUP_ROWS = 2048
_SIMPLE = {bool: pa.bool_(), int: pa.int64(), float: pa.float64()}


def _open(path: Path) -> Any:
    try:
        return pq.ParquetFile(path)
    except ValueError as error:
        raise TableError(f"{path}: the file is not Parquet ({error})") from error
    except OSError as error:
        raise TableError(f"{path}: {error.strerror or error}.") from error


def read_schema(path: Path) -> Any:
    with _open(path) as file:
        return file.schema_arrow


def read_rows(path: Path, columns: Sequence[str]) -> Iterator[Row]:
    with _open(path) as file:
        names = file.schema_arrow.names
        if not set(map(fold_name, columns)) <= set(map(fold_name, names)):
            raise TableError(f"{path}: it needs the columns {list(columns)}, but has {names}.")
        batches = file.iter_batches(batch_size=1024)
        records = chain.from_iterable(batch.to_pylist() for batch in batches)
        for number, record in enumerate(records, start=1):
            if any(value is not None for value in record.values()):
                yield Row(f"{path}, row {number}", record)


def _input_types(survey: Survey) -> dict[str, Any]:
    """Parquet's own types where all the files agree. Any mixture but numbers becomes text."""
    paths = [source.path for source in survey.sources]
    schemas = [read_schema(path) for path in paths if path.suffix.lower() == PARQUET]
    types = {}
    for name, seen in survey.fields.items():
        if len(schemas) == len(paths):
            options = {schema.field(name).type for schema in schemas if name in schema.names}
        else:
            options = {_SIMPLE.get(kind, pa.string()) for kind in seen - {NoneType}}
        if options == {pa.int64(), pa.float64()}:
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
