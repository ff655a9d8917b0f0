"""Finds a moderator's own words and phrases in a post, however they are disguised."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

import regex

from ..arrays import Ranges, as_ranges
from ..text.common_words import load_common_words
from ..text.lexicon import Lexicon
from ..text.normalizing import ChatNormalizer, Normalizer
from ..text.orthography import ENGLISH, ORTHOGRAPHIES, drop_accents
from ..text.ranked_lexicon import RankedLexicon
from ..text.view import View
from .names import read_names

# Scripts without spaces are matched character by character. Hyphens and _ count as spaces.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}"
_WORD = regex.compile(rf"[[\p{{L}}\p{{N}}\p{{M}}]--[{_UNSPACED}]]+", regex.V1)
_TERM = regex.compile(rf"{_WORD.pattern}|[^\s_-]", regex.V1)
_STAR = "*"
# An entry such as f*** or * means its stars as they are.
_STARRED = regex.compile(r"(\*?)([^*](?:.*[^*])?)(\*?)", regex.DOTALL)
_HEAD = 3

Phrase = tuple[str, ...]


def _key(term: str) -> str:
    """One last accent makes another word, as in mamá. Any other may be added or left out."""
    term = term.casefold()
    return term if term[:-1].isascii() else drop_accents(term)


class _Stems:
    """The terms that have a star at either end."""

    def __init__(self, terms: Iterable[str]) -> None:
        self._terms = {term for term in terms if term.strip(_STAR) not in (term, "")}
        # Looking up only the stems that could start at a place keeps a long list fast.
        self._lengths: dict[str, set[int]] = defaultdict(set)
        for stem in (term.strip(_STAR) for term in self._terms):
            self._lengths[stem[:_HEAD]].add(len(stem))
        self._head_lengths = {len(head) for head in self._lengths}
        self._may_start_inside = any(term[0] == _STAR for term in self._terms)

    def fitting(self, word: str) -> set[str]:
        found: set[str] = set()
        for size in self._head_lengths:
            for start in range(len(word) - size + 1 if self._may_start_inside else 1):
                for length in self._lengths.get(word[start : start + size], ()):
                    stem = word[start : start + length]
                    forms = [f"*{stem}*"]
                    forms += [f"{stem}*"] if start == 0 else []
                    forms += [f"*{stem}"] if start + length == len(word) else []
                    found |= self._terms.intersection(forms)
        return found


class WordList:
    def __init__(
        self, entries: Iterable[str] = (), name: str = "The list", language: str | None = None
    ) -> None:
        self.language = language
        self.entries = read_names(name, entries)
        self._orthography = ORTHOGRAPHIES.get(language or "en", ENGLISH)
        self._folder = Normalizer(Lexicon(orthography=self._orthography), keep_unfamiliar=True)
        self._words: set[str] = set()
        self._phrases: set[Phrase] = set()
        for entry in self.entries:
            self._add(entry, name)
        self._starts = {phrase[:i] for phrase in self._phrases for i in range(1, len(phrase))}
        self._terms = {term for phrase in self._phrases for term in phrase}
        self._stems = _Stems(self._terms)
        self._normalizer = self._make_normalizer() if self.entries else None

    def _add(self, entry: str, name: str) -> None:
        text = (entry if entry.isascii() and entry.isalnum() else self._fold(entry)).strip()
        starred = _STARRED.fullmatch(text)
        before, core, after = starred.groups() if starred else ("", text, "")
        if not (terms := [term.casefold() for term in _TERM.findall(core)]):
            raise ValueError(f"{name} has the entry {entry!r}, which holds no word.")
        self._words.update(terms)
        keys = list(map(_key, terms))
        if before and _WORD.match(core):
            keys[0] = _STAR + keys[0]
        if after and _WORD.match(core[-1]):
            keys[-1] += _STAR
        self._phrases.update((tuple(keys), tuple(map(drop_accents, keys))))

    def _fold(self, entry: str) -> str:
        return self._folder.fold(entry).text

    def _make_normalizer(self) -> ChatNormalizer:
        """Reads a post as the model's own does, with the list's words for the rude ones."""
        common = load_common_words(self.language or "en")
        # The ordinary words that a star stands for can be disguised too.
        words = self._words.union(filter(self._stems.fitting, common))
        lexicon = RankedLexicon(sorted(words), common, self._orthography, is_ranked=False)
        # For a long list that takes a second, which no post should wait for.
        lexicon.build_indexes()
        normalizer = ChatNormalizer(lexicon, name_emoji=False, keep_unfamiliar=True)
        normalizer.split_all_names = True
        return normalizer

    def extended(self, entries: Iterable[str], name: str) -> "WordList":
        added = read_names(name, entries)
        return WordList([*self.entries, *added], name, self.language) if added else self

    def find(self, text: str) -> Ranges:
        """The range of each match in the text as typed. Matches may overlap."""
        if self._normalizer is None:
            return as_ranges([])
        folded = self._normalizer.fold(text)
        respelled = self._normalizer.respell(self._normalizer.unwrap(text))
        # An entry that is itself spelled oddly matches only before respelling.
        views = [folded] if folded.text == respelled.text else [folded, respelled]
        found = {
            (start, end)
            for view in views
            if (matches := list(self._matches(view)))
            for start, end in view.to_original(as_ranges(matches)).tolist()
        }
        return as_ranges(sorted(found))

    def _listed_as(self, term: str) -> set[str]:
        """The list's terms that this term of a post matches."""
        key = _key(term)
        return self._stems.fitting(drop_accents(key)) | ({key} if key in self._terms else set())

    def _matches(self, view: View) -> Iterator[tuple[int, int]]:
        terms = set(_TERM.findall(view.text))
        if not (listed := {term: keys for term in terms if (keys := self._listed_as(term))}):
            return
        begun: list[tuple[int, Phrase]] = []
        for term in _TERM.finditer(view.text):
            if term[0] not in listed:
                begun = []
                continue
            grown = [
                (start, (*phrase, key))
                for key in listed[term[0]]
                for start, phrase in (*begun, (term.start(), ()))
            ]
            yield from ((start, term.end()) for start, phrase in grown if phrase in self._phrases)
            begun = [(start, phrase) for start, phrase in grown if phrase in self._starts]
