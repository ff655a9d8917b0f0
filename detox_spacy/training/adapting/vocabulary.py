"""How ordinary a word is, which limits what a small sample may teach about it."""

from collections import Counter
from collections.abc import Iterable

from spacy.language import Language

from .wordlists import FRIENDLY, HARSH, REAL_LIFE

# Words up to this rank say nothing against a post.
_BASIC_RANK = 300
# Words up to this rank are never suggested for a list.
_COMMON_RANK = 5000
_LAST_RANK = 20_000
# Without a lexicon, any word may be a common one.
_UNKNOWN_RANK = 2000
# By Zipf's law, the word of rank r is in about this many posts in r.
_ZIPF = 1.5
# A neutral word may be a topic that some write of all day, and friends swear too.
_NEUTRAL_FACTOR, _RUDE_FACTOR, _HARSH_FACTOR = 4.0, 2.0, 0.3


def count_posts(posts: Iterable[Iterable[str]]) -> Counter[str]:
    """For each word, the posts that have it."""
    return Counter(word for words in posts for word in set(words))


class Vocabulary:
    """Ranks come from the lexicon of the pipeline's normalizer, which lists common words first."""

    def __init__(self, nlp: Language) -> None:
        stored = (getattr(pipe, "cfg", {}).get("words") for _, pipe in nlp.pipeline)
        lexicon = next(filter(None, stored), {"rude": "", "common": ""})
        self.stop_words = set(nlp.Defaults.stop_words)
        self.rude = set(lexicon["rude"].split()) - self.stop_words
        self._ranks = {word: rank for rank, word in enumerate(lexicon["common"].split(), start=1)}
        self._unlisted = _LAST_RANK if self._ranks else _UNKNOWN_RANK
        friendly = FRIENDLY.get(nlp.lang or "", "").split()
        self._ranks |= dict.fromkeys([*self.stop_words, *friendly], 1)
        self.rude.difference_update(friendly)
        self._harsh = set(HARSH.get(nlp.lang or "", "").split())
        self.real_life = set(REAL_LIFE.get(nlp.lang or "", "").split())

    def _rank(self, word: str) -> int:
        """The lexicon lacks marks, numbers, letters and contractions, which are everywhere."""
        is_word = len(word) > 1 and word.isalnum() and not word[0].isdigit()
        return min(self._ranks.get(word, self._unlisted), _LAST_RANK) if is_word else 1

    def is_basic(self, word: str) -> bool:
        return self._rank(word) <= _BASIC_RANK and word not in self.rude

    def is_common(self, word: str) -> bool:
        return self._rank(word) <= _COMMON_RANK

    def is_neutral(self, word: str) -> bool:
        return word not in self.rude and word not in self._harsh

    def share_of_posts(self, word: str) -> float:
        """An estimate of how much friendly text has this word."""
        factor = _RUDE_FACTOR if word in self.rude else _NEUTRAL_FACTOR
        return (_HARSH_FACTOR if word in self._harsh else factor) * _ZIPF / self._rank(word)
