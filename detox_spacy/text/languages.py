"""Which of the loaded pipelines' languages a post is in, or which other one."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from functools import cache
from itertools import filterfalse
from typing import Any, NamedTuple

import regex
from py3langid.langid import MODEL_FILE, LanguageIdentifier
from spacy.lang.en.stop_words import STOP_WORDS as ENGLISH_STOP_WORDS

from .runs import Runs
from .scripts import UNSPACED

# spaCy's code for a multilingual pipeline.
ANY_LANGUAGE = "xx"
# The detector's codes for no language, and for Nigerian Pidgin, which chat English resembles.
_NOT_FOREIGN = ("zxx", "pcm")
# More text takes longer, and hardly changes the answer.
_SAMPLE_LENGTH = 450
_NOT_PROSE = re.compile(r"(?:https?://|www\.|[@#])\S+|</?[a-zA-Z][^<>]{0,200}>|&\w{1,8};")
_NOT_PROSE_HINT = re.compile(r"[@#<&/]|www\.")
_ASCII_WORDS = Runs("a-z0-9_")
# In a script without spaces, two letters count as a word.
_UNSPACED = f"[{UNSPACED}]"
_WORD = regex.compile(
    rf"{_UNSPACED}{{1,2}}|(?<![\p{{Latin}}\d_])[[\p{{L}}\p{{M}}]--{_UNSPACED}]++(?![\d_])", regex.V1
)
_LATIN = regex.compile(r"\p{Latin}")
# One letter, alone or over and over, is a face, a laugh or a formula.
_TWO_LETTERS = regex.compile(r"(\p{L})\p{M}*(?!\1)\p{L}")
# Laughter, a stretched word, or small capitals.
_PLAYFUL = re.compile(r"(..?)\1\1|[\u0250-\u02af\u1d00-\u1dbf].*[\u0250-\u02af\u1d00-\u1dbf]")

# The detector is asked about a post with this share of unknown words, or in another script.
_MIN_UNKNOWN, _MIN_OTHER_SCRIPT = 0.15, 0.4
# How many times likelier than any loaded language another must be, by the number of unknown words.
# Short chat looks a little like anything.
_ODDS = {1: 100, 2: 20, 3: 10, 4: 5}
# For a post that has some of a loaded language's little words, or only two words.
_CAUTION = 5
# With fewer words than this to go by, an unknown one means nothing, and the detector must be surer.
_MIN_VOCABULARY, _BLIND_ODDS, _BLIND_CHANCE = 10_000, 300, 0.3
# A post with fewer words is read by every pipeline.
_FEW_WORDS = 6


@cache
def load_detector() -> Any:
    """It takes most of a second and 100 MB, so it waits for the first post that needs it."""
    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)


def drop_region(code: str) -> str:
    return code.strip().replace("_", "-").partition("-")[0].lower()


class Vocabulary(NamedTuple):
    """The words of one pipeline's language. `known` includes the others."""

    stop: frozenset[str]
    rude: frozenset[str]
    known: frozenset[str]

    @classmethod
    def of(cls, stop: Iterable[str], rude: Iterable[str], common: Iterable[str]) -> "Vocabulary":
        stop, rude = frozenset(stop), frozenset(rude)
        # A pipeline of any language knows many English words, and yet does not read English.
        return cls(stop, rude, (rude.union(common) - ENGLISH_STOP_WORDS) | stop)

    def is_needed(self, words: set[str], beside: "Vocabulary") -> bool:
        """Whether a post that is mostly in another language has some of this one."""
        little_words = [word for word in (words & self.stop) - beside.stop if len(word) > 2]
        only_ours = ((words & self.rude) - beside.rude) | ((words & self.known) - beside.known)
        return bool(only_ours) or len(little_words) > 1


class Route(NamedTuple):
    """The languages to read a post in, likeliest first, and its own if no pipeline reads that."""

    languages: tuple[str, ...]
    foreign: str | None = None


