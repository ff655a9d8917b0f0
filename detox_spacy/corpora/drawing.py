"""`detox.DrawnCorpus.v1`: reads a mix of sources, and spends the steps where they teach most."""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.training.corpus import walk_corpus
from spacy.util import registry

from ..scores import ScoredRanges, check_fraction
from ..spans.gold import GOLD_POSTS
from .docs import read_docs, to_example
from .graded import SOURCE, WEIGHT, GradedPost

# These count tokens. A row of joined posts should fit one window of the reader.
_MAX_JOINED_POST, _MAX_ROW = 50, 150
_ROW_END_CHANCE = 0.35
# Each takes the place of a post's last punctuation. "" leaves that as it is.
_JOINS = ("", "", "", " ", " ", ", ", ", and ", " but ")


def _lead_on(post: GradedPost, join: str) -> GradedPost:
    end = len(post.text.rstrip(".!? ")) if join else len(post.text)
    marks = {label: row[:end] for label, row in post.marks.items()}
    return replace(post, text=post.text[:end], marks=marks).insert(end, join or " ")


def join_posts(nlp: Language, references: Sequence[Doc]) -> Example:
    """One text in which each post keeps its own labels."""
    *leading, last = map(GradedPost.of, references)
    posts = [*(_lead_on(post, random.choice(_JOINS)) for post in leading), last]
    starts = np.cumsum([0, *(len(post.text) for post in posts)])
    ranges = np.column_stack([starts[:-1], starts[1:]])
    marks: dict[str, np.ndarray] = {}
    cats: dict[str, np.ndarray] = {}
    for i, post in enumerate(posts):
        for label, row in post.marks.items():
            marks.setdefault(label, np.full(ranges[-1, 1], np.nan))[slice(*ranges[i])] = row
        for label, score in post.cats.items():
            cats.setdefault(label, np.full(len(posts), np.nan))[i] = score
    worst = {label: float(np.nanmax(scores)) for label, scores in cats.items()}
    example = to_example(nlp, GradedPost("".join(post.text for post in posts), "", worst, marks))
    ScoredRanges(ranges=ranges, scores=cats).to_doc(example.reference, GOLD_POSTS)
    return example


@registry.readers("detox.DrawnCorpus.v1")
@dataclass(frozen=True, kw_only=True)
class DrawnCorpus:
    """Each call draws a new epoch, one file at a time. Set `[training] max_epochs = -1`.

    path: a corpus, or a folder of them.
    copies: how often an epoch draws a source's posts, on average, if not once.
    long_post: a post with four times so many tokens is drawn half as often, since it costs more
        and has one label all the same. 0 draws all lengths alike.
    joined: the share of short posts that are read in a row with others.
    """

    path: Path | None
    copies: dict[str, float] | None = None
    long_post: int = 0
    joined: float = 0.0
    augmenter: Callable | None = None

    def __post_init__(self) -> None:
        check_fraction("joined", self.joined)

    def count_draws(self, post: Doc) -> float:
        copies = (self.copies or {}).get(post.user_data.get(SOURCE, ""), 1)
        brevity = (self.long_post / max(len(post), self.long_post)) ** 0.5 if self.long_post else 1
        return copies * brevity * post.user_data.get(WEIGHT, 1)

    def _draw(self, nlp: Language) -> Iterator[Example]:
        # `spacy train` seeds the module's generator.
        paths = walk_corpus(self.path, ".spacy") if self.path else []
        is_empty = True
        for path in random.sample(paths, len(paths)):
            posts = read_docs(path)
            drawn = [p for p in posts for _ in range(int(self.count_draws(p) + random.random()))]
            for post in random.sample(drawn, len(drawn)):
                example, is_empty = Example(nlp.make_doc(post.text), post), False
                yield from self.augmenter(nlp, example) if self.augmenter else [example]
        # spaCy would ask for empty epochs for ever.
        if is_empty:
            raise ValueError(f"No post was drawn from {self.path}. Check the path and copies.")

    def __call__(self, nlp: Language) -> Iterator[Example]:
        row: list[Doc] = []
        for example in self._draw(nlp):
            if len(example) > _MAX_JOINED_POST or random.random() >= self.joined:
                yield example
                continue
            row.append(example.reference)
            if sum(map(len, row)) > _MAX_ROW or random.random() < _ROW_END_CHANCE:
                yield join_posts(nlp, row)
                row = []
        if row:
            yield join_posts(nlp, row)
