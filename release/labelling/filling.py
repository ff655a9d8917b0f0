"""Fills in the labels that a source's raters did not give. A label that people gave stays.

A fast pipeline reads every open post, and Detoxify gives a second opinion on those it suspects.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from detox_spacy.corpora.graded import GradedPost, clean_post
from detox_spacy.labels import (
    FAST,
    IDENTITY_ATTACK,
    POST_CUTOFF,
    SEVERE_TOXIC,
    THREAT,
    TOXIC,
    label_to_type,
)
from detox_spacy.scores import ScoredRanges
from detox_spacy.spans.gold import by_character

from ..corpora.sources import FOREIGN
from ..settings import Filling
from .teachers import ask_baseline, ask_pipeline, read_records

# Detoxify misses most threats and attacks on identities that have no rude word.
_TRUSTED = ("insult", "profanity", SEVERE_TOXIC)
# Below this, a post has no type and no toxic word.
_PLAINLY_CLEAN = 0.1
# Against the score of a teacher that labels every post.
_OWN_WEIGHT = 0.4
_CALM = clean_post("", "").cats
PIPELINE_SCORES, BASELINE_SCORES = "pipeline.xz", "baseline.xz"


def _judge(post: GradedPost, first: Mapping[str, float], second: Mapping[str, float]) -> float:
    # Detoxify's `toxic` is as high for swearing as for abuse, and its types tell the two apart.
    aimed = max(second[label] for label in ("insult", IDENTITY_ATTACK, THREAT))
    opinions = first[TOXIC], (second[TOXIC] + aimed) / 2
    if not (denied := [label for label in (IDENTITY_ATTACK, THREAT) if post.cats.get(label) == 0]):
        return float(np.mean(opinions))
    # Both teachers take talk about hate for hate. So they must agree, and one that sees what the
    # raters did not has misread the post.
    trust = np.prod([1 - scores[label] for scores in (first, second) for label in denied])
    return float(trust * np.sqrt(np.prod(opinions)))


def fill_post(
    post: GradedPost, first: ScoredRanges | None, second: Mapping[str, float] | None
) -> GradedPost:
    """`first` is the pipeline's record and `second` the baseline's scores, if they are known."""
    cats, marks = dict(post.cats), dict(post.marks)
    if first and second and TOXIC not in cats:
        guesses = {label: second[label] for label in _TRUSTED}
        cats = {TOXIC: _judge(post, first.cats, second), **guesses, **cats}
    if cats.get(TOXIC, 1) < _PLAINLY_CLEAN:
        clean = clean_post(post.text, post.source)
        return replace(post, cats={**clean.cats, **cats}, marks={**clean.marks, **marks})
    # The pipeline cannot say which words are toxic in a post that it finds clean.
    if first and TOXIC not in marks and min(first.cats[TOXIC], cats.get(TOXIC, 0)) >= POST_CUTOFF:
        marks[TOXIC] = by_character(first, [TOXIC], len(post.text))[:, 0]
    return replace(post, cats=cats, marks=marks)


def _is_open(post: GradedPost) -> bool:
    return TOXIC not in post.cats and post.source not in FOREIGN


def choose_posts(posts: Sequence[GradedPost], settings: Filling) -> Iterator[GradedPost]:
    """Drops the open English posts that the teachers are not to read."""
    open_sources, taken = {post.source for post in posts if _is_open(post)}, Counter[str]()
    for post in posts:
        # Where raters settled only the toxic posts, long posts would otherwise all be toxic.
        if len(post.text) <= settings.max_length or post.source not in open_sources:
            taken[post.source] += _is_open(post)
            most = settings.max_posts.get(post.source, len(posts))
            if not _is_open(post) or taken[post.source] <= most:
                yield post


def fill(
    posts: Sequence[GradedPost], settings: Filling, folder: Path, gpu_id: int
) -> list[GradedPost]:
    """The teachers' scores are kept in `folder`. A post that they do not settle stays open."""

    def needs_teacher(post: GradedPost) -> bool:
        if post.is_toxic and TOXIC not in post.marks and post.source not in FOREIGN:
            return len(post.text) <= settings.max_marked_length
        return _is_open(post) and len(post.text) <= settings.max_length

    asked = list(filter(needs_teacher, posts))
    records = ask_pipeline(settings.pipeline, [p.text for p in asked], folder / PIPELINE_SCORES)
    first = dict(zip(asked, records, strict=True))
    second = {post: _CALM for post in asked if first[post].cats[TOXIC] <= settings.baseline_above}
    asked = [post for post in asked if _is_open(post) and post not in second]
    texts = [post.text for post in asked]
    records = ask_baseline(settings.baseline, texts, folder / BASELINE_SCORES, gpu_id)
    second |= {post: record.cats for post, record in zip(asked, records, strict=True)}
    return [fill_post(post, first.get(post), second.get(post)) for post in posts]


def blend(post: GradedPost, record: ScoredRanges) -> GradedPost:
    """Each target is a weighted mean of a teacher's score and the post's own label, if any."""

    def mix(own: Any, taught: Any) -> Any:
        return np.where(np.isnan(own), taught, _OWN_WEIGHT * own + (1 - _OWN_WEIGHT) * taught)

    scores = by_character(record, list(record.scores), len(post.text)).T
    marks = {
        k: mix(post.marks.get(k, np.nan), row) for k, row in zip(record.scores, scores, strict=True)
    }
    # A teacher has learnt types from marked words only, and says nothing useful of the others.
    for label in filter(label_to_type, marks):
        marks[label][marks[TOXIC] < _PLAINLY_CLEAN] = np.nan
    cats = {k: float(mix(post.cats.get(k, np.nan), score)) for k, score in record.cats.items()}
    return replace(post, cats=cats, marks=marks)


def favour_doubted(posts: Sequence[GradedPost], name: str, easy_share: float) -> list[GradedPost]:
    """A clean English post weighs `easy_share` if the pipeline's screen is sure of it, up to 1."""
    clean = [post for post in posts if post.cats[TOXIC] < 1 and post.source not in FOREIGN]
    effort = {"components.detox_tagger.model.effort": FAST}
    records = read_records(name, [post.text for post in clean], **effort)
    doubts = {p: max(p.cats[TOXIC], r.cats[TOXIC]) for p, r in zip(clean, records, strict=True)}
    return [replace(post, weight=max(easy_share, doubts.get(post, 1) ** 0.5)) for post in posts]
