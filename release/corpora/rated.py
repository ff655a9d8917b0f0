"""The news comments whose spans raters marked."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

from detox_spacy.corpora import raters
from detox_spacy.corpora.posts import Post, read_posts
from detox_spacy.corpora.toxic_spans import strict_dev
from detox_spacy.labels import TOXIC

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