def _find_words(text: str) -> list[str]:
    if text.isascii():
        prose = _NOT_PROSE.sub(" ", text) if _NOT_PROSE_HINT.search(text) else text
        return list(filter(str.isalpha, _ASCII_WORDS.findall(prose.lower())))
    return _WORD.findall(_NOT_PROSE.sub(" ", unicodedata.normalize("NFKC", text)).lower())


def _is_latin(word: str) -> bool:
    return word.isascii() or bool(_LATIN.search(word))


def _sample(text: str) -> str:
    """A long post's start, middle and end."""
    if len(text) <= _SAMPLE_LENGTH:
        return text
    text, size = _NOT_PROSE.sub(" ", text), _SAMPLE_LENGTH // 3
    step = max(size, (len(text) - size) // 2)
    return " ".join(text[start : start + size] for start in (0, step, 2 * step))


class Languages:
    def __init__(self, vocabularies: Mapping[str, Vocabulary]) -> None:
        self._vocabularies = vocabularies
        self.codes = tuple(vocabularies)
        self._known = frozenset().union(*(own.known for own in vocabularies.values()))
        self._little_words = {w for own in vocabularies.values() for w in own.stop if len(w) > 2}

    def reads(self, code: str) -> bool:
        return drop_region(code) in self.codes or ANY_LANGUAGE in self.codes

    def route(self, text: str, named: str | None = None, *, detect: bool = True) -> Route:
        """A `named` language is believed. Without `detect`, no other post is called foreign."""
        if named:
            code: str | None = drop_region(named)
        else:
            code = self._find_foreign(text) if detect and self.codes != (ANY_LANGUAGE,) else None
        if code is None:
            return Route(self.codes if len(self.codes) == 1 else self._choose(text))
        for own in (code, ANY_LANGUAGE):
            if own in self.codes:
                return Route((own,))
        return Route(self.codes, code)

    def _choose(self, text: str) -> tuple[str, ...]:
        words = _find_words(text)
        distinct, own = set(words), self._vocabularies
        counts = {code: len(distinct & own[code].stop) for code in self.codes}
        main, *others = sorted(self.codes, key=counts.__getitem__, reverse=True)
        if len(words) >= _FEW_WORDS and counts[main] > counts[others[0]]:
            others = [code for code in others if own[code].is_needed(distinct, own[main])]
        return main, *others

    def _find_foreign(self, text: str) -> str | None:
        words = _find_words(_sample(text))
        unknown = list(filterfalse(self._known.__contains__, words))
        if not unknown or len(unknown) < _MIN_UNKNOWN * len(words):
            return None
        other_script = [word for word in unknown if not _is_latin(word)]
        if len(other_script) >= _MIN_OTHER_SCRIPT * len(words):
            is_prose = any(map(_TWO_LETTERS.search, other_script))
            return self._detect(other_script, min(_ODDS.values())) if is_prose else None
        # The detector goes by bytes, so a few words in another script would outweigh the rest.
        words = [word for word in words if _is_latin(word) and not _PLAYFUL.search(word)]
        n_unknown = min(sum(len(w) > 1 for w in set(words).intersection(unknown)), max(_ODDS))
        is_doubtful = len(words) <= 2 or not self._little_words.isdisjoint(words)
        if n_unknown <= is_doubtful:
            return None
        if len(self._known) < _MIN_VOCABULARY:
            return self._detect(words, _BLIND_ODDS, _BLIND_CHANCE)
        return self._detect(words, _ODDS[n_unknown] * (_CAUTION if is_doubtful else 1))

    def _detect(self, words: list[str], odds: float, min_chance: float = 0) -> str | None:
        ranking = load_detector().rank(" ".join(words))
        (likeliest, chance), chances = ranking[0], dict(ranking)
        # A language that the detector does not know cannot be ruled out.
        ours = max(chances.get(code, code != ANY_LANGUAGE) for code in self.codes)
        is_sure = chance >= max(odds * ours, min_chance) and likeliest not in _NOT_FOREIGN
        return likeliest if is_sure else None
