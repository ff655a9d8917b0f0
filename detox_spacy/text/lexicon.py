"""The words that a disguised spelling may stand for."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

import regex

# The words that people run together with an insult, or leave beside a spaced one.
GLUE = frozenset(
    [
        "a",
        "an",
        "and",
        "are",
        "as",
        "ass",
        "at",
        "bag",
        "be",
        "big",
        "face",
        "go",
        "he",
        "head",
        "her",
        "him",
        "hole",
        "i",
        "is",
        "it",
        "me",
        "my",
        "of",
        "off",
        "she",
        "so",
        "such",
        "the",
        "them",
        "they",
        "this",
        "total",
        "u",
        "up",
        "ur",
        "we",
        "what",
        "you",
        "your",
        "youre",
    ]
)
_LONGEST_WORD = 20
# Rarer rude words are not worth the real words that would be mistaken for them.
_N_FREQUENT = 100
_SUFFIX = regex.compile(r"(?:s|es|ed|er|ers|ing|ly)$")
_SOUNDS = regex.compile(r"oo|ph|ck|z|y|(.)\1")
_SPELLINGS = {"oo": "u", "ph": "f", "ck": "k", "z": "s", "y": "i"}


def _sound(word: str) -> str:
    return _SOUNDS.sub(lambda match: match[1] or _SPELLINGS[match[0]], word)


class Lexicon:
    """Lower-case words, the likeliest first. A rude reading wins over a common one."""

    def __init__(self, rude: Sequence[str] = (), common: Sequence[str] = ()) -> None:
        self.rude = frozenset(rude)
        # Without common words, nothing shows that "therapist" is not two words.
        self.knows_language = bool(common)
        self.frequent = frozenset(rude[:_N_FREQUENT])
        self._ranks: dict[str, int] = {}
        for word in (*rude, *common, *sorted(GLUE)):
            self._ranks.setdefault(word, len(self._ranks))
        self._by_shape: dict[tuple[str, int], list[str]] = defaultdict(list)
        self._indexes: dict[tuple[str, int], dict[tuple[int, str], int]] = {}
        self._by_sound: dict[str, str] = {}
        for word in rude:
            self._by_shape[word[0], len(word)].append(word)
        for word in rude[:_N_FREQUENT]:
            self._by_sound.setdefault(_sound(word), word)

    def __contains__(self, word: str) -> bool:
        return word in self._ranks

    def unknown(self, words: Iterable[str]) -> set[str]:
        return {word for word in words if word not in self._ranks}

    def has_form(self, word: str) -> bool:
        """Whether the word, or the word less an English ending, is known."""
        return word in self._ranks or _SUFFIX.sub("", word) in self._ranks

    def best(self, readings: Iterable[str]) -> str | None:
        """The likeliest known word. A * after the first letter stands for any of a rude word."""
        words = (word for reading in readings for word in self._matches(reading))
        return min(words, key=self._ranks.__getitem__, default=None)

    def _matches(self, reading: str) -> Iterator[str]:
        if reading in self._ranks:
            yield reading
        elif "*" in reading:
            shape = reading[0], len(reading)
            if words := self._by_shape.get(shape):
                places, fitting = self._index(shape), (1 << len(words)) - 1
                for place in enumerate(reading):
                    fitting &= -1 if place[1] == "*" else places.get(place, 0)
                if fitting:
                    yield words[(fitting & -fitting).bit_length() - 1]

    def _index(self, shape: tuple[str, int]) -> dict[tuple[int, str], int]:
        """For each letter at each place, a bit for each word of this shape that has it there."""
        if shape not in self._indexes:
            places: dict[tuple[int, str], int] = defaultdict(int)
            for number, word in enumerate(self._by_shape[shape]):
                for place in enumerate(word):
                    places[place] |= 1 << number
            self._indexes[shape] = places
        return self._indexes[shape]

    def correct(self, word: str) -> str | None:
        """The rude word that this one misspells by its sound, or by swapping two letters."""
        alike = self._by_sound.get(_sound(word))
        # Dropping a letter makes too many real words, such as Niger.
        if alike and len(word) >= len(alike):
            return alike
        swaps = (word[:i] + word[i + 1] + word[i] + word[i + 2 :] for i in range(1, len(word) - 2))
        return next((swap for swap in swaps if swap in self.rude), None)

    def split(self, letters: str) -> list[str] | None:
        """The fewest known words that spell these letters, preferring likely ones."""
        # For each prefix: its count of words, the sum of their ranks, and the last word's start.
        paths: list[tuple[int, int, int] | None] = [(0, 0, 0)]
        for end in range(1, len(letters) + 1):
            steps = (
                (path[0] + 1, path[1] + self._ranks[word], start)
                for start in range(max(0, end - _LONGEST_WORD), end)
                if (path := paths[start])
                and (word := letters[start:end]) in self._ranks
                and (len(word) > 2 or word in GLUE)
            )
            paths.append(min(steps, default=None))
        words, end = [], len(letters)
        while end:
            if (path := paths[end]) is None:
                return None
            words.append(letters[path[2] : end])
            end = path[2]
        return words[::-1]
