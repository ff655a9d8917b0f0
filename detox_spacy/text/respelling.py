"""Reads spaced, stretched, starred, joined and digit-spelled words as the words they hide.

An edit is made only where the lexicon vouches for it, so numbers, codes and initials stay as typed.
"""

import re
from collections.abc import Callable
from itertools import compress, islice, pairwise, product
from operator import add, ne
from typing import TypeVar

import regex

from .lexicon import Lexicon
from .orthography import LETTERS, LOWER_CASE, drop_accents
from .runs import Runs
from .view import Edits

# The part of a token that is read as something else, and as what.
Respelling = tuple[int, int, str]
_Words = TypeVar("_Words", bound=Lexicon)

_STAND_INS = {
    "0": "o", "1": "il", "3": "e", "4": "a", "5": "s", "7": "t", "8": "b", "9": "g",
    "@": "a*", "$": "s", "!": "i", "¡": "i", "|": "il", "+": "t", "#": "*", "%": "*",
}  # fmt: skip
USUAL_LETTERS = str.maketrans({char: letters[0] for char, letters in _STAND_INS.items()})
_MAX_READINGS = 64
MAX_LETTERS = 40
_MIN_JOINED = 6

_TOKEN = Runs(f"{LETTERS}0-9@$!¡|+#%*")
LETTER_RUNS = Runs(LETTERS)
_REPEATED = re.compile(r"((.)\2*+)", re.DOTALL)
_STRETCHED = re.compile(r"(.)\1\1+")
# A55, 45s, 10am, 4x4.
_CODE = re.compile(r"[A-Z]\d+|\d+(?:[a-zA-Z]|[ap]m)|\d+x\d+")
_DIGITS_INSIDE = re.compile(rf"[{LOWER_CASE}]+(?:[0134]{{1,2}}[{LOWER_CASE}]+){{1,3}}")
_SINGLE = rf"[{LETTERS}0-9@$!]"
_SPACED = regex.compile(
    rf"(?<![\w'@$]){_SINGLE}(?P<gap>[ \t]{{1,3}}| ?[.,_*/~\n-] ?){_SINGLE}"
    rf"(?:(?P=gap){_SINGLE}(?![{LETTERS}0-9]))++"
)
# Finds the middle of every spaced word, many times faster.
_SPACED_HINT = re.compile(
    rf"[ \t.,_*/~\n-]{_SINGLE}[ \t.,_*/~\n-]{{1,3}}{_SINGLE}(?![{LETTERS}0-9])"
)


def _read_repeats(char: str, count: int) -> list[str]:
    lengths = (1, 2) if count > 2 and char not in "*#" else (count,)
    return [letter * n for letter in _STAND_INS.get(char, char) for n in lengths]


def readings(token: str) -> list[str]:
    if len(runs := _REPEATED.findall(token)) > MAX_LETTERS:
        return []
    choices = [
        _STAND_INS.get(char, char) if run == char else _read_repeats(char, len(run))
        for run, char in runs
    ]
    return list(map("".join, islice(product(*choices), _MAX_READINGS)))


def _read_symbols(token: str, lexicon: Lexicon) -> str | None:
    """Read a token that has more than letters, or one letter three times in a row."""
    lower = token.lower()
    letters = sum(map(str.isalpha, lower))
    if not letters or lower[0] in "*#%" or len(set(lower)) == 1 or _CODE.fullmatch(token):
        return None
    if token[:-2].isdigit() and token[-2:] in lexicon.orthography.ordinals:
        return None
    word = lexicon.best(readings(lower))
    if word is None and not lower.isascii() and lexicon.knows_language:
        word = lexicon.best(readings(drop_accents(lower)))
    if word in lexicon.rude:
        return word
    if not (lower[0].isalnum() and lower[-1].isalnum()):
        return None
    if word and letters > 1:
        return word
    if _DIGITS_INSIDE.fullmatch(lower) and letters > 3:
        return lower.translate(USUAL_LETTERS)
    return _STRETCHED.sub(r"\1", lower) if lower.isalpha() else None


def _read_accents(word: str, lexicon: Lexicon) -> str | None:
    """Read an unknown word as a known one whose accents were added to, or left out."""
    if word.isascii():
        # A model reads a word without its accents as well as a person does.
        return None if lexicon.knows_language else lexicon.find(word)
    known = lexicon.find(word)
    if known in lexicon.rude or sum(map(ne, word, drop_accents(word))) > 1:
        return known
    if known is None and lexicon.knows_language and len(word) > _MIN_JOINED:
        known = lexicon.find(word.replace("ñ", "n"))
    return known if known in lexicon.frequent else None


