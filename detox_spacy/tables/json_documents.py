"""JSON documents, streamed. A record is an outermost object, at any depth, that has a column.

Replies that are nested in a record are records too.
"""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import islice
from typing import IO, Any

import ijson

from .files import MAX_RECORD_LENGTH, TableFile
from .headers import choose_text_column, is_text_name
from .json_lines import make_object
from .rows import Row, TableError, find_values, fold_name

# Other objects inside a post, such as its attachments and styled parts, also have a "text".
_REPLIES = frozenset(("replies", "comments", "children"))
_SAMPLED_EVENTS = 200_000
_MAX_DEPTH = 200

# The keys from the document's root down to an object, with None for each array.
Keys = tuple[str | None, ...]
Event = tuple[str, Any]


class _Utf8:
    """The text as the parser takes it, which stops at a string or a record that is too long."""

    def __init__(self, text: IO[str]) -> None:
        self._text, self._is_first = text, True
        self.held = 0

    def read(self, size: int) -> bytes:
        chunk = self._text.read(size)
        if chunk and self._is_first:
            chunk, self._is_first = chunk.removeprefix("\ufeff"), False
        self.held += len(chunk)
        if self.held > MAX_RECORD_LENGTH:
            raise ijson.JSONError(f"a record passes the limit of {MAX_RECORD_LENGTH:,} characters")
        return chunk.encode()


def _walk(file: TableFile, wanted: set[Keys]) -> Iterator[tuple[Keys, Any]]:
    """Each wanted object whole, as its key and value pairs. Of the others, each key."""
    with file.open_text() as text:
        source, keys = _Utf8(text), list[str | None]()
        events = ijson.basic_parse(source, multiple_values=True)
        try:
            for kind, value in events:
                source.held = 0
                if kind == "map_key":
                    keys[-1] = value
                    yield tuple(keys[:-1]), value
                elif kind == "start_map" and tuple(keys) in wanted:
                    yield tuple(keys), _build_pairs(events, len(keys))
                elif kind in ("start_map", "start_array"):
                    keys.append(None)
                    _check_depth(len(keys))
                elif kind in ("end_map", "end_array"):
                    keys.pop()
        except ijson.JSONError as error:
            cause = str(error).partition("\n")[0]
            raise TableError(f"{file}: the file cannot be read as JSON ({cause}).") from error


def _check_depth(depth: int) -> None:
    if depth > _MAX_DEPTH:
        raise ijson.JSONError(f"it is nested more than {_MAX_DEPTH} deep")


def _build_pairs(events: Iterator[Event], depth: int) -> list[tuple[str, Any]]:
    pairs = []
    while (event := next(events))[0] != "end_map":
        pairs.append((event[1], _build(next(events), events, depth + 1)))
    return pairs


def _build(event: Event, events: Iterator[Event], depth: int) -> Any:
    kind, value = event
    _check_depth(depth)
    if kind == "start_map":
        return make_object(_build_pairs(events, depth), ())
    if kind == "start_array":
        return [
            _build(item, events, depth + 1) for item in iter(events.__next__, ("end_array", None))
        ]
    return float(value) if isinstance(value, Decimal) else value


def _outermost(places: set[Keys]) -> set[Keys]:
    """The root counts only if it is all there is, since it may have a title or a message too."""
    inner = places - {()} or places
    return {keys for keys in inner if not any(keys[:i] in inner for i in range(len(keys)))}


def _find_records(file: TableFile, columns: Sequence[str]) -> set[Keys]:
    paths = {tuple(part) for c in map(fold_name, columns) for part in ([c], c.split("."))}
    ends, places = {path[-1] for path in paths}, set()
    for keys, name in _walk(file, set()):
        if fold_name(name) in ends:
            whole = (*(key and fold_name(key) for key in keys), fold_name(name))
            places |= {keys[: len(whole) - len(p)] for p in paths if whole[-len(p) :] == p}
    return _outermost(places)


def _with_replies(record: dict[str, Any], columns: Sequence[str]) -> Iterator[dict[str, Any]]:
    replies = {
        name: found
        for name, value in record.items()
        if fold_name(name) in _REPLIES and (found := list(_search(value, columns)))
    }
    yield {name: value for name, value in record.items() if name not in replies}
    for found in replies.values():
        yield from found


def _search(value: Any, columns: Sequence[str]) -> Iterator[dict[str, Any]]:
    if any(find_values(value, column) for column in columns):
        yield from _with_replies(value, columns)
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _search(item, columns)


def read_rows(file: TableFile, columns: Sequence[str]) -> Iterator[Row]:
    if not (places := _find_records(file, columns)) and (names := _sample_names(file)):
        raise TableError(f"{file}: no record has {list(columns)}, among {list(names)!r:.1000}.")
    number = 0
    for _, pairs in _walk(file, places):
        if isinstance(pairs, list):
            try:
                record, problem = make_object(pairs, columns), None
            except TableError as error:
                record, problem = make_object(pairs, ()), str(error)
            for cells in _with_replies(record, columns):
                number += 1
                yield Row(f"{file}, record {number}", cells, problem)


def _sample_names(file: TableFile) -> dict[str, set[Keys]]:
    """Where each field occurs. One in an object of its own is named with that object's key."""
    names: dict[str, set[Keys]] = {}
    sample = dict.fromkeys(islice(_walk(file, set()), _SAMPLED_EVENTS))
    objects = {keys for keys, _ in sample}
    for keys, name in (pair for pair in sample if (*pair[0], pair[1]) not in objects):
        if None in keys and keys[-1] is not None:
            keys, name = keys[:-1], f"{keys[-1]}.{name}"
        names.setdefault(name, set()).add(keys)
    return names


def find_text_column(file: TableFile) -> str:
    names = _sample_names(file)
    usual = {name: at for name, at in names.items() if is_text_name(name.rpartition(".")[2])}
    # A record's own field comes before one of an object in it, such as a quoted message's.
    own = {name: at for name, at in usual.items() if "." not in name} or usual
    places = _outermost(set().union(*own.values()))
    found = [name for name, at in own.items() if at & places]
    return choose_text_column(file, found or list(names) or ["text"])
