"""The individual raters' spans behind the Toxic Spans data."""

from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import numpy as np
from spacy.tokens import Doc

from ..arrays import Floats
from ..labels import TOXIC, UNTYPED
from ..spans.gold import set_marks
from ..tables.reading import read_table
from .posts import merge_ranges

# Matched by their first letters, as a few of the names are cut off.
_TYPE_NAMES = {"insu": "insult", "prof": "profanity", "iden": "identity_attack", "thre": "threat"}


class RatedPost(NamedTuple):
    """`markers` has the (start, end, type) spans of each rater who marked any."""

    text: str
    n_raters: int
    markers: list[list[tuple[int, int, str]]]

    def votes(self, kind: str | None = None) -> Floats:
        """How many raters marked each character, with this type or with any."""
        marked = np.zeros((len(self.markers), len(self.text)))
        for row, spans in zip(marked, self.markers, strict=True):
            for start, end, label in spans:
                if kind in (None, label):
                    row[start:end] = 1
        return marked.sum(axis=0)

    @property
    def ranges(self) -> list[tuple[int, int]]:
        """What a strict majority of the marking raters marked."""
        chosen = np.flatnonzero(2 * self.votes() > len(self.markers)).tolist()
        return merge_ranges((i, i + 1) for i in chosen)

    def annotate(self, doc: Doc) -> None:
        """Soft labels: the share of the marking raters who marked each character."""
        set_marks(doc, {TOXIC: self.votes() / len(self.markers)})


def read_rated_posts(folder: Path) -> list[RatedPost]:
    spans = defaultdict(list)
    for row in read_table(folder / "spans.csv", ["annotation", "type", "start", "end"]):
        kind = _TYPE_NAMES.get(row.text("type")[:4].lower(), UNTYPED)
        spans[row.text("annotation")].append((row.integer("start"), row.integer("end"), kind))
    raters = defaultdict(list)
    for row in read_table(folder / "annotations.csv", ["annotation", "comment_id"]):
        raters[row.text("comment_id")].append(spans[row.text("annotation")])
    posts = []
    for row in read_table(folder / "comments.csv", ["comment_id", "comment_text"]):
        rated = raters[row.text("comment_id")]
        posts.append(RatedPost(row.text("comment_text"), len(rated), list(filter(None, rated))))
    return posts
