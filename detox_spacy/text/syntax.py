"""Reads through HTML, BBCode and Markdown without being told which a post is in, if any.

Only syntax is left out, so whatever a reader might see is still read.
"""

import html
import re
from itertools import islice

import regex
from anyascii import anyascii

from .lexicon import Lexicon
from .orthography import LETTERS
from .ranked_lexicon import RankedLexicon
from .view import Edits

INLINE_TAGS = (
    "a|abbr|b|bdi|bdo|big|cite|code|color|del|dfn|em|font|i|ins|kbd|mark|s|samp|size|small|span"
    "|spoiler|strike|strong|sub|sup|time|tt|u|url|var|wbr"
)
BLOCK_TAGS = (
    "article|aside|blockquote|body|br|button|caption|center|dd|details|div|dl|dt|figcaption|figure"
    "|footer|h[1-6]|header|hr|html|iframe|img|label|li|list|ol|p|pre|q|quote|script|section|source"
    "|style|summary|table|tbody|td|tfoot|th|thead|tr|ul|video"
)
URL = regex.compile(r"""\b(?:https?://|www\.)[^\s<>"]+""", regex.IGNORECASE)
LINK = regex.compile(
    rf"(?i:{URL.pattern})"
    r"|(?<![\w.+-])[\w.+-]++@[\w-]++(?:\.[\w-]++)++"
    r"|(?<![\w.-])(?P<name>(?:[\w-]++\.)+)(?:com|org|net|edu|gov|io|uk|ca)\b(?:/\S*)?"
)
# Every link has one of these, and most posts have none.
LINK_HINT = re.compile(r"[.:@](?:(?<=@)|//|com|org|net|edu|gov|io|uk|ca|(?<=[wW]{3}\.))")

_NAME = rf"(?:(?P<block>{BLOCK_TAGS})|{INLINE_TAGS})"
_VALUE = r"""(?:"[^"<>]{0,2000}+"|'[^'<>]{0,2000}+'|[^\s"'<>\[\]]{1,2000}+)"""
_TAG = regex.compile(
    rf"</?{_NAME}(?:\s++[\w:-]++={_VALUE})*+\s*+/?>|<!--\s*+-->"
    rf"|\[/?{_NAME}(?:={_VALUE})?\](?!\()|\]\([^\s()\]]{{0,2000}}+\)",
    regex.IGNORECASE,
)
_PROSE_ATTRIBUTE = regex.compile(r"\s(?:alt|title)=", regex.IGNORECASE)
_ATTRIBUTE = regex.compile(
    r"""(?<=[\s"'/])(?P<name>[\w:-]++)\s*+=\s*+"""
    r"""(?:"(?P<value>[^"]*+)"|'(?P<value>[^']*+)'|(?P<value>[^\s"'>]++))"""
)
_FOR_PEOPLE = frozenset(("alt", "title"))
_FOR_BROWSERS = frozenset(("allow", "class", "face", "rel", "sandbox", "sizes", "srcset", "style"))
_ENTITY = regex.compile(r"&(?:#\d{1,10};?|#[xX][0-9a-fA-F]{1,10};?|[A-Za-z][A-Za-z0-9]{1,31};)")
_LETTERS = re.compile(rf"[{LETTERS}]+")
_LINK_WORD = re.compile(rf"(?<![{LETTERS}0-9])[{LETTERS}]++(?![0-9])")
_LINK_SYNTAX = frozenset(("http", "https", "www", "com", "org", "net", "edu", "gov", "html"))
# Stands where an inline tag did. Folding has removed it from the post itself.
SEAM = "\0"
_MARKS = re.compile(r"[\0|~`*_\\\[]+")
_BROKEN_WORD = re.compile(
    rf"(?<![{LETTERS}0-9])[{LETTERS}0-9]++(?:{_MARKS.pattern}+[{LETTERS}0-9]++)++|\0"
)
_SURELY_SYNTAX = regex.compile(r"\0|\|\||~~|__|`")
_EMOJI_RUN = regex.compile(
    r"\p{Extended_Pictographic}[\p{Extended_Pictographic}\p{Emoji_Modifier}\p{M}\u200d]*+"
)
_EMOJI_IN_A_WORD = regex.compile(
    rf"(?<![{LETTERS}])[{LETTERS}]++(?:{_EMOJI_RUN.pattern}[{LETTERS}]++)++"
)
_EMOJI_IN_A_RUN = 4


