"""A table's row, and what to do about bad ones."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar

from .exports import Origin
from .prose import Unread

_MAX_REPORTED_ROWS = 20

Parsed = TypeVar("Parsed")


class TableError(ValueError):
    """A file or a row that cannot be read. The message names the place and the cause."""


class Request(NamedTuple):
    """What to read of a table. Without `text_columns`, the reader finds the posts."""

    text_columns: Sequence[str]
    # Each row needs these too.
    others: Sequence[str]
    # If given, the reader adds the prose that it finds outside the posts.
    unread: Unread | None = None


@dataclass(slots=True)
class Row:
    """One record: its cells as written, or the problem that kept it from being read."""

    place: str
    cells: dict[str, Any] = field(default_factory=dict)
    problem: str | None = None
    # Saving a file with CRLF line ends may have changed the line breaks inside its cells too.
    crlf: bool = False
    # The lines of a row that has a problem, so that a caller need not lose them.
    raw: str | None = None
    # The place as a spreadsheet counts it, where a cell's line breaks make it differ.
    row_place: str | None = None
    # Where its post is: in these columns, or if there are none, where its platform has it.
    text_columns: Sequence[str] = ()
    origin: Origin | None = None
    _post: str | None = field(default=None, init=False, repr=False, compare=False)

    def error(self, cause: str) -> TableError:
        return TableError(f"{self.place}: {cause}")

    def verbatim(self, column: str) -> Any:
        """The cell under a column's name in any letter case, or at a path such as author.name."""
        if self.problem:
            raise self.error(self.problem)
        found = find_values(self.cells, column)
        if len(found) != 1:
            count = "more than one" if found else "no"
            raise self.error(f"it has {count} field '{column}' among {list(self.cells)}.")
        return found[0]

    def text(self, column: str) -> str:
        value = self.verbatim(column)
        if not isinstance(value, str):
            raise self.error(f"'{column}' must be text, not {value!r:.60}.")
        return value.replace("\r\n", "\n") if self.crlf else value

    def read_post(self) -> str:
        """The text columns that are not empty, with a blank line between them."""
        if self._post is None:
            self._post = self._find_post()
        return self._post

    def _find_post(self) -> str:
        if self.problem:
            raise self.error(self.problem)
        if self.origin and not self.text_columns:
            return self.origin.read_post(self.cells)
        if len(self.text_columns) == 1:
            return self._join_parts(self.text_columns[0])
        # Records of different kinds, such as posts and comments, may each have only some.
        present = [column for column in self.text_columns if find_values(self.cells, column)]
        parts = map(self._join_parts, present or self.text_columns[:1])
        return "\n\n".join(filter(None, parts))

    def _join_parts(self, column: str) -> str:
        if (cell := self.verbatim(column)) is None or isinstance(cell, str):
            return cell or ""
        # A post with links or styles may be a list of parts.
        parts = cell if isinstance(cell, list) else [None]
        texts: list[Any] = [part.get("text") if isinstance(part, dict) else part for part in parts]
        if not all(isinstance(text, str) for text in texts):
            raise self.error(f"the post must be text, not {type(cell).__name__}.")
        return "".join(texts)

    def is_blank(self, column: str) -> bool:
        value = self.verbatim(column)
        return value is None or not str(value).strip()

    def number(self, column: str) -> float:
        value = self.verbatim(column)
        try:
            # Spreadsheets in many countries write 0,7.
            number = float(str(value).replace(",", "."))
        except ValueError:
            number = math.nan
        if not math.isfinite(number):
            raise self.error(f"'{column}' must be a number, not {value!r:.60}.")
        return number

    def integer(self, column: str) -> int:
        value = self.verbatim(column)
        try:
            return int(str(value))
        except ValueError:
            raise self.error(f"'{column}' must be a whole number, not {value!r:.60}.") from None


def parse_rows(path: object, rows: Iterable[Row], parse: Callable[[Row], Parsed]) -> list[Parsed]:
    """Parse every row, or raise one TableError that lists the bad ones."""
    parsed = []
    problems = []
    for row in rows:
        try:
            parsed.append(parse(row))
        except TableError as error:
            problems.append(str(error))
            if len(problems) == _MAX_REPORTED_ROWS:
                problems.append("Later rows were not read.")
                break
    if problems:
        raise TableError("\n".join(problems))
    if not parsed:
        raise TableError(f"{path}: the table has no rows.")
    return parsed


def fold_name(name: str) -> str:
    return name.strip().casefold()


@lru_cache(maxsize=1024)
def _find_names(names: tuple[str, ...], column: str) -> list[str]:
    """Cached, since a table's rows repeat their names."""
    return [name for name in names if fold_name(name) == fold_name(column)]


def find_values(cells: Any, column: str) -> list[Any]:
    """A name with dots in it is a field's own, if there is such a field, and otherwise a path."""
    if not isinstance(cells, dict):
        return []
    if (names := _find_names(tuple(cells), column)) or "." not in column:
        return [cells[name] for name in names]
    first, _, rest = column.partition(".")
    return [value for inner in find_values(cells, first) for value in find_values(inner, rest)]


def distinct_names(names: Sequence[str], columns: Sequence[str], where: object) -> list[str]:
    """Tables may have blank and repeated headings, which must not overwrite each other."""
    folded = list(map(fold_name, names))
    for column in columns:
        if folded.count(fold_name(column)) > 1:
            raise TableError(f"{where} has more than one column '{column}'.")
    distinct: dict[str, None] = {}
    for number, name in enumerate(names, start=1):
        while name in distinct:
            name = f"{name} ({number})"
        distinct[name] = None
    return list(distinct)
