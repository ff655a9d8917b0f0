"""Exports a screen, checks it against its original, and fits its cut. This imports torch."""

from collections.abc import Sequence
from copy import deepcopy
from itertools import accumulate
from typing import Any, cast

import numpy as np
import torch
from spacy.util import minibatch
from thinc.api import Model

from ...arrays import Floats, sigmoid
from ...corpora.graded import SOURCE
from ...encoders.convolutions import DILATIONS, get_module
from ...encoders.screening import ScreenSession, StoredScreen
from ...encoders.windows import Window
from ...labels import POST_CUTOFF, TOXIC
from ...spans.cascade import Reading, find_doubts, join_ids, slice_sentences
from ...spans.pieces import Pieces, get_wordpieces, read_pieces
from ...spans.tagger import Tagger
from ..replay import Replay
from .cuts import Screening, fit_cuts, highest_clean_logit
from .graphs import Graph

_NO_POST = -1
_LAST_ROW = np.int64(-1)


@torch.no_grad()
def build_screen_graph(model: Model) -> bytes:
    """The graph takes the pieces of many posts in one row, and the number of each piece's post.

    A convolution is written as one product for each piece, over it and its two neighbours.
    ONNX Runtime's own would round differently at each length.
    """
    graph, margin = Graph(), np.full(max(DILATIONS), _NO_POST, np.int64)
    screen, head = deepcopy(get_module(model.get_ref("encoder"))).cpu(), model.get_ref("head")
    table = screen.embed(torch.arange(len(screen.pretrained)))
    rows, width = graph.look_up(table, "input_ids"), head.get_dim("nI")
    column = np.array([1], np.int64)
    places = graph.add("Range", np.int64(0), graph.add("Size", "posts"), np.int64(1))
    places, own = graph.add("Unsqueeze", places, column), graph.add("Unsqueeze", "posts", column)
    posts = graph.add("Concat", margin, "posts", margin, axis=0)
    for step, layer in zip(DILATIONS, cast(Any, screen.layers), strict=True):
        near = graph.add("Add", places, np.array([-step, 0, step], np.int64))
        theirs = graph.add("Gather", posts, graph.add("Add", near, np.int64(len(margin))))
        # A neighbour beyond the post's edge is the row of zeros.
        near = graph.add("Where", graph.add("Equal", theirs, own), near, _LAST_ROW)
        padded = graph.add("Concat", rows, np.zeros((1, width), np.float32), axis=0)
        seen = graph.add("Flatten", graph.add("Gather", padded, near))
        weight = layer.weight.transpose(1, 2).reshape(width, -1)
        change = graph.exact_dense(seen, weight, layer.bias.detach())
        rows = graph.add("Add", rows, graph.add("Relu", change))
    logits = graph.exact_dense(rows, *(head.ops.to_numpy(head.get_param(k)) for k in ("W", "b")))
    return graph.to_bytes(logits, input_ids=["length"], posts=["length"])


def store_screen(screen: Tagger, tagger: Tagger, cut: float) -> StoredScreen:
    if TOXIC not in tagger.post_labels:
        raise ValueError(f"A screen needs '{tagger.name}' to have '{TOXIC}' in post_labels.")
    own, theirs = (
        (one.piece_labels, one.post_labels, get_wordpieces(one.model).whole_words())
        for one in (screen, tagger)
    )
    if own != theirs:
        raise ValueError(
            f"The screen has other labels or wordpieces than '{tagger.name}'. "
            "Train the screen for this tagger."
        )
    columns = [0, len(tagger.piece_labels) + tagger.post_labels.index(TOXIC)]
    graph = build_screen_graph(screen.model)
    return StoredScreen(graph=graph, reach=sum(DILATIONS), columns=columns, cut=cut)


def _measure_drift(screen: Tagger, posts: Sequence[Pieces], logits: Floats) -> float:
    """The mean difference in a post's highest score, for the column where it is most."""
    windows = [Window(post.ids, [], slice(None)) for post in posts if post.ids]
    parts = (screen.model.layers[0].predict(batch) for batch in minibatch(windows, 256))
    own = np.concatenate(list(map(screen.model.ops.to_numpy, parts)))
    firsts = [0, *accumulate(len(window.input_ids) for window in windows[:-1])]
    before, after = (sigmoid(np.maximum.reduceat(rows, firsts)) for rows in (own, logits))
    return float(np.abs(before - after).mean(axis=0).max())


def _sentence_doubts(
    session: ScreenSession, reading: Reading, posts: Sequence[Pieces]
) -> list[Floats]:
    """For each piece that the tagger scores, the cut below which the reader would see it."""
    passages = reading.split_all(posts)
    logits = session.score(slice_sentences(join_ids(posts), passages), threads=0)
    doubts = find_doubts(session, posts, logits)
    for start, stop, is_pair in passages:
        if not is_pair:
            doubts[start:stop] = doubts[start:stop].max()
    by_post = np.split(doubts, np.cumsum([len(post.ids) for post in posts])[:-1])
    return [
        own[post.in_post[:, 0] < post.in_post[:, 1]]
        for own, post in zip(by_post, posts, strict=True)
    ]


def export_screen(
    screen: Tagger, replay: Replay, name: str, *, max_missed: float, max_drift: float
) -> tuple[StoredScreen, Screening]:
    """A flagged post is hidden unless the reader sees one of the pieces that flag it."""
    tagger = cast(Tagger, replay.nlp.get_pipe(name))
    # The screen never flags a post that the reader has not seen.
    stored = store_screen(screen, tagger, line := highest_clean_logit(tagger))
    posts = read_pieces(tagger.model, (eg.predicted for eg in replay.examples), is_train=False)
    session = ScreenSession(stored)
    logits = session.score([post.ids for post in posts], threads=0)
    if not (drift := _measure_drift(screen, posts, logits)) <= max_drift:
        raise ValueError(
            f"The exported screen's scores differ from the PyTorch one's by {drift:.4f} on "
            f"average, above {max_drift}, so nothing was written. Accept more with --max-drift."
        )
    reading = tagger.model.attrs["reading"]
    doubts = _sentence_doubts(session, reading, posts)
    weight = replay.nlp.get_pipe_config(name)["model"].get("screen_weight", 0)
    read = tagger.model.ops.to_numpy(replay.predict(tagger).logits)
    both = reading.weigh(read, session.post_column, np.concatenate(doubts), weight)
    flags = np.split(both > line, np.cumsum(list(map(len, doubts)))[:-1])
    if not (flagged := [i for i, own in enumerate(flags) if own.any()]):
        raise ValueError(f"To fit the screen's cut, '{name}' must flag some of the dev posts.")
    references = [example.reference for example in replay.examples]
    needed = np.array([doubts[i][flags[i]].max() for i in flagged])
    cuts = fit_cuts(needed, [references[i].user_data.get(SOURCE, "") for i in flagged], max_missed)
    cut = stored["cut"] = min(line, *cuts.values())
    # A post without a label is clean if the tagger finds it so.
    clean = [
        doubt
        for doubt, doc, own in zip(doubts, references, flags, strict=True)
        if doc.cats.get(TOXIC, own.any()) < POST_CUTOFF
    ]
    share = sum(int((own > cut).sum()) for own in clean) / max(sum(map(len, clean)), 1)
    return stored, Screening(cut, cuts, float((needed <= cut).mean()), share, drift)
