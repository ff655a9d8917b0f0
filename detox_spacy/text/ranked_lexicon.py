"""A lexicon that also knows how often each word is used, and so which reading is the likelier."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, wraps
from math import log
from typing import TypeVar
from weakref import WeakKeyDictionary

from .lexicon import LONGEST_WORD, Lexicon
from .orthography import ENGLISH, Orthography, drop_accents

# For each language. Further down, a list of rude words is mostly misspellings and accidents.
_N_HIDDEN = 600
_N_LOOSELY_SPELT = 250
# Common words were counted in posts, so the rare ones include typos and disguises.
_N_SURELY_WORDS = 15_000
_DISGUISED = re.compile(r"^k[^aei]|^i[aeiou]|vv|qq|i[ao]t|^[^aeiou]+[vy][^aeiou]")
# Most strings of two or three letters abbreviate something.
_N_SHORT_WORDS = {1: 0, 2: 2000, 3: 12_000}
_N_EVERYDAY = 8000
_N_EVERYDAY_SHORT = {1: 0, 2: 330, 3: 2500}
# A word that is worth hiding counts as at least this frequent.
_HIDDEN_RANK = 500
_WORD_COST = 2.0
_GRAM = 4
_N_REMEMBERED = 16_384
_NO_VOWELS = str.maketrans("", "", "aeiou")

_Reading = TypeVar("_Reading")


class RankedLexicon(Lexicon):
    """`hidden` has the words that people disguise: the main rude ones, and the charged ones."""

    def __init__(
        self,
        rude: Sequence[str] = (),
        common: Sequence[str] = (),
        orthography: Orthography = ENGLISH,
        *,
        is_ranked: bool = True,
    ) -> None:
        """If the rude words are not ranked, as in a moderator's list, they all count the same."""
        super().__init__(rude, common, orthography)
        self.is_ranked = is_ranked
        n_languages = len(orthography.sounds)
        self.hidden = orthography.charged.union(
            rude[: _N_HIDDEN * n_languages] if is_ranked else rude
        )
        self._loosely_spelt = rude[: _N_LOOSELY_SPELT * n_languages] if is_ranked else rude
        self.unmistakable = orthography.charged.union(self._loosely_spelt)
        if not is_ranked:
            self.frequent = frozenset()
        self.splittable = self.rude_unaccented.union(map(drop_accents, orthography.charged))
        self.telling = self.rude | orthography.personal | orthography.second_person
        self._use = {word: rank for rank, word in enumerate(common)}
        for word in sorted(orthography.charged):
            self._ranks.setdefault(word, len(self._ranks))
        doubtful = set(filter(_DISGUISED.search, common[_N_SURELY_WORDS:])) - self.rude
        self._sure = self._ranks.keys() - doubtful

    def unknown(self, words: Iterable[str]) -> set[str]:
        """Also the known words that are rare, and spelt as disguises are."""
        return set(words).difference(self._sure)

    def is_listed(self, word: str) -> bool:
        """Whether it is known just as it is spelt, accents and all."""
        return word in self._ranks

    def is_sure(self, word: str) -> bool:
        return word in self._sure

    def is_hidden(self, word: str) -> bool:
        return self._likeliest(word) in self.hidden

    def is_word(self, letters: str) -> bool:
        """Whether people write this as a word, and not only as a fragment or an abbreviation."""
        if (word := self.find(letters)) is None:
            return False
        limit = _N_SHORT_WORDS.get(len(word))
        return (
            limit is None
            or word in self.glue
            or word in self.hidden
            or any(self._use.get(form, limit) < limit for form in (word, drop_accents(word)))
        )

    def build_indexes(self) -> None:
        """Otherwise each is built for the first word that needs it."""
        _ = self._consonants, self._longest_by_start, self._grams
        for shape in self._by_shape:
            self._index(shape)

    @cached_property
    def by_loose_sound(self) -> dict[str, str]:
        sound = self.orthography.loose_sound
        return {sound(word): word for word in reversed(self._loosely_spelt)}

    @cached_property
    def _consonants(self) -> frozenset[str]:
        return frozenset(sound.translate(_NO_VOWELS) for sound in self.by_loose_sound)

    def has_rude_consonants(self, sound: str) -> bool:
        return sound.translate(_NO_VOWELS) in self._consonants

    @cached_property
    def _everyday(self) -> dict[str, tuple[float, str]]:
        """The cost and the spelling of each word that a run of letters may hold."""
        ranks = {
            word: rank
            for word, rank in self._use.items()
            if rank < _N_EVERYDAY_SHORT.get(len(word), _N_EVERYDAY)
        }
        for word in self.hidden | self.glue:
            if len(word) > 2 or word in self.glue:
                ranks[word] = min(ranks.get(word, _HIDDEN_RANK), _HIDDEN_RANK)
        rarest_first = sorted(ranks, key=lambda word: (-ranks[word], word))
        return {drop_accents(w): (_WORD_COST + log(ranks[w] + 10), w) for w in rarest_first}

    @cached_property
    def _longest_by_start(self) -> dict[str, int]:
        return {word[:3]: len(word) for word in sorted(self._everyday, key=len)}

    @cached_property
    def _grams(self) -> frozenset[str]:
        words = map(drop_accents, self._use.keys() - self.rude)
        return frozenset(w[i : i + _GRAM] for w in words for i in range(len(w) - _GRAM + 1))

    def count_odd_spots(self, letters: str) -> int:
        """How many runs of four letters no word has. A rare word has few; a phrase, several."""
        if len(self._use) < _N_EVERYDAY:
            # Among so few words, every spot would be odd.
            return 0
        letters, grams = drop_accents(letters), self._grams
        return sum(letters[i : i + _GRAM] not in grams for i in range(len(letters) - _GRAM + 1))

    def segment(self, letters: str) -> tuple[str, ...]:
        """The likeliest everyday words that spell these letters, if any do."""
        letters, everyday = drop_accents(letters), self._everyday
        paths: dict[int, tuple[float, tuple[str, ...]]] = {0: (0.0, ())}
        for start in range(length := len(letters)):
            if (path := paths.get(start)) is None:
                continue
            longest = min(self._longest_by_start.get(letters[start : start + 3], 2), LONGEST_WORD)
            for end in range(start + 1, min(start + longest, length) + 1):
                if found := everyday.get(letters[start:end]):
                    cost = path[0] + found[0]
                    if end not in paths or cost < paths[end][0]:
                        paths[end] = cost, (*path[1], found[1])
        return paths[length][1] if length in paths else ()


def remembered(
    read: Callable[[str, RankedLexicon], _Reading],
) -> Callable[[str, RankedLexicon], _Reading]:
    """A community repeats its odd words. Unlike `lru_cache`, this keeps no lexicon alive."""
    memories: WeakKeyDictionary[RankedLexicon, dict[str, _Reading]] = WeakKeyDictionary()

    @wraps(read)
    def recall(token: str, lexicon: RankedLexicon) -> _Reading:
        memory = memories.get(lexicon)
        if memory is None or len(memory) >= _N_REMEMBERED:
            memory = memories[lexicon] = {}
        if token in memory:
            return memory[token]
        reading = read(token, lexicon)
        if len(token) <= 2 * LONGEST_WORD:
            memory[token] = reading
        return reading

    return recall
