"""The one reader of CSV, TSV, JSON Lines, Parquet and plain text. It streams; cells stay text."""

import json
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from types import ModuleType

from ..extras import import_extra
from .lines import check_start, find_decoding_problem, read_lines
from .rows import Row, TableError, fold_name
from .separated import SEPARATORS, read_header, read_separated

JSON_LINES = (".jsonl", ".ndjson")
PARQUET = ".parquet"
PLAIN = ".txt"
SUFFIXES = (*SEPARATORS, *JSON_LINES, PARQUET, PLAIN)
# Compared without case, spaces or underscores.
_TEXT_NAMES = frozenset(
    [
        "text",
        "body",
        "comment",
        "commentbody",
        "commenttext",
        "content",
        "fulltext",
        "message",
        "messagetext",
        "post",
        "postbody",
        "posttext",
        "review",
        "reviewtext",
        "tweet",
        "tweettext",
    ]
)
_SAMPLED_RECORDS = 50


def read_table(path: Path, columns: Sequence[str], *, encoding: str = "utf-8") -> Iterator[Row]:
    """The rows of a table that has these columns, in the format of its extension.

    A bad row comes with its problem, so the caller decides whether to go on.
    """
    suffix = path.suffix.lower()
    if suffix in SEPARATORS:
        return read_separated(path, columns, encoding)
    if suffix in JSON_LINES:
        return (_parse_json(row) for row in _read_plain(path, "text", encoding))
    if suffix == PARQUET:
        return import_parquet().read_rows(path, columns)
    if suffix == PLAIN:
        return _read_plain(path, columns[0], encoding)
    raise TableError(
        f"{path}: the format is unknown. Save the table as one of {', '.join(SUFFIXES)}."
    )


def _is_text_name(name: str) -> bool:
    return "".join(filter(str.isalnum, fold_name(name))) in _TEXT_NAMES


def find_text_column(path: Path, *, encoding: str = "utf-8") -> str:
    """The only column, or the only one with a usual name for a post's text."""
    if path.suffix.lower() in SEPARATORS:
        names = read_header(path, encoding, _is_text_name)
    elif path.suffix.lower() == PARQUET:
        names = import_parquet().read_schema(path).names
    else:
        rows = islice(read_table(path, ["text"], encoding=encoding), _SAMPLED_RECORDS)
        names = list(dict.fromkeys(name for row in rows for name in row.cells)) or ["text"]
    # A lone line with spaces in it is more likely a post than a heading.
    lone = [name for name in names if len(names) == 1 and " " not in name.strip()]
    if len(found := list(filter(_is_text_name, names)) or lone) != 1:
        raise TableError(
            f"{path}: which column has the posts? Name one of {names!r:.1000} with --text-column."
        )
    return found[0]


def _read_plain(path: Path, column: str, encoding: str) -> Iterator[Row]:
    for number, line in enumerate(read_lines(path, encoding, errors="surrogateescape"), start=1):
        if number == 1 and "\0" in line:
            check_start(path, line, encoding)
        if line.strip():
            place, text = f"{path}, line {number}", line.removesuffix("\n")
            problem = find_decoding_problem(text, encoding)
            yield Row(place, {column: text}, problem, raw=text if problem else None)


def _parse_json(line: Row) -> Row:
    text, problem = line.cells["text"], line.problem
    try:
        record = json.loads(text)
    except (ValueError, RecursionError) as error:
        record, problem = {}, problem or f"it is not JSON ({getattr(error, 'msg', error)})."
    if not isinstance(record, dict):
        record, problem = {}, "it must be one JSON object."
    return Row(line.place, record, problem, raw=text if problem else None)


def import_parquet() -> ModuleType:
    return import_extra(f"{__package__}.parquet", "parquet", purpose="Parquet")
