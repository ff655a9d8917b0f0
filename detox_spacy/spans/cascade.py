"""An exported tagger's two models: the screen scores every piece, and the reader those in doubt."""

from collections.abc import Sequence
from itertools import accumulate, pairwise

import numpy as np

from ..arrays import Floats, find_stretches
from ..encoders.onnx import OnnxShim
from ..encoders.passages import spread_doubt
from ..encoders.screening import ScreenSession
from ..encoders.windows import Windowing
from ..labels import FAST, FULL
from .pieces import Pieces


def score_pieces(shim: OnnxShim, windowing: Windowing, posts: Sequence[Pieces]) -> Floats:
    """A row of logits for each piece of each post in turn. There must be a piece."""

    def read(passages: Sequence[Sequence[int]]) -> Floats:
        windows = [one for ids in passages for one in windowing.cover(ids, shim.wordpieces)]
        return np.concatenate(shim.run(windows))

    ids = [post.ids for post in posts]
    if (screen := shim.screen) is None or shim.effort == FULL:
        return read(ids)
    logits = screen.score(ids, shim.threads)
    if shim.effort == FAST:
        return logits
    passages, is_read = [], np.zeros(len(logits), bool)
    for post, first, doubt in find_doubts(screen, posts, logits, above=screen.cut):
        is_read[first : first + len(doubt)] = wanted = doubt > screen.cut
        passages += [post.ids[start:stop] for start, stop in find_stretches(wanted).tolist()]
    if passages:
        logits[is_read] = read(passages)
    return logits


def find_doubts(
    screen: ScreenSession, posts: Sequence[Pieces], logits: Floats, *, above: float
) -> list[tuple[Pieces, int, Floats]]:
    """Each post with a doubt above this, its first row, and each piece's passage's doubt."""
    ranges = np.concatenate([post.in_post for post in posts])
    doubt = np.where(ranges[:, 0] < ranges[:, 1], screen.doubt(logits), -np.inf)
    bounds = [0, *accumulate(len(post.ids) for post in posts)]
    n_doubted = np.diff(np.flatnonzero(doubt > above).searchsorted(bounds)).tolist()
    return [
        (posts[i], first, spread_doubt(doubt[first:stop], posts[i].text, posts[i].in_text))
        for i, (first, stop) in enumerate(pairwise(bounds))
        if n_doubted[i]
    ]
