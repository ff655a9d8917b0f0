"""Gives each English post a graded `toxic` score, and marks the words that its raters did not."""

import zlib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from scipy.special import expit

from detox_spacy.corpora.graded import GradedPost, clean_post
from detox_spacy.labels import IDENTITY_ATTACK, POST_CUTOFF, TOXIC, label_to_type
from detox_spacy.scores import ScoredRanges
from detox_spacy.spans.gold import by_character, mix_targets
from detox_spacy.training.experiments.saved_scores import SavedScores

from ..corpora.sources import FOREIGN, WRITTEN
from ..settings import Teachers
from .teachers import ask_detoxify, ask_pipeline, ask_regression

# The weights of the teachers' logits. They add up to less than 1, which keeps the order of
# plainly clean posts worth learning.
_DETOXIFY, _REGRESSION = 0.35, 0.45
# What a post's own label counts for, beside a teacher's score.
_OWN_BESIDE_REGRESSION, _OWN_BESIDE_PIPELINE = 0.65, 0.4
# Below this, a post has no type and no toxic word.
_PLAINLY_CLEAN = 0.1
# A clean post that the regression is sure of is drawn this often, against one in doubt.
_EASY_WEIGHT = 0.4
DETOXIFY_SCORES = "detoxify.xz"


def _is_open(post: GradedPost) -> bool:
    return TOXIC not in post.cats and post.source not in FOREIGN


def choose_posts(posts: Sequence[GradedPost], settings: Teachers) -> Iterator[GradedPost]:
    """As many as Detoxify is to read. A source's toxic posts thin out as its open ones do."""
    open_sources, taken = {post.source for post in posts if _is_open(post)}, Counter[str]()
    # In an order that other posts do not change, so that the saved scores stay of use.
    for post in sorted(posts, key=lambda post: zlib.crc32(post.text.encode())):
        if len(post.text) <= settings.max_length or post.source not in open_sources:
            taken[post.source] += 1
            if taken[post.source] <= settings.max_posts.get(post.source, len(posts)):
                yield post


def _settle(post: GradedPost, regression: float, detoxify: Mapping[str, float]) -> dict[str, float]:
    """The scores of an open post. Both teachers take talk about an identity for an attack on it."""
    toxic = expit(_DETOXIFY * detoxify[TOXIC] + _REGRESSION * regression)
    types = {label: expit(detoxify[label]) for label in ("insult", "profanity")}
    attack = expit(detoxify[IDENTITY_ATTACK])
    if post.cats.get(IDENTITY_ATTACK) == 0:
        # The raters saw no attack, so only rudeness can make it more than plainly clean.
        toxic = min(toxic, max(np.mean([*types.values()]) * (1 - attack), _PLAINLY_CLEAN / 2))
    elif attack > max(_PLAINLY_CLEAN, *types.values()):
        return {}
    return {TOXIC: toxic, **types}


def grade(post: GradedPost, regression: float, detoxify: Mapping[str, float] | None) -> GradedPost:
    """Takes the teachers' logits. A community's post or a written one keeps its label."""
    cats, opinion = dict(post.cats), expit(regression)
    is_sure = post.source.startswith((*WRITTEN, "community"))
    if detoxify:
        cats = _settle(post, regression, detoxify) | cats
    elif TOXIC in cats and not is_sure:
        cats[TOXIC] = _OWN_BESIDE_REGRESSION * cats[TOXIC] + (1 - _OWN_BESIDE_REGRESSION) * opinion
    cats = {label: float(score) for label, score in cats.items()}
    if cats.get(TOXIC, 1) >= _PLAINLY_CLEAN:
        return replace(post, cats=cats)
    clean = clean_post(post.text, post.source)
    weight = 1.0 if is_sure else max(_EASY_WEIGHT, float(opinion) ** 0.5)
    marks = {**clean.marks, **post.marks}
    return replace(post, cats={**clean.cats, **cats}, marks=marks, weight=weight)


def grade_all(
    posts: Sequence[GradedPost], settings: Teachers, folder: Path, gpu_id: int
) -> list[GradedPost]:
    """Detoxify's scores are kept in `folder`. A post may stay open."""
    english = [post for post in posts if post.source not in FOREIGN]
    taught = [p for p in english if p.source in settings.regression_sources and TOXIC in p.cats]
    regression = ask_regression(taught, [post.text for post in english])
    texts = [post.text for post in english if _is_open(post)]
    logits = ask_detoxify(settings.detoxify, texts, folder / DETOXIFY_SCORES, gpu_id)
    detoxify = dict(zip(filter(_is_open, english), logits, strict=True))
    graded = [grade(p, own, detoxify.get(p)) for p, own in zip(english, regression, strict=True)]
    return graded + [post for post in posts if post.source in FOREIGN]


def mark_words(posts: Sequence[GradedPost], settings: Teachers) -> list[GradedPost]:
    """A toxic post without marks takes the saved tagger's, or if it is short, the pipeline's."""
    unmarked = [p for p in posts if p.is_toxic and TOXIC not in p.marks and p.source not in FOREIGN]
    short = [post.text for post in unmarked if len(post.text) <= settings.max_marked_length]
    # A pipeline cannot say which words are toxic in a post that it finds clean.
    records = {
        text: record
        for text, record in zip(short, ask_pipeline(settings.pipeline, short), strict=True)
        if record.cats[TOXIC] >= POST_CUTOFF
    }
    saved, texts = SavedScores(settings.saved_spans), {post.text for post in unmarked}
    records |= {text: saved[text] for text in texts.difference(saved.missing(texts))}

    def mark(post: GradedPost) -> GradedPost:
        scores = by_character(records[post.text], [TOXIC], len(post.text))[:, 0]
        return replace(post, marks={TOXIC: scores, **post.marks})

    return [mark(post) if post.text in records else post for post in posts]


def blend(post: GradedPost, record: ScoredRanges) -> GradedPost:
    """Each target is a weighted mean of a teacher's score and the post's own label, if any."""

    mix = partial(mix_targets, weight=1 - _OWN_BESIDE_PIPELINE)
    scores = by_character(record, list(record.scores), len(post.text)).T
    marks = {
        k: mix(post.marks.get(k, np.nan), row) for k, row in zip(record.scores, scores, strict=True)
    }
    # A teacher has learnt types from marked words only, and says nothing useful of the others.
    for label in filter(label_to_type, marks):
        marks[label][marks[TOXIC] < _PLAINLY_CLEAN] = np.nan
    cats = {k: float(mix(post.cats.get(k, np.nan), score)) for k, score in record.cats.items()}
    return replace(post, cats=cats, marks=marks)