def decode_entities(text: str) -> Edits:
    for match in _ENTITY.finditer(text) if "&" in text else ():
        if (plain := html.unescape(match[0])) != match[0]:
            yield match.start(), match.end(), plain


def name_emoji(text: str) -> Edits:
    """A long run says no more than its first few different emoji do."""
    for run in () if text.isascii() else _EMOJI_RUN.finditer(text):
        firsts: dict[str, int] = {}
        for i, char in enumerate(run[0], run.start()):
            if (name := anyascii(char)).startswith(":") and "skin_tone" not in name:
                firsts.setdefault(name, i)
        for name, i in islice(firsts.items(), _EMOJI_IN_A_RUN):
            yield i, i + 1, name.replace(":", " ").replace("_", " ")


def drop_emoji_in_words(text: str, lexicon: RankedLexicon) -> Edits:
    """Their names would only hide the rude word that they break up."""
    for word in _EMOJI_IN_A_WORD.finditer(text) if _EMOJI_RUN.search(text) else ():
        parts = _LETTERS.findall(word[0].lower())
        if lexicon.is_hidden("".join(parts)) and not all(map(lexicon.is_word, parts)):
            yield word.start(), word.end(), "".join(parts)


def drop_tags(text: str, lexicon: Lexicon) -> Edits:
    """A tag that has something to say stays. `mend_words` must follow."""
    for tag in _TAG.finditer(text) if "<" in text or "]" in text else ():
        is_rude = not lexicon.rude.isdisjoint(_LETTERS.findall(tag[0].lower())[1:])
        if not is_rude and not _PROSE_ATTRIBUTE.search(tag[0]):
            yield tag.start(), tag.end(), " " if tag["block"] else SEAM


def drop_silent_tags(text: str, lexicon: Lexicon) -> Edits:
    """Like `drop_tags`, but a tag with a phrase in any attribute stays: a chat app shows it."""
    return (edit for edit in drop_tags(text, lexicon) if not find_phrases(text, *edit[:2]))


def find_phrases(text: str, start: int, end: int) -> list[tuple[int, int]]:
    """The values of a tag's attributes that are written for people."""
    return [
        attribute.span("value")
        for attribute in _ATTRIBUTE.finditer(text, start, end)
        if (name := attribute["name"].lower()) in _FOR_PEOPLE
        or (name not in _FOR_BROWSERS and " " in attribute["value"].strip())
    ]


def _is_one_word(typed: str, lexicon: Lexicon) -> bool:
    parts = _MARKS.split(typed)
    word = "".join(parts)
    if not all(map(_SURELY_SYNTAX.search, _MARKS.findall(typed))):
        # Single marks are more often something else: snake_case, or the stars of f**k.
        is_known = word in lexicon if "**" in typed else lexicon.is_rude(word)
        return is_known and len(word) > 3 and lexicon.best([typed]) is None
    if lexicon.is_rude(word) or lexicon.rude.isdisjoint(parts):
        are_words = all(
            part in lexicon.glue or (len(part) > 2 and part in lexicon) for part in parts
        )
        return lexicon.has_form(word) or not are_words
    return word in lexicon


def mend_words(text: str, lexicon: Lexicon) -> Edits:
    """Join the parts of a word that syntax splits, and part the words that it runs together."""
    for match in _BROKEN_WORD.finditer(text) if _MARKS.search(text) else ():
        is_joined = match[0] != SEAM and _is_one_word(match[0].lower(), lexicon)
        for marks in _MARKS.finditer(text, *match.span()):
            if is_joined or SEAM in marks[0]:
                yield marks.start(), marks.end(), "" if is_joined else " "


def read_links(text: str, lexicon: Lexicon) -> Edits:
    """Leave a link's words, and drop its scheme, ending and identifiers."""
    for link in LINK.finditer(text) if LINK_HINT.search(text) else ():
        position = link.start()
        for match in _LINK_WORD.finditer(text, *link.span()):
            word = match[0].lower()
            is_word = word in lexicon.glue or (len(word) > 2 and lexicon.has_form(word))
            if (is_word or match.end() < link.end("name")) and word not in _LINK_SYNTAX:
                yield position, match.start(), " "
                position = match.end()
        yield position, link.end(), " "
