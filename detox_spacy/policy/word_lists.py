"""Finds a moderator's own words and phrases in a post, however they are disguised."""

from collections.abc import Iterable, Iterator

import regex
from spacy.tokens import Doc

from ..arrays import Ranges, as_ranges
from ..text.lexicon import Lexicon
from ..text.normalizing import SyntaxNormalizer
from ..text.orthography import ENGLISH, ORTHOGRAPHIES
from ..text.view import View
from .names import read_names

# Scripts without spaces are matched character by character. Hyphens and _ count as spaces.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}"
_TERM = regex.compile(rf"[[\p{{L}}\p{{N}}\p{{M}}]--[{_UNSPACED}]]+|[^\s_-]", regex.V1)


def _terms(text: str) -> list[str]:
    return [term.casefold() for term in _TERM.findall(text)]


class WordList:
    def __init__(
        self, entries: Iterable[str] = (), name: str = "The list", language: str | None = None
    ) -> None:
        self.language = language
        orthography = ORTHOGRAPHIES.get(language or "en", ENGLISH)
        self.entries = read_names(name, entries)
        self._normalizer = SyntaxNormalizer(
            Lexicon(orthography=orthography), name_emoji=False, keep_unfamiliar=True
        )
        self._phrases: set[tuple[str, ...]] = set()
        for entry in self.entries:
            if not (terms := _terms(self._normalizer.fold(entry).text)):
                raise ValueError(f"{name} has the entry {entry!r}, which holds no word.")
            self._phrases.add(tuple(terms))
        self._starts = {phrase[:i] for phrase in self._phrases for i in range(1, len(phrase))}
        words = sorted({term for phrase in self._phrases for term in phrase})
        self._normalizer.lexicon = Lexicon(words, orthography=orthography)

    def extended(self, entries: Iterable[str], name: str) -> "WordList":
        added = read_names(name, entries)
        return WordList([*self.entries, *added], name, self.language) if added else self

    def find(self, doc: Doc) -> Ranges:
        """The range of each match in the text as typed. Matches may overlap."""
        if not self._phrases:
            return as_ranges([])
        folded = self._normalizer.fold(text := doc.text)
        respelled = self._normalizer.respell(self._normalizer.unwrap(text))
        # An entry that is itself spelled oddly matches only before respelling.
        views = [folded] if folded.text == respelled.text else [folded, respelled]
        found = {
            (start, end)
            for view in views
            for start, end in view.to_original(as_ranges(list(self._matches(view)))).tolist()
        }
        return as_ranges(sorted(found))

    def _matches(self, view: View) -> Iterator[tuple[int, int]]:
        found = list(_TERM.finditer(view.text))
        terms = [match[0].casefold() for match in found]
        for first in range(len(terms)):
            for last in range(first, len(terms)):
                if (phrase := tuple(terms[first : last + 1])) in self._phrases:
                    yield found[first].start(), found[last].end()
                if phrase not in self._starts:
                    break
