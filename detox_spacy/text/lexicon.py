"""The words that a disguised spelling may stand for."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property

from .orthography import ENGLISH, Orthography, drop_accents

LONGEST_WORD = 20
_SHORTEST_SWAPPED = 5
_START = 4
# For each language. Rarer rude words are not worth the real words that would be mistaken for them.
_N_FREQUENT = 100


class Lexicon:
    """Lower-case words, the likeliest first. A rude reading wins over a common one."""

    def __init__(
        self,
        rude: Sequence[str] = (),
        common: Sequence[str] = (),
        orthography: Orthography = ENGLISH,
    ) -> None:
        self.orthography = orthography
        self.glue = orthography.glue
        self.rude = frozenset(rude)
        self.rude_unaccented = frozenset(map(drop_accents, rude))
        self._rude_starts = frozenset(word[:_START] for word in self.rude_unaccented)
        # Without common words, nothing shows that "therapist" is not two words.
        self.knows_language = bool(common)
        frequent = rude[: _N_FREQUENT * len(orthography.sounds)]
        self.frequent = frozenset(frequent)
        words = dict.fromkeys((*rude, *common, *sorted(self.glue)))
        self._ranks = {word: rank for rank, word in enumerate(words)}
        accented = [word for word in words if not word.isascii()] if orthography.characters else []
        self._accented = {drop_accents(word): word for word in reversed(accented)}
        self._by_shape: dict[tuple[str, int], list[str]] = defaultdict(list)
        self._indexes: dict[tuple[str, int], dict[tuple[int, str], int]] = {}
        for word in rude:
            self._by_shape[drop_accents(word[0]), len(word)].append(word)
        self._by_sound = {
            sound: {sound(word): word for word in reversed(frequent)}
            for sound in orthography.sounds
        }

    def __contains__(self, word: str) -> bool:
        return self.find(word) is not None

    def find(self, word: str) -> str | None:
        """The word if it is known, or else a known one that differs only in its accents."""
        if word in self._ranks:
            return word
        if word.isascii():
            return self._accented.get(word)
        bare = drop_accents(word)
        # One last accent more often makes another word, as in mamá, than hides this one.
        if not self.knows_language and word[:-1] == bare[:-1] and word != bare:
            return None
        return bare if bare in self._ranks else self._accented.get(bare)

    def _likeliest(self, reading: str) -> str | None:
        """Like `find`, but a rude word wins over its own common spelling without accents."""
        accented = self._accented.get(reading)
        if accented in self.rude and reading not in self.rude:
            return accented
        return self.find(reading)

    def is_rude(self, word: str) -> bool:
        return self._likeliest(word) in self.rude

    def may_hold_rude(self, letters: str) -> bool:
        """False if no rude word of four letters or more is among these letters."""
        bare = drop_accents(letters)
        starts = [bare[i : i + _START] for i in range(len(bare) - _START + 1)]
        return not self._rude_starts.isdisjoint(starts)

    def unknown(self, words: Iterable[str]) -> set[str]:
        return set(words).difference(self._ranks)

    def has_form(self, word: str) -> bool:
        """Whether the word, or the word less an ending, is known."""
        endings = self.orthography.endings
        return word in self or any(ending.sub("", word) in self for ending in endings)

    def best(self, readings: Iterable[str]) -> str | None:
        """The likeliest known word. A * after the first letter stands for any of a rude word."""
        found = [self._match_stars(one) if "*" in one else self._likeliest(one) for one in readings]
        return min(filter(None, found), key=self._ranks.__getitem__) if any(found) else None

    def _match_stars(self, reading: str) -> str | None:
        reading = drop_accents(reading)
        if not (words := self._by_shape.get(shape := (reading[0], len(reading)))):
            return None
        places, fitting = self._index(shape), (1 << len(words)) - 1
        for place in enumerate(reading):
            if place[1] != "*" and not (fitting := fitting & places.get(place, 0)):
                return None
        return words[(fitting & -fitting).bit_length() - 1]

    def _index(self, shape: tuple[str, int]) -> dict[tuple[int, str], int]:
        """For each letter at each place, a bit for each word of this shape that has it there."""
        if shape not in self._indexes:
            places: dict[tuple[int, str], int] = defaultdict(int)
            for number, word in enumerate(self._by_shape[shape]):
                for place in enumerate(drop_accents(word)):
                    places[place] |= 1 << number
            self._indexes[shape] = places
        return self._indexes[shape]

    @cached_property
    def _rude_letters(self) -> frozenset[str]:
        return frozenset("".join(sorted(word)) for word in self.rude)

    def correct(self, word: str) -> str | None:
        """The rude word that this one misspells by its sound, or by swapping two letters."""
        for sound, words in self._by_sound.items():
            # Dropping a letter makes too many real words, such as Niger.
            if (alike := words.get(sound(word))) and len(word) >= len(alike):
                return alike
        if len(word) < _SHORTEST_SWAPPED or "".join(sorted(word)) not in self._rude_letters:
            return None
        swaps = (word[:i] + word[i + 1] + word[i] + word[i + 2 :] for i in range(1, len(word) - 2))
        return next((swap for swap in swaps if swap in self.rude), None)

    def split(self, letters: str) -> list[str] | None:
        """The fewest known words that spell these letters, preferring likely ones."""
        # For each prefix that can be spelt: its count of words, their ranks' sum, the last one's
        # start, and that word.
        paths = {0: (0, 0, 0, "")}
        find = self._likeliest if self.orthography.characters else self.find
        for start in range(len(letters)):
            if start not in paths:
                continue
            count, ranks, _, _ = paths[start]
            for end in range(start + 1, min(start + LONGEST_WORD, len(letters)) + 1):
                word = find(letters[start:end])
                if word and (len(word) > 2 or word in self.glue):
                    path = count + 1, ranks + self._ranks[word], start, word
                    paths[end] = min(path, paths.get(end, path))
        if (end := len(letters)) not in paths:
            return None
        words = []
        while end:
            _, _, end, word = paths[end]
            words.append(word)
        return words[::-1]
