"""Finds a sheet's header under any titles, and the column that holds the posts."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache, partial
from itertools import groupby
from typing import NamedTuple

import regex

from .rows import TableError, fold_name

HEADER_LINES = 50
# Compared without case, spaces or underscores.
_TEXT_NAME = regex.compile(
    "(?:comment|message|post|review|tweet)(?:text|body)?|body|content|fulltext|text"
)
# These count only where no column has one of those.
_RARER_TEXT_NAME = regex.compile(
    "contents|msg|textoriginal|kommentar|comentario|commentaire|texto|texte"
)
_LONE_HEADING = regex.compile(r"(?i)[a-z]+(?:_[a-z]+)+|comments|messages|posts|reviews|tweets")
_HEADING = regex.compile(r"\s*[\p{L}_#][\w#./()%-]*(?: [\p{L}_][\w/()%-]*)?\s*")


class Line(NamedTuple):
    """One way to split one of the first lines of a table into cells."""

    number: int
    cells: list[str]
    separator: str = ""

    @property
    def names(self) -> list[str]:
        return [cell.strip() for cell in self.cells if cell.strip()]

    @property
    def looks_like_headings(self) -> bool:
        return all(map(_HEADING.fullmatch, self.names))

    @property
    def is_prose(self) -> bool:
        return len(self.cells) > 1 and all(cell.startswith(" ") for cell in self.cells[1:])


def _last_key(name: str) -> str:
    """Of a path such as snippet.text, and not of a sentence."""
    return name if " " in name else name.rpartition(".")[2]


def _plain(name: str) -> str:
    return "".join(filter(str.isalnum, fold_name(name)))


@lru_cache(maxsize=4096)
def is_text_name(name: str) -> bool:
    return any(usual.fullmatch(_plain(name)) for usual in (_TEXT_NAME, _RARER_TEXT_NAME))


def _named_like(usual: regex.Pattern[str], names: Sequence[str]) -> list[str]:
    return [name for name in names if usual.fullmatch(_plain(_last_key(name)))]


def _is_in_a_table(line: Line, above: Sequence[Line]) -> bool:
    """Whether the lines above are a header and its rows, and not titles."""
    if line.looks_like_headings and (not above or above[-1].number < line.number - 1):
        return False
    wide = [other for other in above if len(other.names) >= len(line.names)]
    # A title with commas in it has a space after each.
    rows = [other for other in wide if other.is_prose <= line.is_prose]
    if line.looks_like_headings:
        return any(other.looks_like_headings for other in rows) or len(rows) > 2
    return any(other.looks_like_headings for other in wide) or bool(rows and len(line.names) > 1)


def find_header(lines: Iterable[Line], fits: Callable[[list[str]], object]) -> Line | None:
    """`lines` come in order, each one's likeliest reading first."""
    above: list[Line] = []
    for _, group in groupby((line for line in lines if line.names), lambda line: line.number):
        readings = list(group)
        found = next((line for line in readings if fits(line.names)), None)
        if found and not _is_in_a_table(found, above):
            return found
        above.append(readings[0])
    return None


def find_columns(lines: Sequence[Line], columns: Sequence[str]) -> Line | None:
    wanted = set(map(fold_name, columns))
    return find_header(lines, lambda names: wanted <= set(map(fold_name, names)))


def guess_text_column(table: object, lines: Sequence[Line]) -> str:
    for usual in (_TEXT_NAME, _RARER_TEXT_NAME):
        if header := find_header(lines, partial(_named_like, usual)):
            return choose_text_column(table, header.names)
    # Commas in a post can make it the widest line, and a header is near the top.
    near_top = [line.names for line in lines if line.names and line.number < 5] or [[]]
    names = next((names for names in near_top if len(names) > 1), near_top[0])
    if len(names) == 1 and not _LONE_HEADING.fullmatch(names[0]):
        raise TableError(
            f"{table}: is {names[0]!r:.60} a heading or a post? Name a heading with --text-column. "
            "If there is none, add a first line that says text, or pass --format txt."
        )
    return choose_text_column(table, names)


def choose_text_column(table: object, names: Sequence[str]) -> str:
    """The only column, or the only one with a usual name for a post's text."""
    found = _named_like(_TEXT_NAME, names) or _named_like(_RARER_TEXT_NAME, names) or names
    if len(found) != 1:
        raise no_text_column(table, names)
    return found[0]


def no_text_column(table: object, names: Iterable[str]) -> TableError:
    return TableError(
        f"{table}: which column has the posts? Name one of {list(names)!r:.1000} with "
        "--text-column."
    )


def no_header(table: object, columns: Sequence[str], lines: Sequence[Line]) -> TableError:
    first = next((line.names for line in lines if line.names), [])
    return TableError(
        f"{table}: no header in the first {HEADER_LINES} lines has the columns {list(columns)}. "
        f"The file starts with {first!r:.200}. Only titles may stand above a header."
    )
