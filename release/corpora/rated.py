"""The news comments with spans: the raters' own, and the span models' on the unlabelled pool."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

import numpy as np

from detox_spacy.corpora import raters
from detox_spacy.corpora.posts import Post, read_posts
from detox_spacy.corpora.toxic_spans import strict_dev
from detox_spacy.labels import TOXIC
from detox_spacy.spans.gold import by_character
from detox_spacy.tables.reading import read_table
from detox_spacy.training.experiments.saved_scores import SavedScores

from .graded import RATED, GradedPost, grade


def read_rated(folder: Path) -> dict[str, list[GradedPost]]:
    """All of the comments, and strict dev, trial and test with the spans to score."""
    official = {name: read_posts(folder / f"tsd_{name}.csv") for name in ("train", "trial", "test")}
    rated = raters.read_rated_posts(folder)
    graded = {post.text: grade(post) for post in rated}

    def with_ratings(posts: Sequence[Post]) -> list[GradedPost]:
        return [
            replace(graded.get(p.text) or GradedPost(p.text, RATED, {TOXIC: 1.0}), ranges=p.ranges)
            for p in posts
        ]

    return {
        "all": list(graded.values()),
        "dev": with_ratings(strict_dev(rated, chain(*official.values()))),
        **{name: with_ratings(official[name]) for name in ("trial", "test")},
    }


def read_news_pool(folder: Path, span_scores: Sequence[Path]) -> Iterator[GradedPost]:
    """Toxic comments, marked with the mean of the span models that have scored them."""
    models = list(map(SavedScores, span_scores))
    for row in read_table(folder / "test_toxic.csv", ["comment_text"]):
        text = row.text("comment_text")
        rows = [by_character(m[text], TOXIC, len(text)) for m in models if not m.missing([text])]
        marks = {TOXIC: np.mean(rows, axis=0)} if rows else {}
        yield GradedPost(text, "news pool", {TOXIC: 1.0}, marks)
