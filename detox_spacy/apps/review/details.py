"""A post's id, author, time and link, where its platform or the usual columns have them."""

from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime
from functools import lru_cache

from ...tables.rows import Row, find_values, fold_name

# The likeliest first.
_USUAL_COLUMNS = {
    "id": ("id", "comment_id", "comment id", "message_id", "post_id", "client_msg_id"),
    "author": (
        *("author.name", "author.username", "user.name", "user_profile.real_name"),
        *("snippet.authorDisplayName", "author", "author_name", "username", "user", "from"),
    ),
    "time": (
        *("timestamp", "created_at", "created_utc", "created", "snippet.publishedAt"),
        *("date", "time", "ts"),
    ),
    "link": ("permalink", "url", "link"),
}
_MAX_LENGTH = 2000
# From 2001 to 2286, in seconds and in milliseconds.
_EPOCH_SCALES = {10: 1, 13: 1000}


def _as_time(text: str) -> str:
    whole = text.partition(".")[0]
    with suppress(KeyError, ValueError):
        moment = datetime.fromtimestamp(int(whole) / _EPOCH_SCALES[len(whole)], UTC)
        return f"{moment:%Y-%m-%d %H:%M:%S} UTC"
    return text


def _show(kind: str, text: str) -> str:
    return _as_time(text[:_MAX_LENGTH]) if kind == "time" else text[:_MAX_LENGTH]


@lru_cache(maxsize=256)
def _usual_columns(kind: str, names: tuple[str, ...], text_column: str) -> list[str]:
    """Those that a row with these names may have, also in an inner object that has its text."""
    inner, dot, _ = text_column.rpartition(".")
    usual = _USUAL_COLUMNS[kind]
    known = set(map(fold_name, names))
    columns = dict.fromkeys([*usual, *(inner + dot + column for column in usual)])
    return [c for c in columns if known & {fold_name(c), fold_name(c.partition(".")[0])}]


def read_detail(row: Row, kind: str, named: Mapping[str, str]) -> str:
    """`named` gives the column for a kind of detail, in place of the usual ones."""
    if kind in named:
        columns = [named[kind]]
    elif row.origin and (found := row.origin.read_detail(row.cells, kind)):
        return _show(kind, found)
    else:
        columns = _usual_columns(kind, tuple(row.cells), next(iter(row.text_columns), ""))
    for column in columns:
        for value in find_values(row.cells, column):
            if value is not None and not isinstance(value, dict | list) and str(value).strip():
                return _show(kind, str(value))
    return ""


def read_details(row: Row, named: Mapping[str, str]) -> dict[str, str]:
    return {kind: read_detail(row, kind, named) for kind in _USUAL_COLUMNS}
