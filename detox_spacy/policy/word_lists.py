"""Finds a moderator's own words and phrases in a post, however they are disguised."""

from collections.abc import Iterator, Sequence

import regex
from spacy.tokens import Doc

from ..arrays import Ranges, as_ranges
from ..text.lexicon import Lexicon
from ..text.normalizing import Normalizer
from ..text.view import View

# Scripts without spaces are matched character by character. Hyphens and _ count as spaces.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}"
_TERM = regex.compile(rf"[[\p{{L}}\p{{N}}\p{{M}}]--[{_UNSPACED}]]+|[^\s_-]", regex.V1)


def _terms(text: str) -> list[str]:
    return [term.casefold() for term in _TERM.findall(text)]


class WordList:
    def __init__(self, entries: Sequence[str] = (), name: str = "The list") -> None:
        if isinstance(entries, str):
            raise ValueError(
                f"{name} must be a list of words or phrases, not the string {entries!r}."
            )
        self.entries = list(entries)
        self._normalizer = Normalizer(Lexicon(), keep_unfamiliar=True)
        self._phrases: set[tuple[str, ...]] = set()
        for entry in entries:
            if not (terms := _terms(self._normalizer.fold(entry).text)):
                raise ValueError(f"{name} has the entry {entry!r}, which holds no word.")
            self._phrases.add(tuple(terms))
        self._lengths = {len(phrase) for phrase in self._phrases}
        words = sorted({term for phrase in self._phrases for term in phrase})
        self._normalizer.lexicon = Lexicon(words)

    def find(self, doc: Doc) -> Ranges:
        """The range of each match in the text as typed. Matches may overlap."""
        if not self._phrases:
            return as_ranges([])
        folded = self._normalizer.fold(doc.text)
        # An entry that is itself spelled oddly matches only before respelling.
        views = (folded, self._normalizer.respell(folded))
        found = {
            (start, end)
            for view in views
            for start, end in view.to_original(as_ranges(list(self._matches(view)))).tolist()
        }
        return as_ranges(sorted(found))

    def _matches(self, view: View) -> Iterator[tuple[int, int]]:
        found = list(_TERM.finditer(view.text))
        terms = [match[0].casefold() for match in found]
        for length in self._lengths:
            for i in range(len(terms) - length + 1):
                if tuple(terms[i : i + length]) in self._phrases:
                    yield found[i].start(), found[i + length - 1].end()
