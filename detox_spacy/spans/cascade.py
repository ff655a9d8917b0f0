"""Reads posts a passage at a time. With a screen, the reader sees only the passages in doubt."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import accumulate, chain, pairwise

import numpy as np

from ..arrays import Bools, Floats
from ..encoders.onnx import OnnxShim
from ..encoders.passages import Passage, find_passages
from ..encoders.screening import ScreenSession
from ..encoders.windows import Window, Windowing
from ..encoders.wordpieces import Wordpieces
from ..labels import FAST, FULL
from .pieces import Pieces

# A pair is read if the screen's logit for it is this much above those for its sentences.
_PAIR_GAIN = 0.3


@dataclass(frozen=True)
class Reading:
    """How a tagger's reader takes its posts. Passages count pieces through all of the posts.

    `grave_columns` are those of a post's threat and identity attack, which the tagger gives.
    """

    windowing: Windowing
    by_sentence: bool = False
    grave_columns: tuple[int, ...] = ()

    def split(self, post: Pieces, first: int) -> list[Passage]:
        if not self.by_sentence or not post.ids:
            return [Passage(first, first + len(post.ids))] if post.ids else []
        own = find_passages(post.text, post.in_text)
        return [Passage(first + start, first + stop, is_pair) for start, stop, is_pair in own]

    def split_all(self, posts: Sequence[Pieces]) -> list[Passage]:
        return list(chain.from_iterable(map(self.split, posts, _find_bounds(posts))))

    def cover(self, texts: Sequence[Sequence[int]], wordpieces: Wordpieces) -> list[Window]:
        return [window for ids in texts for window in self.windowing.cover(ids, wordpieces)]

    def read_all(
        self, posts: Sequence[Pieces], wordpieces: Wordpieces, run: Callable[[list[Window]], Floats]
    ) -> Floats:
        """A row of logits for each piece of each post in turn. There must be a piece."""
        ids, passages = join_ids(posts), self.split_all(posts)
        rows = run(self.cover(_slice_ids(ids, passages), wordpieces))
        return _merge(np.empty((len(ids), rows.shape[1]), np.float32), passages, rows)

    def weigh(self, rows: Floats, column: int, opinions: Floats, screen_weight: float) -> Floats:
        """The post's "toxic", from the reader's `column` and the screen's opinion of each row."""
        own = rows[:, column]
        if not screen_weight:
            return own
        # Hate and threats often have no rude word, so the screen must not excuse them.
        floor = rows[:, self.grave_columns].max(axis=1, initial=-np.inf)
        return np.maximum(own + screen_weight * (opinions - own), floor)


def _slice_ids(ids: list[int], passages: Sequence[Passage]) -> list[list[int]]:
    return [ids[start:stop] for start, stop, _ in passages]


def slice_sentences(ids: list[int], passages: Sequence[Passage]) -> list[list[int]]:
    """The screen takes each alone, or a calm neighbour could keep it from the reader."""
    return _slice_ids(ids, [passage for passage in passages if not passage.is_pair])


def join_ids(posts: Sequence[Pieces]) -> list[int]:
    return list(chain.from_iterable(post.ids for post in posts))


def _find_bounds(posts: Sequence[Pieces]) -> list[int]:
    return [0, *accumulate(len(post.ids) for post in posts)]


def _find_rows(passages: Sequence[Passage]) -> list[int]:
    return [0, *accumulate(stop - start for start, stop, _ in passages)]


def _merge(logits: Floats, passages: Sequence[Passage], rows: Floats) -> Floats:
    """A piece keeps its highest logits, so no context can lower what its sentence scores alone."""
    for (start, stop, is_pair), first in zip(passages, _find_rows(passages), strict=False):
        own = rows[first : first + stop - start]
        logits[start:stop] = np.maximum(logits[start:stop], own) if is_pair else own
    return logits


def score_pieces(shim: OnnxShim, reading: Reading, posts: Sequence[Pieces]) -> Floats:
    """A row of logits for each piece of each post in turn. There must be a piece."""
    if (screen := shim.screen) is None:
        return reading.read_all(posts, shim.wordpieces, shim.run)
    screen_all = partial(screen.score, threads=shim.threads)
    if shim.effort == FAST:
        return screen_all([post.ids for post in posts])
    ids, passages = join_ids(posts), reading.split_all(posts)
    logits = screen_all(slice_sentences(ids, passages))
    if shim.effort != FULL:
        passages = _find_doubted(passages, find_doubts(screen, posts, logits) > screen.cut)
        if not passages:
            return logits
    alone = _screen_pairs(screen_all, ids, passages, logits)
    firsts = _find_rows(passages)[:-1]
    opinions = np.maximum.reduceat(alone[:, screen.post_column], firsts)
    if shim.effort != FULL:
        wanted = _choose(passages, np.maximum.reduceat(screen.doubt(alone), firsts), screen.cut)
        if not wanted:
            return logits
        passages, opinions = [passages[i] for i in wanted], opinions[wanted]
    texts = _slice_ids(ids, passages)
    rows = shim.run(reading.cover(texts, shim.wordpieces))
    opinions = np.repeat(opinions, list(map(len, texts)))
    column = screen.post_column
    rows[:, column] = reading.weigh(rows, column, opinions, shim.screen_weight)
    return _merge(logits, passages, rows)


def _screen_pairs(
    screen_all: Callable[[list[list[int]]], Floats],
    ids: list[int],
    passages: Sequence[Passage],
    logits: Floats,
) -> Floats:
    """Each passage's rows without its neighbours'. `logits` has those of the sentences already."""
    pairs = [passage for passage in passages if passage.is_pair]
    rows = screen_all(_slice_ids(ids, pairs)) if pairs else logits
    anew = dict(zip(pairs, pairwise(_find_rows(pairs)), strict=True))
    return np.concatenate(
        [rows[slice(*anew[one])] if one.is_pair else logits[slice(*one[:2])] for one in passages]
    )


def find_doubts(screen: ScreenSession, posts: Sequence[Pieces], logits: Floats) -> Floats:
    """One for each piece. A piece that the cleaner added is only context."""
    ranges = np.concatenate([post.in_post for post in posts])
    return np.where(ranges[:, 0] < ranges[:, 1], screen.doubt(logits), -np.inf)


def _find_doubted(passages: Sequence[Passage], is_doubted: Bools) -> list[Passage]:
    n_before = [0, *np.cumsum(is_doubted).tolist()]
    return [one for one in passages if n_before[one.start] < n_before[one.stop]]


def _choose(passages: Sequence[Passage], doubts: Floats, cut: float) -> list[int]:
    """The sentences in doubt, and the pairs that are worse than their sentences."""
    by_start: dict[int, float] = {}
    by_stop: dict[int, float] = {}
    wanted = []
    for i, ((start, stop, is_pair), doubt) in enumerate(
        zip(passages, doubts.tolist(), strict=True)
    ):
        if is_pair:
            doubt -= max(by_start.get(start, cut), by_stop.get(stop, cut), cut) + _PAIR_GAIN - cut
        else:
            by_start[start] = by_stop[stop] = doubt
        if doubt > cut:
            wanted.append(i)
    return wanted
