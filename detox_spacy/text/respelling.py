"""Reads spaced, stretched, starred, joined and digit-spelled words as the words they hide.

An edit is made only where the lexicon vouches for it, so numbers, codes and initials stay as typed.
"""

from itertools import groupby, islice, pairwise, product

import regex

from .lexicon import GLUE, Lexicon
from .view import Edits

_STAND_INS = {
    "0": "o", "1": "il", "3": "e", "4": "a", "5": "s", "7": "t", "8": "b", "9": "g",
    "@": "a*", "$": "s", "!": "i", "|": "il", "+": "t", "#": "*", "%": "*",
}  # fmt: skip
_USUAL_LETTERS = str.maketrans({char: letters[0] for char, letters in _STAND_INS.items()})
_MAX_READINGS = 64
_MAX_RUNS = 40
_MIN_JOINED = 6

_TOKEN = regex.compile(r"[A-Za-z0-9@$!|+#%*]+")
_LETTERS = regex.compile(r"[A-Za-z]+")
_STRETCHED = regex.compile(r"(.)\1\1")
# A55, 45s, 10am, 4x4.
_CODE = regex.compile(r"[A-Z]\d+|\d+(?:[a-zA-Z]|st|nd|rd|th|[ap]m)|\d+x\d+")
_DIGITS_INSIDE = regex.compile(r"[a-z]+(?:[0134]{1,2}[a-z]+){1,3}")
_SINGLE = r"[A-Za-z0-9@$!]"
_SPACED = regex.compile(
    rf"(?<![\w'@$]){_SINGLE}(?P<gap>[ \t]{{1,3}}| ?[.,_*/~\n-] ?){_SINGLE}"
    rf"(?:(?P=gap){_SINGLE}(?![A-Za-z0-9]))++"
)
_SECOND_PERSON = frozenset(("you", "youre", "ur"))


def _readings(token: str) -> list[str]:
    choices = []
    for char, run in groupby(token):
        count = len(list(run))
        lengths = (1, 2) if count > 2 and char not in "*#" else (count,)
        choices.append([letter * n for letter in _STAND_INS.get(char, char) for n in lengths])
    if len(choices) > _MAX_RUNS:
        return []
    return ["".join(parts) for parts in islice(product(*choices), _MAX_READINGS)]


def _read_symbols(token: str, lexicon: Lexicon) -> str | None:
    """Read a token that has more than letters, or one letter three times in a row."""
    lower = token.lower()
    letters = sum(map(str.isalpha, lower))
    if not letters or len(set(lower)) == 1 or lower[0] in "*#%" or _CODE.fullmatch(token):
        return None
    word = lexicon.best(_readings(lower))
    if word in lexicon.rude:
        return word
    if not (lower[0].isalnum() and lower[-1].isalnum()):
        return None
    if word and letters > 1:
        return word
    if _DIGITS_INSIDE.fullmatch(lower) and letters > 3:
        return lower.translate(_USUAL_LETTERS)
    return regex.sub(r"(.)\1\1+", r"\1", lower) if lower.isalpha() else None


def _read_letters(token: str, lexicon: Lexicon) -> str | None:
    """Read an unknown word of letters as a misspelt rude word, or as words run together."""
    lower = token.lower()
    if not 4 < len(lower) <= _MAX_RUNS or lexicon.has_form(lower):
        return None
    if lexicon.knows_language and not token.istitle() and (word := lexicon.correct(lower)):
        return word
    words = lexicon.split(lower) if len(lower) >= _MIN_JOINED else None
    longest = max((len(word) for word in words or () if word in lexicon.rude), default=0)
    # Names are full of short rude strings.
    if not words or longest < (5 if token.istitle() else 4):
        return None
    if not lexicon.knows_language and not (_SECOND_PERSON.intersection(words) or len(words) > 2):
        return None
    only_glue = all(word in GLUE or word in lexicon.rude for word in words)
    plain = not token.istitle() and any(len(w) > 4 and w in lexicon.frequent for w in words)
    return " ".join(words) if only_glue or plain else None


def respell_words(text: str, lexicon: Lexicon) -> Edits:
    if not (unknown := lexicon.unknown(_TOKEN.findall(text.lower()))):
        return
    for match in _TOKEN.finditer(text):
        if (token := match[0]).lower() not in unknown:
            continue
        # A symbol at the edge is a letter in a$$, and punctuation in idiot!
        for core in dict.fromkeys((token, token.rstrip("!"), token.strip("!|+#%*@"))):
            plain = core.isalpha() and not _STRETCHED.search(core.lower())
            if word := (_read_letters if plain else _read_symbols)(core, lexicon):
                start = match.start() + token.index(core)
                yield start, start + len(core), word
                break


def join_spaced_letters(text: str, lexicon: Lexicon) -> Edits:
    for match in _SPACED.finditer(text):
        step = len(match["gap"]) + 1
        typed = match[0][::step].rstrip("!").lower()
        if sum(map(str.isalpha, typed)) < 2:
            continue
        words = lexicon.split(typed.translate(_USUAL_LETTERS))
        if words is None or not any(word in lexicon.rude or len(word) > 3 for word in words):
            # Initials are seldom this long.
            words = (
                [typed] if len(typed) > 4 and typed.isalpha() else words if typed in GLUE else []
            )
        start = match.start()
        for word in words or ():
            yield start, start + (len(word) - 1) * step + 1, word
            start += len(word) * step


def join_broken_words(text: str, lexicon: Lexicon) -> Edits:
    """Mend a rude word with one break in it, unless both halves are words."""
    words = _LETTERS.findall(text.lower())
    if lexicon.rude.isdisjoint(map("".join, pairwise(words))):
        return
    breaks, done = " .-_" if lexicon.knows_language else ".-_", 0
    for first, second in pairwise(_LETTERS.finditer(text)):
        if second.start() - first.end() == 1 and first.start() >= done:
            halves = first[0].lower(), second[0].lower()
            word = "".join(halves)
            if (
                word in lexicon.rude
                and len(word) > 3
                and text[first.end()] in breaks
                and text[first.start() - 1 : first.start()] != "'"
                and not all(half in GLUE or (len(half) > 1 and half in lexicon) for half in halves)
            ):
                done = second.end()
                yield first.start(), done, word