def _read_letters(token: str, lexicon: Lexicon) -> str | None:
    """Read an unknown word of letters as a misspelt rude word, or as words run together."""
    lower = token.lower()
    rules = lexicon.orthography
    if rules.characters and (word := _read_accents(lower, lexicon)) and word != lower:
        return word
    if not rules.shortest_misspelt <= len(lower) <= MAX_LETTERS or lexicon.has_form(lower):
        return None
    if lexicon.knows_language and not token.istitle() and (word := lexicon.correct(lower)):
        return word
    may_be_joined = len(lower) >= _MIN_JOINED and lexicon.may_hold_rude(lower)
    words = lexicon.split(lower) if may_be_joined else None
    longest = max((len(word) for word in words or () if word in lexicon.rude), default=0)
    # Names are full of short rude strings.
    if not words or longest < (5 if token.istitle() else 4):
        return None
    if not lexicon.knows_language and not (
        rules.second_person.intersection(words) or len(words) > 2
    ):
        return None
    if words[0] in rules.affixes or words[-1] in rules.affixes:
        return None
    only_glue = all(word in lexicon.glue or word in lexicon.rude for word in words)
    plain = not token.istitle() and any(
        len(w) >= rules.shortest_unmistakable and w in lexicon.frequent for w in words
    )
    return " ".join(words) if only_glue or plain else None


def read_token(token: str, lexicon: Lexicon) -> Respelling | None:
    # A symbol at the edge is a letter in a$$, and punctuation in idiot!
    for core in dict.fromkeys((token, token.rstrip("!"), token.strip("!¡|+#%*@"))):
        plain = core.isalpha() and not _STRETCHED.search(core.lower())
        if word := (_read_letters if plain else _read_symbols)(core, lexicon):
            return (start := token.index(core)), start + len(core), word
    return None


def respell_words(
    text: str, lexicon: _Words, read: Callable[[str, _Words], Respelling | None] = read_token
) -> Edits:
    if not (unknown := lexicon.unknown(_TOKEN.findall(text.lower()))):
        return
    typed = _TOKEN.findall(text)
    tokens = set(compress(typed, map(unknown.__contains__, map(str.lower, typed))))
    edits = {token: edit for token in tokens if (edit := read(token, lexicon))}
    for match in _TOKEN.finditer(text) if edits else ():
        if edit := edits.get(match[0]):
            yield match.start() + edit[0], match.start() + edit[1], edit[2]


def join_spaced_letters(text: str, lexicon: Lexicon) -> Edits:
    for match in _SPACED.finditer(text) if _SPACED_HINT.search(text) else ():
        step = len(match["gap"]) + 1
        typed = match[0][::step].rstrip("!").lower()
        if sum(map(str.isalpha, typed)) < 2:
            continue
        words = lexicon.split(typed.translate(USUAL_LETTERS))
        if words is None or not any(word in lexicon.rude or len(word) > 3 for word in words):
            # Initials are seldom this long.
            words = (
                [typed]
                if len(typed) > 4 and typed.isalpha()
                else words
                if typed in lexicon.glue
                else []
            )
        start = match.start()
        for word in words or ():
            yield start, start + (len(word) - 1) * step + 1, word
            start += len(word) * step


def join_broken_words(text: str, lexicon: Lexicon) -> Edits:
    """Mend a rude word with one break in it, unless both halves are words."""
    words = LETTER_RUNS.findall(drop_accents(text.lower()))
    if lexicon.rude_unaccented.isdisjoint(map(add, words, words[1:])):
        return
    breaks, done = " .-_" if lexicon.knows_language else ".-_", 0
    for first, second in pairwise(LETTER_RUNS.finditer(text)):
        if second.start() - first.end() == 1 and first.start() >= done:
            halves = first[0].lower(), second[0].lower()
            word = lexicon.best(["".join(halves)]) or ""
            if (
                word in lexicon.rude
                and len(word) > 3
                and text[first.end()] in breaks
                and text[first.start() - 1 : first.start()] != "'"
                and not all(
                    half in lexicon.glue or (len(half) > 1 and half in lexicon) for half in halves
                )
            ):
                done = second.end()
                yield first.start(), done, word
