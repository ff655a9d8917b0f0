"""Parses JSON in flat memory, with Python's own parser and as leniently as exports need.

It takes NaN, control characters in strings, and the \\x01 that Telegram Desktop wrote for years.
"""

import json
import re
from collections.abc import Iterator
from itertools import chain
from typing import IO, Any, NamedTuple

from .files import MAX_RECORD_LENGTH, TableFile
from .rows import TableError, distinct_names

MAX_DEPTH = 200
# An array or an object that is longer than this is not parsed whole, but part by part.
WINDOW = 1_000_000
_TOO_DEEP = f"it is nested more than {MAX_DEPTH} deep"
_SPACE = re.compile(r"[ \t\r\n]*")
# X's archive is a script that assigns the JSON to a name.
_PREAMBLE = re.compile(r"\ufeff?(?:\s*+(?:var )?[\w.]++ *+=)?")
_DOCUMENT_START = re.compile(r'\[ *+\n|\{ *+\n\s*+"|\[\{.*,\n|\[.*+\Z')
_LINES_START = re.compile(r"\{.*\} *\n\s*+\{ *+\S")
_BYTE_ESCAPE = re.compile(r"\\(?:(\\)|x(?=[0-9A-Fa-f]{2}))")


class Repeated(dict[str, Any]):
    """JSON allows a key twice. The later ones are renamed, and `names` has the keys as written."""

    names: tuple[str, ...]


def make_object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(cells := dict(pairs)) == len(pairs):
        return cells
    names, values = zip(*pairs, strict=True)
    repeated = Repeated(zip(distinct_names(names, (), ""), values, strict=True))
    repeated.names = names
    return repeated


_DECODER = json.JSONDecoder(object_pairs_hook=make_object, strict=False)


def _mend_escapes(text: str) -> str:
    return _BYTE_ESCAPE.sub(lambda escape: escape[0] if escape[1] else "\\u00", text)


def _decode(text: str, start: int, depth: int = 0) -> tuple[Any, int]:
    try:
        value, end = _DECODER.raw_decode(text, start)
    except RecursionError:
        raise RecursionError(_TOO_DEEP) from None
    # Counting brackets is quick, and clears nearly every value.
    if end - start <= MAX_DEPTH - depth or not isinstance(value, dict | list):
        return value, end
    if text.count("[", start, end) + text.count("{", start, end) > MAX_DEPTH - depth:
        level = [value]
        for _ in range(MAX_DEPTH - depth):
            inner = chain.from_iterable(v.values() if isinstance(v, dict) else v for v in level)
            if not (level := [v for v in inner if isinstance(v, dict | list)]):
                break
        else:
            raise RecursionError(_TOO_DEEP)
    return value, end


def parse_line(line: str) -> Any:
    """Raises ValueError with the cause."""
    text = (_mend_escapes(line) if "\\x" in line else line).rstrip()
    try:
        value, end = _decode(text, len(text) - len(text.lstrip()))
        if end < len(text):
            raise json.JSONDecodeError("Extra data", text, end)
    except json.JSONDecodeError as error:
        raise ValueError(f"it is not JSON ({_cause(error)} at column {error.colno}).") from None
    except RecursionError as error:
        raise ValueError(f"{error}.") from None
    return value


def _cause(error: json.JSONDecodeError) -> str:
    return error.msg.removesuffix(" at")


def has_value_a_line(file: TableFile, *, likely: bool) -> bool:
    """Whether the file is JSON Lines. Tools give both kinds of file both names."""
    with file.open_text(errors="replace") as stream:
        start = stream.read(WINDOW).lstrip("\ufeff \t\r\n")
    if likely:
        return not _DOCUMENT_START.match(start)
    return bool(_LINES_START.match(start))


class Long(NamedTuple):
    """An array or an object that the parser has reached, and that must be read before the next."""

    document: "Document"
    is_array: bool
    depth: int

    def items(self) -> Iterator[Any]:
        for _ in self.document.take_parts("]"):
            yield self.document.take_value(self.depth + 1)

    def members(self) -> Iterator[tuple[str, Any]]:
        for _ in self.document.take_parts("}"):
            key = self.document.take_key()
            yield key, self.document.take_value(self.depth + 1)

    def load(self) -> Any:
        return self.document.take_value(self.depth, whole=True)


