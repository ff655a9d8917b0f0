"""A post's id, author, time and link, from the columns that a table has for them."""

from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime

from ...tables.rows import Row, find_values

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


def read_detail(row: Row, kind: str, named: Mapping[str, str]) -> str:
    """`named` gives the column for a kind of detail, in place of the usual ones."""
    for column in [named[kind]] if kind in named else _USUAL_COLUMNS[kind]:
        for value in find_values(row.cells, column):
            if value is not None and not isinstance(value, dict | list) and str(value).strip():
                return _as_time(str(value)) if kind == "time" else str(value)[:_MAX_LENGTH]
    return ""


def read_details(row: Row, named: Mapping[str, str]) -> dict[str, str]:
    return {kind: read_detail(row, kind, named) for kind in _USUAL_COLUMNS}
