"""What a reader sees of a post whose markup is known, less the parts that a policy skips."""

from collections.abc import Collection, Iterator
from enum import IntEnum
from html.parser import HTMLParser
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

import numpy as np
import pyromark
import regex

from ..arrays import Bools, Ints, cover_ranges, find_stretches
from . import syntax
from .view import View

MARKUPS = ("markdown", "html")
PARSED_PARTS = ("quotes", "code")
PARTS = (*PARSED_PARTS, "links", "mentions")

_INLINE, _BLOCK = map(regex.compile, (syntax.INLINE_TAGS, syntax.BLOCK_TAGS))
_PART_OF_TAG = {"blockquote": "quotes", "q": "quotes", "code": "code", "pre": "code"}
_PART_OF_BLOCK = {"BlockQuote": "quotes", "CodeBlock": "code"}
_PATTERNS = {
    "links": syntax.LINK,
    "mentions": regex.compile(r"(?<![\w@])(?:@|/?u/)\w++(?:[-@]\w++)*+"),
}
_STARS_IN_A_WORD = regex.compile(r"(?<=\p{L})\*++(?=\p{L})")


class _Kind(IntEnum):
    TEXT = 0
    # Syntax within a line, such as <b>. Its neighbours may be one word.
    SEAM = 1
    BREAK = 2


class Reading(NamedTuple):
    """`maskable` is true of the original characters that can be hidden without breaking syntax."""

    view: View
    maskable: Bools

    def to_original(self, marked: Bools) -> Bools:
        """The maskable characters that these characters of the view stand for."""
        ranges = np.stack([self.view.starts[marked], self.view.ends[marked]], axis=1)
        return cover_ranges(ranges, len(self.maskable)) & self.maskable


class _Tags(HTMLParser):
    """Only known tags are syntax: a forum may well show <anything else> as it was typed."""

    def __init__(self, text: str, skip: Collection[str]) -> None:
        super().__init__()
        self._lines = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
        self._depths = {tag: 0 for tag, part in _PART_OF_TAG.items() if part in skip}
        self.starts: list[tuple[int, _Kind]] = []
        # What is never closed stays text. close() would take quadratic time over it.
        self.feed(f"{text}\n")
        self._begin(_Kind.TEXT)
        self.starts.append((len(text), _Kind.TEXT))

    def _begin(self, kind: _Kind) -> None:
        line, column = self.getpos()
        is_skipped = any(self._depths.values())
        self.starts.append((self._lines[line - 1] + column, _Kind.BREAK if is_skipped else kind))

    def _tag(self, tag: str, step: int) -> None:
        if tag in self._depths:
            self._depths[tag] = max(0, self._depths[tag] + step)
        if tag in self._depths or _BLOCK.fullmatch(tag):
            self._begin(_Kind.BREAK)
        else:
            self._begin(_Kind.SEAM if _INLINE.fullmatch(tag) else _Kind.TEXT)

    def handle_starttag(self, tag: str, attrs: Any) -> None:
        self._tag(tag, 1)

    def handle_endtag(self, tag: str) -> None:
        self._tag(tag, -1)

    def handle_data(self, data: str) -> None:
        self._begin(_Kind.TEXT)

    handle_comment = handle_decl = handle_pi = unknown_decl = handle_data  # type: ignore[assignment]

    def parse_marked_section(self, i: int, report: Any = 1) -> int:
        """The inherited method raises on an unknown keyword. Browsers see a comment."""
        return self.parse_bogus_comment(i)


def _classify_html(text: str, skip: Collection[str]) -> Ints:
    kinds = np.zeros(len(text), np.int8)
    for (start, kind), (end, _) in pairwise(_Tags(text, skip).starts):
        kinds[start:end] = kind
    return kinds


def _markdown_events(text: str) -> Iterator[tuple[str, int, int]]:
    """The kind and the character range of each leaf, and of each element at its start."""
    is_first_byte = (np.frombuffer(text.encode(), np.uint8) & 0xC0) != 0x80
    offsets = [0, *is_first_byte.cumsum().tolist()]
    events: Any = pyromark.events_with_range(text, options=pyromark.Options.ENABLE_STRIKETHROUGH)
    for event, extent in events:
        element = event.get("Start", event) if isinstance(event, dict) else event
        name = element if isinstance(element, str) else next(iter(element))
        yield name, offsets[extent["start"]], offsets[extent["end"]]


def _classify_markdown(text: str, skip: Collection[str]) -> Ints:
    kinds = np.array([_Kind.BREAK if c in "\r\n" else _Kind.SEAM for c in text], np.int8)
    # The post with nothing in it but its HTML, which is parsed as one.
    html = ["x"] * len(text)
    skipped_until = 0
    for name, start, end in _markdown_events(text):
        if start < skipped_until:
            continue
        if _PART_OF_BLOCK.get(name, name.lower()) in skip:
            kinds[start:end], skipped_until = _Kind.BREAK, end
        elif name == "Image":
            kinds[[start, end - 1]] = _Kind.BREAK
        elif name == "Code":
            ticks = end - start - len(text[start:end].lstrip("`"))
            kinds[start + ticks : end - ticks] = _Kind.TEXT
        elif name in ("Text", "SoftBreak", "Html", "InlineHtml"):
            kinds[start:end] = _Kind.TEXT
            if "Html" in name:
                html[start:end] = text[start:end]
    # To the parser, "f**k this sh**t" has a bold phrase in it.
    for stars in _STARS_IN_A_WORD.finditer(text):
        if kinds[stars.start() - 1] == kinds[stars.end()] == _Kind.TEXT:
            kinds[slice(*stars.span())] = _Kind.TEXT
    return np.maximum(kinds, _classify_html("".join(html), skip))


def read_markup(text: str, markup: str | None, skip: Collection[str]) -> Reading:
    view, maskable = View.of(text), np.ones(len(text), bool)
    if markup:
        kinds = (_classify_html if markup == "html" else _classify_markdown)(text, skip)
        maskable = kinds == _Kind.TEXT
        view = view.edit(
            (start, end, "\n" * int(kinds[start:end].max() == _Kind.BREAK))
            for start, end in find_stretches(~maskable).tolist()
        )
        view = view.edit(syntax.decode_entities(view.text))
        # An address that is written out is its own link's target.
        for url in syntax.URL.finditer(view.text):
            maskable[view.starts[url.start()] : view.ends[url.end() - 1]] = False
    for pattern in (pattern for part, pattern in _PATTERNS.items() if part in skip):
        found = [match.span() for match in pattern.finditer(view.text)]
        for start, end in found:
            maskable[view.starts[start] : view.ends[end - 1]] = False
        view = view.edit((start, end, "\n") for start, end in found)
    return Reading(view, maskable)
