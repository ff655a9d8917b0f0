"""Files with a record on each line: JSON Lines, and plain text."""

import json
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from typing import Any

from .files import TableFile, find_decoding_problem
from .headers import choose_text_column, is_text_name
from .rows import Row, TableError, distinct_names

_SAMPLED_RECORDS = 50


def read_plain(file: TableFile, columns: Sequence[str]) -> Iterator[Row]:
    for number, line in enumerate(file.lines(errors="surrogateescape"), start=1):
        if line.strip():
            place, text = f"{file}, line {number}", line.removesuffix("\n")
            problem = find_decoding_problem(text, file.encoding)
            yield Row(place, {columns[0]: text}, problem, raw=text if problem else None)


def make_object(pairs: list[tuple[str, Any]], columns: Sequence[str]) -> dict[str, Any]:
    """JSON allows a key twice."""
    if len(record := dict(pairs)) == len(pairs):
        return record
    keys, values = zip(*pairs, strict=True)
    return dict(zip(distinct_names(keys, columns, "it"), values, strict=True))


def read_rows(file: TableFile, columns: Sequence[str]) -> Iterator[Row]:
    decode = json.JSONDecoder(object_pairs_hook=partial(make_object, columns=columns)).decode
    for line in read_plain(file, ["text"]):
        text, problem = line.cells["text"], line.problem
        try:
            record = decode(text)
        except TableError as error:
            record, problem = {}, str(error)
        except (ValueError, RecursionError) as error:
            record, problem = {}, problem or f"it is not JSON ({getattr(error, 'msg', error)})."
        if not isinstance(record, dict) or text.strip() in ("[", "{"):
            record, problem = {}, "it must be one JSON object. For a document, pass --format json."
        yield Row(line.place, record, problem, raw=text if problem else None)


def _nested_names(record: dict[str, Any]) -> Iterator[str]:
    for name, value in record.items():
        inner = _nested_names(value) if isinstance(value, dict) else None
        yield from [name] if inner is None else (f"{name}.{path}" for path in inner)


def find_text_column(file: TableFile) -> str:
    records = [row.cells for row in islice(read_rows(file, ()), _SAMPLED_RECORDS)]
    names = [name for cells in records for name, v in cells.items() if not isinstance(v, dict)]
    if not any(map(is_text_name, names)):
        names = [name for cells in records for name in _nested_names(cells)]
    return choose_text_column(file, list(dict.fromkeys(names)) or ["text"])
