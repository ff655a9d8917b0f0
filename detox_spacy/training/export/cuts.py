"""How much doubt sends a passage to the reader, fitted on the posts that the reader flags."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...arrays import Floats, sigmoid
from ...labels import POST_CUTOFF, TOXIC
from ...spans.tagger import EMPTY_LOGIT, Tagger

_ALL, _SMALL = "all posts", "small sources"


class Screening(NamedTuple):
    """How a screen does on dev. `cuts` has the highest that each group of posts would allow."""

    cut: float
    cuts: dict[str, float]
    missed: float
    clean_pieces_read: float
    drift: float


def highest_clean_logit(tagger: Tagger) -> float:
    """A post whose "toxic" logit is no higher is not flagged."""
    grid = np.linspace(EMPTY_LOGIT, -EMPTY_LOGIT, 4001)
    scores = tagger.post_calibrators.get(TOXIC, sigmoid)(grid)
    return float(grid[scores < POST_CUTOFF].max(initial=EMPTY_LOGIT))


def fit_cuts(doubts: Floats, sources: Sequence[str], max_missed: float) -> dict[str, float]:
    """For all posts and for each source, the highest cut that hides at most this share of them.

    Rude posts are easy, and would otherwise make up for a source of hostility with no rude word.
    Sources too small to allow one miss are pooled.
    """
    sizes = Counter(sources)
    groups = np.array([name if sizes[name] * max_missed >= 1 else _SMALL for name in sources])
    by_group = {name: doubts[groups == name] for name in sorted(set(groups.tolist())) if name}
    large = {name: own for name, own in by_group.items() if len(own) * max_missed >= 1}
    return {name: _highest_cut(own, max_missed) for name, own in {_ALL: doubts, **large}.items()}


def _highest_cut(doubts: Floats, max_missed: float) -> float:
    lowest_read = np.sort(doubts)[min(int(max_missed * len(doubts)), len(doubts) - 1)]
    return float(np.nextafter(np.float32(lowest_read), np.float32(-np.inf)))
