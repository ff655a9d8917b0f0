"""The cleaning of Bansal et al. (2021), applied to a view so that the Doc never changes."""

from dataclasses import dataclass
from typing import Protocol

import regex
from spacy.tokens import Doc
from spacy.util import registry

from .tokenizers import GRAPHEME
from .view import Edits, View

_SUFFIXES = {"n't": "not", "'re": "are", "'ve": "have", "'ll": "will", "'d": "would", "'m": "am"}
_NEGATED_STEMS = {"ca": "can", "wo": "will", "sha": "shall", "ai": "is"}
# After any other word, 's may be a possessive.
_MEANING_OF_S = {"let": "us"} | dict.fromkeys(
    ("he", "she", "it", "that", "there", "here", "what", "who", "where", "how"), "is"
)
_CONTRACTION = regex.compile(r"\b(\p{L}+?)(n['’]t|['’](?:re|ve|ll|d|m|s))\b", regex.IGNORECASE)
_DIGITS = regex.compile(r"\d+")
_FULL_STOPS = regex.compile(r"\.+")
_SYMBOL = regex.compile(rf"(?=[\p{{So}}\p{{Extended_Pictographic}}])(?:{GRAPHEME})")


class Cleaner(Protocol):
    """Makes the text that an encoder reads."""

    def __call__(self, doc: Doc, *, is_train: bool) -> View: ...


def _expand_contractions(text: str) -> Edits:
    for match in _CONTRACTION.finditer(text):
        stem, suffix = match[1].lower(), match[2].lower().replace("’", "'")
        word = _MEANING_OF_S.get(stem) if suffix == "'s" else _SUFFIXES.get(suffix)
        if word is None:
            continue
        recase = str.upper if match[0].isupper() else str
        if suffix == "n't" and stem in _NEGATED_STEMS:
            full_stem = _NEGATED_STEMS[stem].title() if match[1].istitle() else _NEGATED_STEMS[stem]
            yield match.start(1), match.end(1), recase(full_stem)
        yield match.start(2), match.end(2), recase(f" {word}")


def _drop(pattern: regex.Pattern[str], text: str) -> Edits:
    return ((match.start(), match.end(), "") for match in pattern.finditer(text))


def _lower_case(view: View) -> View:
    # İ becomes two characters, which the map must know before the rest change in place.
    view = view.edit(
        (i, i + 1, char.lower()) for i, char in enumerate(view.text) if len(char.lower()) != 1
    )
    return View(view.text.lower(), view.starts, view.ends)


def _spaces_at(text: str, positions: set[int]) -> Edits:
    for i in sorted(positions):
        if 0 < i < len(text) and not text[i - 1].isspace() and not text[i].isspace():
            yield i, i, " "


def _token_starts(view: View, doc: Doc) -> set[int]:
    return set(view.ends.searchsorted([token.idx for token in doc], side="right").tolist())


def _symbol_edges(text: str) -> set[int]:
    return {edge for match in _SYMBOL.finditer(text) for edge in match.span()}


@registry.misc("detox.Cleaner.v1")
@dataclass(frozen=True, kw_only=True)
class SwitchedCleaner:
    """With every switch off, it shows the encoder the text as it is."""

    expand_contractions: bool = False
    drop_digits: bool = False
    drop_full_stops: bool = False
    lower_case: bool = False
    split_tokens: bool = False
    split_symbols: bool = False
    add_full_stop: bool = False

    def __call__(self, doc: Doc, *, is_train: bool) -> View:
        view = View.of(doc.text)
        if self.expand_contractions:
            view = view.edit(_expand_contractions(view.text))
        if self.drop_digits:
            view = view.edit(_drop(_DIGITS, view.text))
        if self.drop_full_stops:
            view = view.edit(_drop(_FULL_STOPS, view.text))
        if self.lower_case:
            view = _lower_case(view)
        if self.split_tokens:
            view = view.edit(_spaces_at(view.text, _token_starts(view, doc)))
        if self.split_symbols:
            view = view.edit(_spaces_at(view.text, _symbol_edges(view.text)))
        if self.add_full_stop and not is_train:
            trimmed = view.text.rstrip()
            if trimmed and not trimmed.endswith("."):
                view = view.edit([(len(trimmed), len(trimmed), ".")])
        return view
