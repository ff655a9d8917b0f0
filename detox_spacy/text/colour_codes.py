"""Leaves out the codes with which games and terminals colour text: a player sees only the word."""

import re

from .ranked_lexicon import RankedLexicon
from .respelling import LETTER_RUNS, MAX_LETTERS
from .syntax import SEAM, decode_entities
from .view import Edits

_COLOURS = (
    "(?:dark|light)?_?(?:aqua|blue|cyan|gold|gr[ae]y|green|magenta|orange|pink|purple|red|yellow)"
    "|black|white|lime|olive|default|rainbow|bold|italic|underlined|strikethrough|obfuscated|reset"
)
_HEX = "[0-9a-f]{6}"
# Unlike the entity &#128405, it has a letter in it.
_HEX_CODE = re.compile(rf"&#(?=\d{{0,5}}[a-f]){_HEX}", re.IGNORECASE)
# Minecraft's, IRC's and a terminal's, which mean nothing else.
_SURE = r"§[0-9a-fk-orx]|\x03\d\d?(?:,\d\d?)?|\x1b\[[\d;]{0,20}m"
# Minecraft's plugins, Quake and its heirs, Source, Unity, Warcraft and GTA.
_LIKELY = (
    rf"&[0-9a-fk-orx]|{_HEX_CODE.pattern}|\^(?:\d|x[0-9a-f]{{3}})|\|cff{_HEX}|~[bgoprswy]~(?!~)"
    rf"|[<{{\[]/?(?:{_COLOURS}|#?{_HEX})[>}}\]]|</?(?:colou?r|gradient|c)(?:[:=][#\w:\"]{{1,60}})?>"
)
_CODES = re.compile(rf"(?:(?P<sure>{_SURE})|{_LIKELY})++", re.IGNORECASE)
_HINT = re.compile(r"[§\x03\x1b&^|~<{\[]")
_WORD_START = re.compile(r"[\d$@!]?[^\W\d_]")


def decode_entities_but_codes(text: str) -> Edits:
    return (edit for edit in decode_entities(text) if not _HEX_CODE.match(text, edit[0]))


def _is_ampersand(codes: re.Match[str], lexicon: RankedLexicon) -> bool:
    """Whether the letter after it may belong to the text, as in R&D and `&count`."""
    text, (start, end) = codes.string, codes.span()
    if end - start != 2 or codes[0][0] != "&" or not codes[0][1].isalpha():
        return False
    head, typed = map(str.lower, LETTER_RUNS.around(text, start, start + 1, MAX_LETTERS))
    rest = typed[1:]
    if lexicon.is_hidden(head + rest) and len(head + rest) > 3:
        return not head and lexicon.is_word(typed) and len(rest) < 5
    is_word = lexicon.has_form(typed) or codes[0].isupper()
    return is_word or not any(len(word) > 2 and word in lexicon for word in (rest, head + rest))


def _joins_words(codes: re.Match[str], lexicon: RankedLexicon) -> bool:
    """As in drum&bass, even in a post that has colours."""
    sides = LETTER_RUNS.around(codes.string, codes.start(), codes.start() + 1, MAX_LETTERS)
    return codes[0][0] == "&" and all(len(w) > 2 and lexicon.is_word(w.lower()) for w in sides)


def _touches_word(codes: re.Match[str]) -> bool:
    text, (start, end) = codes.string, codes.span()
    is_closing = "/" in codes[0] and text[start - 1 : start].isalnum()
    return is_closing or bool(_WORD_START.match(text, end))


def drop_colour_codes(text: str, lexicon: RankedLexicon) -> Edits:
    """A code that might be something else must touch a word. `mend_words` must follow."""
    if not _HINT.search(text):
        return
    found = [
        codes
        for codes in _CODES.finditer(text)
        if codes["sure"] or (_touches_word(codes) and not _joins_words(codes, lexicon))
    ]
    # One code that is beyond doubt shows that the others are codes too.
    if not all(_is_ampersand(codes, lexicon) for codes in found):
        yield from ((*codes.span(), SEAM) for codes in found)
