"""Applies the platforms' descriptions: recognises a record, and reads its text and details."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, lru_cache
from html import unescape
from typing import Any, NamedTuple

from .platforms import PLATFORMS, Platform

# Any platform's record may have these, and so may a file that only resembles one.
_COMMON_TEXT = (
    "subject",
    "title",
    "caption",
    "description",
    "text",
    "body",
    "content",
    "comment",
    "message",
)
# A part is looked for in this much of its post, so that a great many take linear time.
_SEARCHED_LENGTH = 20_000
_WORD = re.compile(r"[^\W_]+")
_BRACES = re.compile(r"\{(.*?)\}")


class _Shape:
    def __init__(self, description: str) -> None:
        terms = [term.partition("=") for term in description.split()]
        self.keys = frozenset(path.partition(".")[0] for path, _, _ in terms)
        self._inner = [path.split(".") for path, _, _ in terms if "." in path]
        self._values = {key: re.compile(pattern) for key, _, pattern in terms if pattern}

    def fits(self, cells: dict[str, Any]) -> bool:
        """For an object that is known to have the keys."""
        return all(isinstance(cells[a], dict) and b in cells[a] for a, b in self._inner) and all(
            isinstance(cells[key], str) and pattern.fullmatch(cells[key])
            for key, pattern in self._values.items()
        )


_RECORDS = [(_Shape(shape), platform) for platform in PLATFORMS for shape in platform.records]
_WRAPPERS = [(_Shape(shape), p, key) for p in PLATFORMS for shape, key in p.wrappers.items()]


@lru_cache(maxsize=256)
def _with_keys(keys: tuple[str, ...]) -> tuple[list[Any], list[Any]]:
    """The shapes of records and of wrappers that are left. A file's objects repeat their keys."""
    has_keys = set(keys).issuperset
    return [r for r in _RECORDS if has_keys(r[0].keys)], [
        w for w in _WRAPPERS if has_keys(w[0].keys)
    ]


def recognise_record(cells: dict[str, Any]) -> Platform | None:
    for shape, platform in _with_keys(tuple(cells))[0]:
        if shape.fits(cells):
            return platform
    return None


def recognise_wrapper(cells: dict[str, Any]) -> tuple[Platform, str] | None:
    """The platform, and the key that holds its records."""
    for shape, platform, key in _with_keys(tuple(cells))[1]:
        if shape.fits(cells):
            return platform, key
    return None


@cache
def _split(paths: str) -> list[list[str]]:
    return [path.split(".") for path in paths.split("|")]


_DESCRIBED = {
    p.name: frozenset([*p.skip, *(keys[0].lower() for paths in p.text for keys in _split(paths))])
    for p in PLATFORMS
}


def described_fields(platform: Platform) -> frozenset[str]:
    """The paths in a record that hold no other record, in lower case."""
    return _DESCRIBED[platform.name]


def is_main_text(platform: Platform, columns: Sequence[str]) -> bool:
    return len(columns) == 1 and columns[0].lower() in platform.text[0].lower().split("|")


def _follow(value: Any, keys: Sequence[str]) -> Iterator[Any]:
    if not keys:
        yield value
    elif isinstance(value, list):
        for item in value:
            yield from _follow(item, keys)
    elif isinstance(value, dict) and keys[0] == "**":
        for key, item in value.items():
            yield from _follow(item, keys[2:] if key == keys[1] else keys)
    elif isinstance(value, dict) and keys[0] in value:
        yield from _follow(value[keys[0]], keys[1:])


def _plain(value: Any) -> str:
    """Styled text is a list of parts, and each is a string or an object with a `text`."""
    if isinstance(value, list):
        return "".join(map(_plain, value))
    if not isinstance(value, dict):
        return value if isinstance(value, str) else ""
    if "text" in value or "type" in value:
        return _plain(value.get("text"))
    return "\n".join(map(_plain, value.values()))


def _read_texts(cells: dict[str, Any], paths: str) -> list[str]:
    for keys in _split(paths):
        if cells.get(keys[0]) and (texts := [*filter(None, map(_plain, _follow(cells, keys)))]):
            return texts
    return []


@lru_cache(maxsize=2)
def _as_shown(text: str) -> tuple[str, str]:
    """The text without entities, and its words with a space on each side."""
    shown = unescape(text[:_SEARCHED_LENGTH]).strip()
    return shown, f" {' '.join(_WORD.findall(shown))} "


def repeats(part: str, post: str) -> bool:
    """Whether the post has this part, as whole words: "class" does not repeat "ass"."""
    if len(part) > _SEARCHED_LENGTH:
        return part in post
    (shown, words), (all_shown, all_words) = _as_shown(part), _as_shown(post)
    return shown in all_shown and (words.isspace() or words in all_words)


class Origin(NamedTuple):
    """A record's platform, and the wrappers around it, the innermost first."""

    platform: Platform
    wrappers: Sequence[Mapping[str, Any]] = ()

    def read_post(self, cells: dict[str, Any]) -> str:
        """Every text of the record once, with a blank line between them."""
        described = described_fields(self.platform)
        texts = [text for paths in self.platform.text for text in _read_texts(cells, paths)]
        texts += [cells[k] for k in _COMMON_TEXT if k in cells and k not in described]
        parts, start = list[str](), ""
        for text in texts:
            if isinstance(text, str) and text and not (parts and repeats(text, start)):
                parts.append(text)
                start += f"\n{text}" if len(start) < _SEARCHED_LENGTH else ""
        return "\n\n".join(parts)

    def read_detail(self, cells: dict[str, Any], kind: str) -> str:
        """The id, author, time or link, or nothing."""
        described = getattr(self.platform, kind)
        if kind != "link":
            return _read_value([cells], described)
        values = {p: _read_value([cells, *self.wrappers], p) for p in _BRACES.findall(described)}
        if not all(values.values()):
            return ""
        # Some tools have already made a whole address of Reddit's.
        whole = (value for value in values.values() if value.startswith("https://"))
        return next(whole, _BRACES.sub(lambda path: values[path[1]], described))


def _read_value(objects: Sequence[Mapping[str, Any]], paths: str) -> str:
    for keys in _split(paths):
        for value in _follow(list(objects), keys):
            # The last of a tweet's edits is the tweet.
            value = value[-1] if isinstance(value, list) and value else value
            if isinstance(value, str | int | float) and str(value).strip():
                return f"{value:.0f}" if isinstance(value, float) else str(value)
    return ""
