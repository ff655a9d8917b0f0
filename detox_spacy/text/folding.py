"""Folds decorated, look-alike and invisible characters into plain ones."""

import re
import unicodedata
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
_UNUSUAL = re.compile(r"(?<![^ \t\r\n])[!-~]*+[^!-~ \t\r\n][^ \t\r\n]*")
_ASCII_LETTER = re.compile("[A-Za-z]")
_WORD = regex.compile(r"[\p{Alphabetic}\p{N}\p{M}\p{Cf}\p{Cc}\p{Regional_Indicator}]+|.", regex.S)


@lru_cache(maxsize=8192)
def plain_form(char: str) -> str | None:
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
def look_alike(char: str) -> str | None:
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
    folded = [plain_form(char) for char in word]
    if None not in folded or not _OTHER_LETTER.search(word):
        return folded
    twins = [
        look_alike(c) if plain is None else plain for c, plain in zip(word, folded, strict=True)
    ]
    if None in twins:
        return folded
    # A whole word of look-alikes is more often Russian or Greek than a disguise.
    spelled = "".join(filter(None, twins)).lower()
    is_rude = lexicon.is_rude(spelled) and (in_latin_text or len(spelled) > 4)
    return twins if is_rude or _ASCII_LETTER.search("".join(filter(None, folded))) else folded


def _keep(char: str, word: str) -> str:
    return unicodedata.normalize("NFKC", char) if word.isalnum() or len(word) > 1 else f" {char} "


def _restore_own(word: str, folded: list[str | None], own: str) -> None:
    """Put back the language's own characters, whether typed whole or as a letter and a mark."""
    base = None
    for i, (char, plain) in enumerate(zip(word, folded, strict=True)):
        if char in own:
            folded[i], base = char, None
        elif plain != "":
            base = i if plain else None
        elif base is not None:
            letter = unicodedata.normalize("NFC", f"{folded[base]}{char}")
            if len(letter) == 1 and letter in own:
                folded[base], base = letter, None


def _fold_chunk(chunk: str, lexicon: Lexicon, in_latin_text: bool, keep_unfamiliar: bool) -> Edits:
    own = lexicon.orthography.characters
    for match in _WORD.finditer(chunk):
        if (word := match[0]).isascii() and word.isprintable():
            continue
        folded = _fold_word(word, lexicon, in_latin_text)
        foreign = keep_unfamiliar and None in folded
        if own:
            _restore_own(word, folded, own)
        for i, (char, plain) in enumerate(zip(word, folded, strict=True), match.start()):
            # In most scripts, marks tell words apart.
            if foreign and not _INVISIBLE.match(char) and (plain is None or _MARK.match(char)):
                plain = _keep(char, word)
            if plain != char:
                yield i, i + 1, " " if plain is None else plain


def fold(text: str, lexicon: Lexicon, *, keep_unfamiliar: bool) -> Edits:
    """Other scripts and symbols become white space, unless they are kept."""
    if not (odd := _odd_characters(lexicon.orthography.characters)).search(text):
        return
    in_latin_text = bool(_ASCII_LETTER.search(text))
    for chunk in _UNUSUAL.finditer(text):
        if odd.search(chunk[0]):
            for start, end, plain in _fold_chunk(chunk[0], lexicon, in_latin_text, keep_unfamiliar):
                yield chunk.start() + start, chunk.start() + end, plain


@lru_cache
def _odd_characters(own: str) -> re.Pattern[str]:
    return re.compile(rf"[^ -~\t\r\n{own}]")
