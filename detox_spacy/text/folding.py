"""Folds decorated, look-alike and invisible characters into plain ones."""

import unicodedata
from collections.abc import Iterator
from functools import lru_cache

import regex
from anyascii import anyascii

from .lexicon import Lexicon
from .view import Edits

_INVISIBLE = regex.compile(r"[\p{Default_Ignorable_Code_Point}\p{Cf}]|(?!\s)\p{Cc}")
_MARK = regex.compile(r"\p{M}")
# Small capitals and the like are Latin; letters in circles and squares have no script.
_LATIN = regex.compile(r"\p{Latin}|(?=\p{So})\p{Alphabetic}")
_OTHER_LETTER = regex.compile(r"[\p{L}\p{Regional_Indicator}]")
_PUNCTUATION = regex.compile(r"\p{P}")
# A run without white space that has more than printable ASCII.
_UNUSUAL = regex.compile(r"(?<![^ \t\r\n])[!-~]*+[^!-~ \t\r\n][^ \t\r\n]*")
_ASCII_LETTER = regex.compile("[A-Za-z]")
_WORD = regex.compile(r"[\p{Alphabetic}\p{N}\p{M}\p{Cf}\p{Cc}\p{Regional_Indicator}]+|.", regex.S)


@lru_cache(maxsize=8192)
def _plain(char: str) -> str | None:
    """What the character stands for in any word, or None if it is not part of English text."""
    if _INVISIBLE.match(char):
        return ""
    if char.isascii():
        return char
    if char.isspace():
        return " "
    if _MARK.match(char):
        return ""
    compatible = unicodedata.normalize("NFKC", char)
    if len(compatible) == 1 and compatible.isascii():
        return compatible
    return anyascii(char) if _LATIN.match(char) or _PUNCTUATION.match(char) else None


@lru_cache(maxsize=8192)
def _look_alike(char: str) -> str | None:
    """The Latin letter that a letter of another script resembles, by Unicode's confusables."""
    # The table takes a tenth of a second to load, and English text never needs it.
    from confusable_homoglyphs.confusables import confusables_data

    if unicodedata.name(char, "").startswith("REGIONAL INDICATOR"):
        return anyascii(char)
    base = unicodedata.normalize("NFKD", char)[0]
    for twin in confusables_data.get(base, []):
        if _LATIN.match(twin["c"]) and len(letter := anyascii(twin["c"])) == 1:
            # The table files a capital I under l.
            return "I" if letter == "l" and base.isupper() else letter
    return None


def _fold_word(word: str, lexicon: Lexicon, in_latin_text: bool) -> list[str | None]:
    folded = [_plain(char) for char in word]
    if None not in folded or not _OTHER_LETTER.search(word):
        return folded
    twins = [
        _look_alike(c) if plain is None else plain for c, plain in zip(word, folded, strict=True)
    ]
    if None in twins:
        return folded
    # A whole word of look-alikes is more often Russian or Greek than a disguise.
    spelled = "".join(filter(None, twins)).lower()
    is_rude = spelled in lexicon.rude and (in_latin_text or len(spelled) > 4)
    return twins if is_rude or _ASCII_LETTER.search("".join(filter(None, folded))) else folded


def _keep(char: str, word: str) -> str:
    return unicodedata.normalize("NFKC", char) if word.isalnum() or len(word) > 1 else f" {char} "


def fold(text: str, lexicon: Lexicon, *, keep_unfamiliar: bool) -> Edits:
    """Other scripts and symbols become white space, unless they are kept."""
    in_latin_text = bool(_ASCII_LETTER.search(text))
    for start, word in _unusual_words(text):
        folded = _fold_word(word, lexicon, in_latin_text)
        foreign = keep_unfamiliar and None in folded
        for i, (char, plain) in enumerate(zip(word, folded, strict=True), start):
            # In most scripts, marks tell words apart.
            if foreign and not _INVISIBLE.match(char) and (plain is None or _MARK.match(char)):
                plain = _keep(char, word)
            if plain != char:
                yield i, i + 1, " " if plain is None else plain


def _unusual_words(text: str) -> Iterator[tuple[int, str]]:
    if not (text.isascii() and text.isprintable()):
        for chunk in _UNUSUAL.finditer(text):
            for word in _WORD.finditer(text, *chunk.span()):
                yield word.start(), word[0]