class Document:
    """The values of a JSON file, which is read once, through a window."""

    def __init__(self, file: TableFile, stream: IO[str]) -> None:
        self._file, self._stream = file, stream
        self._text, self._at, self._has_ended = "", 0, False
        # Of the window's start: the characters and the lines before it, and its column.
        self._offset = self._lines = self._column = 0
        self._read_more()
        self._at = preamble.end() if (preamble := _PREAMBLE.match(self._text)) else 0

    @property
    def position(self) -> int:
        return self._offset + self._at

    def values(self) -> Iterator[Any]:
        """Pages of an API are often saved one after another."""
        while following := self._peek():
            if following == ";":
                self._at += 1
            else:
                yield self.take_value(0)

    def take_value(self, depth: int, *, whole: bool = False) -> Any:
        if depth >= MAX_DEPTH:
            raise self._error(_TOO_DEEP)
        first = self._peek()
        can_divide = first in ("[", "{") and not whole
        while True:
            try:
                value, end = _decode(self._text, self._at, depth)
            except json.JSONDecodeError as error:
                if self._mend(error):
                    continue
                self._check_cut(error)
                if can_divide and len(self._text) - self._at >= WINDOW:
                    return Long(self, first == "[", depth)
            except (RecursionError, ValueError) as error:
                raise self._error(str(error)) from None
            else:
                # A number at the window's edge may go on.
                if self._has_ended or end + 2 < len(self._text):
                    self._at = end
                    return value
            self._read_more()

    def take_key(self) -> str:
        if self._peek() != '"':
            raise self._error("Expecting a name in double quotes")
        key = self.take_value(0)
        self._take(":")
        return key

    def take_parts(self, closing: str) -> Iterator[None]:
        """Steps into an array or an object, and stops before each of its parts."""
        self._at += 1
        if self._peek() != closing:
            yield
            while self._peek() != closing:
                self._take(",")
                yield
        self._at += 1

    def _take(self, mark: str) -> None:
        if self._peek() != mark:
            raise self._error(f"Expecting '{mark}'")
        self._at += 1

    def _peek(self) -> str:
        """The next character that is not a space, or nothing at the end."""
        while True:
            self._at = space.end() if (space := _SPACE.match(self._text, self._at)) else self._at
            if self._at < len(self._text) or self._has_ended:
                return self._text[self._at : self._at + 1]
            self._read_more()

    def _mend(self, error: json.JSONDecodeError) -> bool:
        """Whether the error was an escape that the window no longer has."""
        if not self._text.startswith("\\x", error.pos):
            return False
        before = self._text
        self._text = before[: self._at] + _mend_escapes(before[self._at :])
        return len(self._text) > len(before)

    def _check_cut(self, error: json.JSONDecodeError) -> None:
        """Raise the error, unless it only means that the value goes on beyond the window."""
        is_cut = error.msg.startswith("Unterminated") or error.pos > len(self._text) - 20
        if self._has_ended or not is_cut:
            raise self._error(_cause(error), error.pos)
        if len(self._text) - self._at > MAX_RECORD_LENGTH:
            raise self._error(f"a record passes the limit of {MAX_RECORD_LENGTH:,} characters")

    def _locate(self, at: int) -> tuple[int, int]:
        """The line and the column, from 0."""
        last_break = self._text.rfind("\n", 0, at)
        column = at - last_break - 1 if last_break >= 0 else self._column + at
        return self._lines + self._text.count("\n", 0, at), column

    def _read_more(self) -> None:
        self._lines, self._column = self._locate(self._at)
        more = self._stream.read(max(WINDOW, len(self._text) - self._at))
        self._text, self._has_ended = self._text[self._at :] + more, not more
        self._offset, self._at = self.position, 0

    def _error(self, cause: str, at: int | None = None) -> TableError:
        line, column = self._locate(self._at if at is None else at)
        if self._has_ended and (self._at if at is None else at) >= len(self._text):
            cause = "it ends too soon"
        return TableError(
            f"{self._file}, line {line + 1}, column {column + 1}: "
            f"the file cannot be read as JSON ({cause})."
        )
