"""Parquet output, which needs one type for each field before its first row."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import NoneType
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from ...corpora.tables import PARQUET
from ..results import to_json
from .records import Scanned
from .writers import Layout, Write

_GROUP_ROWS = 2048
_SPAN = pa.struct(
    {
        "start": pa.int32(),
        "end": pa.int32(),
        "text": pa.string(),
        "label": pa.string(),
        "score": pa.float64(),
        "severity": pa.float64(),
    }
)
_SIMPLE = {bool: pa.bool_(), int: pa.int64(), float: pa.float64()}


def _input_types(layout: Layout) -> dict[str, Any]:
    """Parquet's own types where all the files agree. Any mixture but numbers becomes text."""
    paths = [source.path for source in layout.survey.sources]
    schemas = [pq.read_schema(path) for path in paths if path.suffix.lower() == PARQUET]
    types = {}
    for name, seen in layout.survey.fields.items():
        if len(schemas) == len(paths):
            options = {schema.field(name).type for schema in schemas if name in schema.names}
        else:
            options = {_SIMPLE.get(kind, pa.string()) for kind in seen - {NoneType}}
        if options == {pa.int64(), pa.float64()}:
            options = {pa.float64()}
        types[name] = options.pop() if len(options) == 1 else pa.string()
    return types


def _as_string(value: Any) -> str | None:
    if value is None:
        return None
    return (
        (value if isinstance(value, str) else to_json(value))
        .encode(errors="backslashreplace")
        .decode()
    )


@contextmanager
def open_parquet_output(path: Path, layout: Layout) -> Iterator[Write]:
    # Parquet has no struct without fields.
    scores = pa.struct(dict.fromkeys(layout.labels or ["toxic"], pa.float64()))
    added = {"toxic": pa.bool_(), "scores": scores, "spans": pa.list_(_SPAN)}
    added |= dict.fromkeys(("masked", "error", "raw"), pa.string())
    types = _input_types(layout) | {layout.prefix + name: kind for name, kind in added.items()}
    schema = pa.schema({_as_string(name): kind for name, kind in types.items()})
    group: list[dict[str, Any]] = []

    def flush() -> None:
        columns = [
            [_as_string(row.get(name)) if kind == pa.string() else row.get(name) for row in group]
            for name, kind in types.items()
        ]
        writer.write_table(pa.table(columns, schema=schema))
        group.clear()

    def write(scanned: Scanned) -> None:
        group.append(layout.record(scanned))
        if len(group) == _GROUP_ROWS:
            flush()

    with pq.ParquetWriter(path, schema) as writer:
        yield write
        flush()
