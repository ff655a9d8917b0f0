"""The news comments whose spans raters marked."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

import numpy as np

from detox_spacy.corpora import raters
from detox_spacy.corpora.graded import GradedPost
from detox_spacy.corpora.posts import Post, read_posts
from detox_spacy.corpora.toxic_spans import strict_dev
from detox_spacy.labels import SEVERITY, SPAN_TYPES, TOXIC, TYPES

RATED = "toxic_spans"


def stretch(score: float, no: float, yes: float) -> float:
    return float(np.clip((score - no) / (yes - no), 0, 1))


def chance_of_majority(share: float) -> float:
    """A soft label for "at least half of the raters say so", from the share of a few who did."""
    return stretch(share, 0.2, 0.7)


def grade(post: raters.RatedPost) -> GradedPost:
    """Every post of the raters' data set was rated toxic before its spans were marked."""
    votes, cats = post.votes(), {TOXIC: 1.0}
    marks = {SEVERITY: votes / post.n_raters}
    with np.errstate(invalid="ignore"):
        marks |= {kind: post.votes(kind) / votes for kind in SPAN_TYPES}
    if len(post.markers) > 1:
        marks[TOXIC] = votes / len(post.markers)
        for kind in TYPES:
            users = sum(any(span[2] == kind for span in spans) for spans in post.markers)
            cats[kind] = chance_of_majority(users / len(post.markers))
    return GradedPost(post.text, RATED, cats, marks)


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
