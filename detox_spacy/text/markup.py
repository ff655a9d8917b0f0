"""What a reader sees of a post whose markup is known, less the parts that a policy skips."""

from collections.abc import Collection, Iterable, Iterator
from enum import IntEnum
from html.parser import HTMLParser
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

import numpy as np
import pyromark
import regex

from ..arrays import Bools, Ints, as_ranges, cover_ranges, find_stretches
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
_FLAGS = (
    "allowfullscreen|async|autoplay|controls|defer|disabled|download|hidden|itemscope|loop|muted"
    "|nowrap|open|reversed"
)
# In "a<b and b>a", the parser sees a tag whose attributes have no values.
_WELL_FORMED = regex.compile(
    rf"""</?\w++(?:[\s/]*+(?:[\w:-]++\s*+=\s*+(?:"[^"]*+"|'[^']*+'|[^\s"'>]++)"""
    rf"|(?:{_FLAGS}|data-[\w-]++)\b))*+[\s/]*+>",
    regex.IGNORECASE,
)
_LINE = regex.compile(r"[^\r\n]++")
# A face such as >:( or >_< quotes nobody.
_QUOTE_MARK = regex.compile(r"[ \t]*+>(?![:;=<]|[._]+[<>])")
_VISIBLE = regex.compile(r"\S")
_FENCE = regex.compile(r"`{3,}+|~{3,}+")
_ADDRESS = regex.compile(
    r"(?<=\][(:]\s{0,8}<?)(?:[a-z][\w+.-]*+://|mailto:|www\.|\.{0,2}/|#"
    r"|[\w/-]++\.(?:[\w-]++\.)*+(?:com|org|net|io|gif|html?|jpe?g|md|png|svg|webp)\b)"
    r"(?:[^\s<>()]++|\([^\s()]*+\))*+|(?<=\])\[[^\[\]]*+\]",
    regex.IGNORECASE,
)
_WORDS = regex.compile(r"""[\p{L}\p{N}\p{So}$@](?:[^\[\]()<>"\r\n]*[\p{L}\p{N}\p{So}$])?""")
_STARS_IN_A_WORD = regex.compile(r"(?<=\p{L})\*++(?=\p{L})")


class _Kind(IntEnum):
    TEXT = 0
    # Syntax within a line, such as <b>. Its neighbours may be one word.
    SEAM = 1
    BREAK = 2


class Rendering(NamedTuple):
    """`maskable` is true of the original characters that can be hidden without breaking syntax."""

    view: View
    maskable: Bools

    def to_original(self, marked: Bools) -> Bools:
        """The maskable characters that these characters of the view stand for."""
        ranges = np.stack([self.view.starts[marked], self.view.ends[marked]], axis=1)
        return cover_ranges(ranges, len(self.maskable)) & self.maskable


class _Tags(HTMLParser):
    """Only known, well-formed tags are syntax: a forum may well show anything else as typed."""

    def __init__(self, text: str, skip: Collection[str]) -> None:
        super().__init__()
        self._text = text
        self._lines = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
        self._open: dict[str, list[int]] = {t: [] for t, p in _PART_OF_TAG.items() if p in skip}
        self.starts: list[tuple[int, _Kind]] = []
        # Only an element that is closed is skipped.
        self.skipped: list[tuple[int, int]] = []
        self.phrases: list[tuple[int, int]] = []
        # What is never closed stays text. close() would take quadratic time over it.
        self.feed(f"{text}\n")
        self.handle_data("")
        self.starts.append((len(text), _Kind.TEXT))

    def _position(self) -> int:
        line, column = self.getpos()
        return self._lines[line - 1] + column

    def _tag(self, tag: str, *, is_end: bool) -> None:
        start, is_block = self._position(), bool(_BLOCK.fullmatch(tag))
        found = (is_block or _INLINE.fullmatch(tag)) and _WELL_FORMED.match(self._text, start)
        if not found:
            self.handle_data("")
            return
        self.starts.append((start, _Kind.BREAK if is_block else _Kind.SEAM))
        self.phrases += syntax.find_phrases(self._text, start, found.end())
        if (opened := self._open.get(tag)) is not None:
            if not is_end:
                opened.append(start)
            elif opened:
                self.skipped.append((opened.pop(), found.end()))

    def handle_starttag(self, tag: str, attrs: Any) -> None:
        self._tag(tag, is_end=False)

    def handle_endtag(self, tag: str) -> None:
        self._tag(tag, is_end=True)

    def handle_startendtag(self, tag: str, attrs: Any) -> None:
        self._tag(tag, is_end=False)

    def handle_data(self, data: str) -> None:
        self.starts.append((self._position(), _Kind.TEXT))

    handle_comment = handle_decl = handle_pi = unknown_decl = handle_data  # type: ignore[assignment]

    def parse_marked_section(self, i: int, report: Any = 1) -> int:
        """The inherited method raises on an unknown keyword. Browsers see a comment."""
        return self.parse_bogus_comment(i)


