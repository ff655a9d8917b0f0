"""Finds the records in JSON values.

An object is a record if a platform's description says so, or if it has a text column. The records
inside it follow it. Prose that ends up in no post is noted with its path.
"""

import re
from collections import Counter, deque
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from . import exports
from .files import MAX_RECORD_LENGTH
from .headers import is_text_name
from .json_values import Long, Repeated, make_object
from .platforms import Platform
from .prose import Unread
from .rows import Request, Row, TableError, find_values, fold_name

_POST_LISTS = {"replies", "comments", "children", "answers", "messages", "posts", "tweets"}
_PAGE_KEYS = {"data", "items", "results"}
_STATUSES = ("ok", "success")
_ID_KEY = re.compile(r"[\W\d]+|.*\d{4}.*")
_ID_VALUE = re.compile(r"[^\s\d/]*+[\d/]\S*+")
# How many of a long object's members, or of a list's objects without text, are held at once.
_MAX_HELD = 1000

Cells = dict[str, Any]


@dataclass
class Record:
    """With no `text_columns`, its platform says where its text is."""

    cells: Cells
    text_columns: Sequence[str]
    origin: exports.Origin | None = None
    problem: str | None = None

    def to_row(self, place: str, raw: str | None = None) -> Row:
        cells, columns, raw = self.cells, self.text_columns, raw if self.problem else None
        return Row(place, cells, self.problem, raw=raw, text_columns=columns, origin=self.origin)

    @cached_property
    def post(self) -> str:
        try:
            return self.to_row("").read_post()
        except TableError:
            return ""


@lru_cache(maxsize=1024)
def _extend(path: str, key: str) -> str:
    """Keys that are ids or dates share one path."""
    name = "*" if _ID_KEY.fullmatch(key[:100]) else key
    return f"{path}.{name}".removeprefix(".").removeprefix("[].")


class _Scope(NamedTuple):
    """What surrounds a value."""

    path: str = ""
    key: str = ""
    # The record that it is in.
    parent: Record | None = None
    # The known wrappers that it is in, and the platform whose records they say are right here.
    wrappers: tuple[Cells, ...] = ()
    platform: Platform | None = None

    def under(self, key: str, platform: Platform | None = None) -> "_Scope":
        return _Scope(_extend(self.path, key), key, self.parent, self.wrappers, platform)

    @property
    def is_described(self) -> bool:
        """Whether a platform's description has said what counts as a post here."""
        return bool(self.wrappers or (self.parent and self.parent.origin))


_ROOT = _Scope()


def _is_text(value: Any) -> bool:
    """A string, or a list of parts of which some are styled."""
    if not isinstance(value, list):
        return isinstance(value, str)
    styled = [part for part in value if not isinstance(part, str)]
    return bool(styled) and all(
        isinstance(part, dict) and part.keys() >= {"type", "text"} and "id" not in part
        for part in styled
    )


def _guess_columns(cells: Cells) -> list[str]:
    names = [name for name in filter(is_text_name, cells) if _is_text(cells[name])]
    return [] if names == ["message"] and _is_status(cells) else names


def _is_status(cells: Cells) -> bool:
    """Whether its `message` is an API's word on the request."""
    return str(cells["message"]).lower() in _STATUSES and not _PAGE_KEYS.isdisjoint(cells)


def _guess_wrapped_columns(cells: Cells) -> list[str]:
    """Of an object that has its text in one inner object, and the rest of its fields beside it."""
    found = []
    for name, inner in cells.items():
        if isinstance(inner, dict) and fold_name(name) not in _POST_LISTS:
            if exports.recognise_record(inner) or exports.recognise_wrapper(inner):
                return []
            if columns := _guess_columns(inner) or _guess_wrapped_columns(inner):
                found.append([f"{name}.{column}" for column in columns])
    return found[0] if len(found) == 1 else []


def _is_empty_page(cells: Cells) -> bool:
    return any(cells.get(key) == [] for key in _POST_LISTS | _PAGE_KEYS) and "id" not in cells


