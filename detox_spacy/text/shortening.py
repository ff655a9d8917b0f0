"""Cuts long runs of symbols short: each would cost as much as a word does, and say nothing."""

import re

from .orthography import LETTERS
from .view import Edits

_LETTERLESS = re.compile(rf"[^{LETTERS}]{{32}}([^{LETTERS}]++)")
_KEPT = 64
# No letter here has a letter beside it.
_WORDLESS = re.compile(rf"(?:[^{LETTERS}]|(?<![{LETTERS}])[{LETTERS}](?![{LETTERS}])){{{_KEPT},}}+")
_MIN_STAR_SHARE = 0.2
_STARS = re.compile(r"\*+")
_MAX_STARS = 256


def shorten_letterless(text: str) -> Edits:
    return ((run.start(1), run.end(1), " ") for run in _LETTERLESS.finditer(text))


def shorten_starred(text: str) -> Edits:
    """Stars among single letters, which respelling has found no word in."""
    for run in _WORDLESS.finditer(text) if text.count("*") >= _KEPT * _MIN_STAR_SHARE else ():
        if len(run[0]) > _KEPT and run[0].count("*") >= len(run[0]) * _MIN_STAR_SHARE:
            yield run.start() + _KEPT, run.end(), " "


def thin_stars(text: str) -> Edits:
    """In a long text that is thick with stars, read only the words between the later ones."""
    if text.count("*") > max(_MAX_STARS, len(text) * _MIN_STAR_SHARE):
        yield from ((*run.span(), " ") for run in _STARS.finditer(text, _KEPT))