def _show(text: str, kinds: Ints, asides: Iterable[tuple[int, int]]) -> None:
    """Read these parts of the syntax, each on a line of its own."""
    if not (asides := [(start, end) for start, end in asides if start < end]):
        return
    hidden = find_stretches(kinds != _Kind.TEXT)
    # One word that stands inside another, as in id[i](x)ot, would only break that one up.
    in_word = [
        text[start - 1 : start].isalpha() and text[end : end + 1].isalpha()
        for start, end in hidden.tolist()
    ]
    for start, end in asides:
        stretch = hidden[:, 1].searchsorted(start, side="right")
        if stretch < len(hidden) and (" " in text[start:end] or not in_word[stretch]):
            for edge in (start - 1, end):
                if 0 <= edge < len(text) and kinds[edge] == _Kind.SEAM:
                    kinds[edge] = _Kind.BREAK
            kinds[start:end] = _Kind.TEXT


def _classify_html(text: str, skip: Collection[str]) -> Ints:
    kinds, tags = np.zeros(len(text), np.int8), _Tags(text, skip)
    for (start, kind), (end, _) in pairwise(tags.starts):
        kinds[start:end] = kind
    _show(text, kinds, tags.phrases)
    kinds[cover_ranges(as_ranges(tags.skipped), len(text))] = _Kind.BREAK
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


def _find_skipped(text: str, name: str, start: int, end: int) -> list[tuple[int, int]]:
    """What is marked as a quote or as code. CommonMark takes in more than chat apps do."""
    if name == "BlockQuote":
        lines = _LINE.finditer(text, start, end)
        return [line.span() for line in lines if _QUOTE_MARK.match(line[0])]
    if name == "Code":
        return [(start, end)]
    if text[max(0, start - 4) : start].endswith(("    ", "\t")) or not (
        fence := _FENCE.match(text, start)
    ):
        # An indented block, unless the post merely starts with spaces.
        return [(start, end)] if _VISIBLE.search(text, 0, start) else []
    closing = text.find(fence[0], fence.end(), end)
    return [(start, closing + len(fence[0]))] if closing >= 0 else []


def _find_asides(text: str, hidden: Bools, *, has_links: bool) -> Iterator[tuple[int, int]]:
    """The words that the parser takes for syntax: a definition, a title, or a fence's language."""
    is_aside = hidden.copy()
    for address in _ADDRESS.finditer(text) if has_links else ():
        is_aside[slice(*address.span())] = False
    for start, end in find_stretches(is_aside).tolist():
        for words in _WORDS.finditer(text, start, end):
            if not words[0].isdigit():
                yield words.span()


def _classify_markdown(text: str, skip: Collection[str]) -> Ints:
    kinds = np.array([_Kind.BREAK if c in "\r\n" else _Kind.SEAM for c in text], np.int8)
    # The post with nothing in it but its HTML, which is parsed as one.
    html = ["x"] * len(text)
    skipped, quoted_until, has_links = np.zeros(len(text), bool), 0, False
    for name, start, end in _markdown_events(text):
        is_nested = name == "BlockQuote" and start < quoted_until
        if _PART_OF_BLOCK.get(name, name.lower()) in skip and not is_nested:
            quoted_until = end if name == "BlockQuote" else quoted_until
            for part in _find_skipped(text, name, start, end):
                skipped[slice(*part)] = True
        has_links |= name in ("Link", "Image")
        if name == "Image":
            kinds[[start, end - 1]] = _Kind.BREAK
        elif name == "Code":
            ticks = end - start - len(text[start:end].lstrip("`"))
            kinds[start + ticks : end - ticks] = _Kind.TEXT
        elif name in ("Text", "SoftBreak", "Html", "InlineHtml"):
            kinds[start:end] = _Kind.TEXT
            if "Html" in name and not skipped[start]:
                html[start:end] = text[start:end]
    _show(text, kinds, _find_asides(text, (kinds != _Kind.TEXT) & ~skipped, has_links=has_links))
    kinds[skipped] = _Kind.BREAK
    # To the parser, "f**k this sh**t" has a bold phrase in it.
    for stars in _STARS_IN_A_WORD.finditer(text):
        if kinds[stars.start() - 1] == kinds[stars.end()] == _Kind.TEXT:
            kinds[slice(*stars.span())] = _Kind.TEXT
    return np.maximum(kinds, _classify_html("".join(html), skip))


def read_markup(text: str, markup: str | None, skip: Collection[str]) -> Rendering:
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
    return Rendering(view, maskable)