def _find_problem(cells: Repeated, columns: Sequence[str]) -> str | None:
    for name, count in Counter(cells.names).items():
        if count > 1 and (is_text_name(name) or fold_name(name) in map(fold_name, columns)):
            return f"it has more than one column '{name}'."
    return None


class Finder:
    """For one file. It remembers what it has passed over, in case the file has no record."""

    def __init__(self, request: Request) -> None:
        self._named, self._others, unread = request
        self._notes_prose, self._unread = unread is not None, Unread() if unread is None else unread
        # Those of the last record, for an object beside it that has none.
        self._columns = self._named or ["text"]
        self._textless_fields: dict[str, None] = {}
        self._may_be_empty = self._has_string = False

    def candidates(self) -> list[str]:
        """Where the posts may be, if none was found. An export that is empty has no such place."""
        if self._may_be_empty and not self._textless_fields:
            return []
        return [*dict.fromkeys([*self._textless_fields, *self._unread])]

    def find_in_document(self, value: Any) -> Iterator[Record]:
        yield from self._visit(value, _ROOT)
        if isinstance(value, dict) and self._has_string and not self._may_be_empty:
            self._textless_fields |= dict.fromkeys(value)

    def find_in_line(self, value: Any) -> Iterator[Record]:
        return self._visit_items([value], _ROOT, are_records=True)

    def _visit(self, value: Any, scope: _Scope) -> Iterator[Record]:
        if isinstance(value, dict):
            yield from self._visit_object(value, scope, is_item=False)
        elif isinstance(value, Long) and not value.is_array:
            yield from self._visit_long_object(value, scope)
        elif isinstance(value, list | Long):
            self._may_be_empty |= value == []
            items = value if isinstance(value, list) else value.items()
            yield from self._visit_items(items, scope._replace(path=f"{scope.path}[]"))
        elif isinstance(value, str) and not scope.is_described:
            self._has_string = True
            if value.lower() not in _STATUSES:
                self._unread.add_prose(scope.path, scope.key, value)

    def _visit_items(
        self, items: Iterable[Any], scope: _Scope, *, are_records: bool = False
    ) -> Iterator[Record]:
        """Among records, an object without text gives a row too, so that it is not lost."""
        textless: deque[Cells] = deque(maxlen=_MAX_HELD)
        for item in items:
            if isinstance(item, str) and self._is_listed_post(item, scope):
                yield Record({"text": item}, ["text"])
                continue
            is_object = isinstance(item, dict)
            records = (
                self._visit_object(item, scope, is_item=True)
                if is_object
                else self._visit(item, scope)
            )
            if first := next(records, None):
                if is_object and first.text_columns and first.cells.keys() <= item.keys():
                    are_records, self._columns = True, first.text_columns
            elif is_object and self._may_be_record(item, scope):
                textless.append(item)
                if len(self._textless_fields) < _MAX_HELD:
                    self._textless_fields |= dict.fromkeys(item)
            while are_records and textless:
                cells = textless.popleft()
                # Its text may be null or a number.
                usual = [] if self._named else [*filter(is_text_name, cells)]
                yield Record(cells, usual[:1] or self._columns)
            if first:
                yield first
                yield from records

    def _is_listed_post(self, text: str, scope: _Scope) -> bool:
        if self._named or self._others or scope.is_described:
            return False
        key = fold_name(scope.key)
        is_post_list = key in _POST_LISTS or is_text_name(key)
        return scope.path == "[]" or (is_post_list and not _ID_VALUE.fullmatch(text))

    def _may_be_record(self, cells: Cells, scope: _Scope) -> bool:
        is_inside = scope.parent or scope.wrappers
        return not (is_inside or _is_empty_page(cells) or exports.recognise_wrapper(cells))

    def _recognise(self, cells: Cells, scope: _Scope, *, is_item: bool = False) -> Record | None:
        has_named = self._named and any(find_values(cells, column) for column in self._named)
        if platform := scope.platform or exports.recognise_record(cells):
            origin = exports.Origin(platform, scope.wrappers)
            # To name the usual column is not to ask for a forward or a poll to go unread.
            if not self._named or exports.is_main_text(platform, self._named):
                return Record(cells, (), origin)
            # A reply may have its text at another path than the thread around it.
            if has_named or scope.parent:
                return Record(cells, self._named if has_named else (), origin)
        if self._named:
            return Record(cells, self._named) if has_named else None
        if columns := _guess_columns(cells):
            return Record(cells, columns)
        if is_item and not exports.recognise_wrapper(cells):
            deleted = [name for name in cells if cells[name] is None and is_text_name(name)]
            columns = _guess_wrapped_columns(cells) or (deleted if "id" in cells else [])
            return Record(cells, columns) if columns else None
        return None

    def _is_part(self, record: Record, scope: _Scope) -> bool:
        """Whether it is only a part of the record around it, such as a hashtag or a span."""
        if scope.parent is None:
            return False
        if not all(find_values(record.cells, column) for column in self._others):
            return True
        if record.origin or "id" in record.cells or fold_name(scope.key) in _POST_LISTS:
            return False
        return exports.repeats(record.post, scope.parent.post)

    def _enter(self, cells: Cells, scope: _Scope) -> Callable[[str], _Scope]:
        """For an object that is no record, the scope under each of its keys."""
        if (wrapper := exports.recognise_wrapper(cells)) is None:
            return scope.under
        # A known export may have no posts.
        self._may_be_empty = True
        inside, (platform, holder) = scope._replace(wrappers=(cells, *scope.wrappers)), wrapper
        return lambda key: inside.under(key, platform if holder and key == holder else None)

    def _visit_object(self, cells: Cells, scope: _Scope, *, is_item: bool) -> Iterator[Record]:
        if (record := self._recognise(cells, scope, is_item=is_item)) is None:
            under = self._enter(cells, scope)
            # A thread's first post comes before its replies, in any order of keys.
            for key, value in sorted(cells.items(), key=lambda pair: pair[0] == "replies"):
                if isinstance(value, dict | list | str):
                    yield from self._visit(value, under(key))
            return
        inner: list[Record] = []
        read = exports.described_fields(record.origin.platform) if record.origin else frozenset()
        read = read.union(map(fold_name, record.text_columns)) if record.text_columns else read
        inside = _Scope(scope.path, scope.key, record, scope.wrappers)
        kept = self._take_records(cells, read, inside, inner)
        if not self._is_part(record, scope):
            record.cells = kept
            if isinstance(cells, Repeated):
                record.problem = _find_problem(cells, [*self._named, *self._others])
            yield record
        yield from inner

    def _take_records(
        self, cells: Cells, read: Collection[str], scope: _Scope, found: list[Record]
    ) -> Cells:
        """Adds the records in the fields that are not read. Returns the cells less the replies."""
        kept = dict(cells)
        kinds = (dict, list, str) if self._notes_prose and not scope.is_described else (dict, list)
        for key, value in cells.items():
            if not value or not isinstance(value, kinds) or (name := fold_name(key)) in read:
                continue
            if isinstance(value, str):
                self._unread.add_prose(_extend(scope.path, key), key, value)
                continue
            below = [path.removeprefix(f"{name}.") for path in read if path.startswith(f"{name}.")]
            if below and isinstance(value, dict):
                kept[key] = self._take_records(value, below, scope.under(key), found)
            elif records := list(self._visit(value, scope.under(key))):
                found += records
                if name in _POST_LISTS:
                    del kept[key]
        return kept

    def _visit_long_object(self, long: Long, scope: _Scope) -> Iterator[Record]:
        """Its long members are visited as they come, and the others together, as one object."""
        held: list[tuple[str, Any]] = []
        start = long.document.position
        for key, value in long.members():
            if isinstance(value, Long):
                cells = make_object([*held, (key, [] if value.is_array else {})])
                is_field = fold_name(key) not in _POST_LISTS | _PAGE_KEYS
                if is_field and self._recognise(cells, scope):
                    value = value.load()
                else:
                    yield from self._visit(value, self._enter(cells, scope)(key))
                    value, start = cells[key], long.document.position
            held.append((key, value))
            if len(held) == _MAX_HELD or long.document.position - start > MAX_RECORD_LENGTH:
                yield from self._visit(make_object(held), scope)
                held, start = [], long.document.position
        yield from self._visit(make_object(held), scope)
