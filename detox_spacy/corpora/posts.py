"""Posts with gold spans, read from a table."""

import json
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from spacy.tokens import Doc

from ..labels import TOXIC, fold_type, type_to_label
from ..spans.gold import set_marks
from ..spans.offsets import set_gold
from ..tables.reading import read_table
from ..tables.rows import Row, TableError, parse_rows
from ..text.tokenizers import find_linear_tokens
from .docs import read_post_text

_MAX_TYPES = 50
_SPANS_FORMS = '[4, 5, 6], [[4, 7]] or [{"start": 4, "end": 7}]'


class Post(NamedTuple):
    """`typed` has the spans that name a type, and `types` all that the table names."""

    text: str
    ranges: list[tuple[int, int]]
    typed: Sequence[tuple[int, int, str]] = ()
    types: Sequence[str] = ()

    def annotate(self, doc: Doc) -> None:
        set_gold(doc, self.ranges)
        if self.typed:
            marks = {kind: np.full(len(self.text), np.nan) for kind in self.types}
            for start, end, label in self.typed:
                for kind, row in marks.items():
                    row[start:end] = np.fmax(row[start:end], kind == label)
            set_marks(doc, {type_to_label(kind): row for kind, row in marks.items()})


def merge_ranges(ranges: Iterable[tuple[int, int]]) -> list[tuple[int, int]]:
    """Sort ranges, and join those that touch or overlap."""
    merged: list[tuple[int, int]] = []
    for start, end in sorted(ranges):
        if merged and start <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(merged[-1][1], end))
        else:
            merged.append((start, end))
    return merged


def read_posts(
    path: Path, *, text_column: str = "text", spans_column: str = "spans", encoding: str = "utf-8"
) -> list[Post]:
    """Read every post, or raise a TableError that lists the bad rows."""
    rows = read_table(path, [text_column, spans_column], encoding=encoding)
    posts = parse_rows(path, rows, lambda row: _to_post(row, text_column, spans_column))
    typed = [(post.text[start:end], kind) for post in posts for start, end, kind in post.typed]
    # Some tools put a span's own words where others put its type.
    if all(fold_type(words) == kind for words, kind in typed):
        return [post._replace(typed=()) for post in posts]
    types = sorted({kind for _, kind in typed})
    if len(types) > _MAX_TYPES:
        raise TableError(
            f"{path}: the spans have {len(types):,} types, such as {types[:5]}; the limit is "
            f"{_MAX_TYPES}. Merge the rare ones."
        )
    return [post._replace(types=types) if post.typed else post for post in posts]


def _to_post(row: Row, text_column: str, spans_column: str) -> Post:
    text = read_post_text(row, text_column)
    spans = list(_parse_spans(row, spans_column))
    ranges = merge_ranges(span[:2] for span in spans)
    # CRLF inside a cell was either in the post, and counted by its offsets, or added on saving.
    verbatim = row.verbatim(text_column)
    if verbatim != text and _word_edges(verbatim, ranges) > _word_edges(text, ranges):
        text = verbatim
    if ranges and ranges[-1][1] > len(text):
        raise row.error(f"a span ends at {ranges[-1][1]}, but the post has {len(text)} characters.")
    # "Toxic" is what every span is.
    return Post(text, ranges, tuple(span for span in spans if span[2] not in ("", TOXIC)))


def _word_edges(text: str, ranges: list[tuple[int, int]]) -> int:
    """How many of the ranges' starts and ends are those of a token."""
    starts, ends = map(set, zip(*find_linear_tokens(text), strict=True))
    return sum((start in starts) + (end in ends) for start, end in ranges)


def _parse_spans(row: Row, column: str) -> Iterator[tuple[int, int, str]]:
    cell = items = row.verbatim(column)
    if isinstance(cell, str):
        try:
            # Python writes pairs in round brackets and keys in single quotes.
            items = json.loads(cell.strip().translate(str.maketrans("()'", '[]"')) or "[]")
        except (ValueError, RecursionError):
            items = cell
    if not isinstance(items, list | None):
        raise row.error(f"'{column}' must be a list like {_SPANS_FORMS}, not {cell!r:.60}.")
    for item in items or []:
        pair = _as_pair(item)
        if pair is None:
            raise row.error(f"{item!r:.60} in '{column}' is not a span. Write {_SPANS_FORMS}.")
        yield *pair, _read_type(item)


def _as_pair(item: Any) -> tuple[int, int] | None:
    match item:
        case bool():
            return None
        case int(start):
            end = start + 1
        case [int(start), int(end), *_] | {"start": int(start), "end": int(end)}:
            pass
        case _:
            return None
    return (start, end) if 0 <= start < end else None


def _read_type(item: Any) -> str:
    match item:
        case [_, _, kind, *_] | {"label": kind} | {"labels": [kind, *_]} | {"type": kind}:
            return fold_type(kind) if isinstance(kind, str) else ""
    return ""
