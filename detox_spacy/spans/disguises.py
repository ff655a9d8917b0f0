"""Fits marks to words as they were typed, which a tokenizer may cut up or run together."""

from collections.abc import Sequence

import regex

from ..arrays import Bools
from ..text.scripts import UNSPACED
from .marks import Mark

_LETTER = rf"[[\p{{L}}\p{{N}}\p{{M}}]--[{UNSPACED}]]"
# Symbols that stand for letters, as in m()r#n. An entity or an email address is not one word.
_SYMBOLS = r"(?:[$#%*|]|\(\)|&(?!\w{2,8};)|@(?!\w{1,63}\.\w)){1,4}"
# These also join real words, so they only bring in a fragment, as in m--ron or idi-ot.
_JOINER = r"[-_\p{Extended_Pictographic}]{1,3}"
_FRAGMENT = rf"(?<!{_LETTER})\p{{L}}{{1,2}}(?!{_LETTER})"
_REST = regex.compile(
    rf"(?:{_SYMBOLS}{_LETTER}{{1,20}}+|{_JOINER}{_FRAGMENT}){{0,12}}\${{0,4}}", regex.V1
)
_BEGINNING = regex.compile(
    rf"\${{0,4}}(?:(?<!{_LETTER}){_LETTER}{{1,20}}{_SYMBOLS}|{_FRAGMENT}{_JOINER}){{0,12}}",
    regex.V1 | regex.REVERSE,
)
_SEAM = regex.compile(r"(?:[^\s\p{L}\p{N},;]|</?[a-z]{1,6}>){1,4}")
# A model does not read these, yet they are in one token with a word that it does read.
_READ = regex.compile(rf"[^{UNSPACED}](?:.*[^{UNSPACED}])?", regex.DOTALL)


def fit_to_words(text: str, marks: Sequence[Mark], forgiven: Bools | None) -> list[Mark]:
    fitted: list[Mark] = []
    for mark in marks:
        read = _READ.search(text, mark.start, mark.end)
        start, end = read.span() if read else mark[:2]
        before, after = _BEGINNING.match(text, 0, start), _REST.match(text, end)
        first, stop = before.start() if before else start, after.end() if after else end
        if fitted and _SEAM.fullmatch(text, fitted[-1].end, max(first, fitted[-1].end)):
            first = fitted[-1].end
        if forgiven is not None:
            first = start if forgiven[first:start].any() else first
            stop = end if forgiven[end:stop].any() else stop
        fitted.append(mark._replace(start=first, end=stop))
    return fitted
