"""Listed words that flag their post, whatever a model makes of them."""

import re
from collections.abc import Sequence

import numpy as np

from ..arrays import Bools, Floats, as_ranges, cover_ranges
from .pieces import Pieces

_WORD = re.compile(r"[^\W\d_]+")
# Stands for a space, since a tagger stores its words with spaces between them.
GAP = "_"
_SURE_LOGIT = 3.0


class Slurs:
    """An entry of several words is a phrase in which a listed word is harmless.

    `columns` are those of the logits that a slur raises.
    """

    def __init__(self, entries: Sequence[str] = (), columns: Sequence[int] = ()) -> None:
        self.words = frozenset(entry for entry in entries if GAP not in entry)
        phrases = [r"[\s-]".join(map(re.escape, e.split(GAP))) for e in entries if GAP in e]
        self._harmless = re.compile(rf"\b(?:{'|'.join(phrases) or '(?!)'})\b", re.IGNORECASE)
        self.columns = np.array(columns, int)

    def _find(self, post: Pieces) -> Bools:
        text = self._harmless.sub(lambda phrase: " " * len(phrase[0]), post.text)
        found = [word.span() for word in _WORD.finditer(text) if word[0].lower() in self.words]
        return cover_ranges(as_ranges(found), len(text))[post.in_text[:, 1] - 1]

    def raise_logits(self, posts: Sequence[Pieces], logits: Floats) -> Floats:
        """`logits` has a row for each piece of each post in turn, and is changed."""
        first = 0
        for post in posts if self.words else ():
            if not self.words.isdisjoint(_WORD.findall(post.text.lower())):
                cells = np.ix_(first + np.flatnonzero(self._find(post)), self.columns)
                logits[cells] = np.maximum(logits[cells], _SURE_LOGIT)
            first += len(post.ids)
        return logits
