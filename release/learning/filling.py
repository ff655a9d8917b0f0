"""Fills in the labels that a source's raters did not give. A label that people gave stays.

A fast pipeline reads every open post, and Detoxify gives a second opinion on those it suspects.
"""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch

from detox_spacy.labels import IDENTITY_ATTACK, POST_CUTOFF, SEVERE_TOXIC, THREAT, TOXIC
from detox_spacy.scores import ScoredRanges

from ..corpora.graded import GradedPost, clean_post
from ..corpora.sources import FOREIGN
from ..corpora.table import Table
from ..recipe import Filling
from .teachers import ask_baseline, ask_pipeline

# Detoxify misses most threats and attacks on identities that have no rude word.
_TRUSTED = ("insult", "profanity", SEVERE_TOXIC)
# Below this, a post has no type and no toxic word.
_PLAINLY_CLEAN = 0.1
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
        marks[TOXIC] = np.full(len(post.text), np.nan)
        for (start, end), score in zip(first.ranges.tolist(), first.scores[TOXIC], strict=True):
            marks[TOXIC][start:end] = score
    return replace(post, cats=cats, marks=marks)


def choose_posts(table: Table, settings: Filling) -> Table:
    """Drops the open English posts that the teachers are not to read."""
    sources, is_open = np.array(table.sources), np.isnan(table.cats[:, 0])
    is_open &= ~np.isin(sources, FOREIGN)
    # Where raters settled only the toxic posts, long posts would otherwise all be toxic.
    is_kept = (np.diff(table.bounds) <= settings.max_length) | ~np.isin(sources, sources[is_open])
    for source, most in settings.max_posts.items():
        is_kept[np.flatnonzero(is_kept & is_open & (sources == source))[most:]] = False
    return Table.of(list(table.posts(np.flatnonzero(is_kept).tolist())))


def fill(table: Table, settings: Filling, folder: Path, device: torch.device) -> Table:
    """The teachers' scores are kept in `folder`. A post that they do not settle stays open."""
    lengths, toxic = np.diff(table.bounds), table.cats[:, 0]
    is_english = np.array([source not in FOREIGN for source in table.sources])
    is_open = np.isnan(toxic) & (lengths <= settings.max_length)
    is_unmarked = (toxic >= POST_CUTOFF) & (lengths <= settings.max_marked_length)
    is_unmarked &= np.isnan(table.marks.at(table.bounds[:-1])[:, 0])

    def texts(rows: Iterable[int]) -> list[str]:
        return [table.texts[row] for row in rows]

    rows = np.flatnonzero(is_english & (is_open | is_unmarked)).tolist()
    records = ask_pipeline(settings.pipeline, texts(rows), folder / PIPELINE_SCORES)
    first = dict(zip(rows, records, strict=True))
    second = {row: _CALM for row in rows if first[row].cats[TOXIC] <= settings.baseline_above}
    rows = [row for row in rows if is_open[row] and row not in second]
    records = ask_baseline(settings.baseline, texts(rows), folder / BASELINE_SCORES, device)
    second |= {row: record.cats for row, record in zip(rows, records, strict=True)}
    posts = enumerate(table.posts(range(len(table.texts))))
    return Table.of([fill_post(post, first.get(row), second.get(row)) for row, post in posts])


def fill_variants(table: Table, settings: Filling, folder: Path, device: torch.device) -> Table:
    """For a table that was filled before it was varied. Its toxic posts have had their marks."""
    return fill(table, settings.model_copy(update={"max_marked_length": 0}), folder, device)
