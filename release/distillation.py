"""Blends the scores of larger models into a corpus's labels, for a small model to learn from."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean

import numpy as np
import spacy

from detox_spacy.corpora.docs import read_docs, write_corpus
from detox_spacy.labels import TOXIC
from detox_spacy.scores import ScoredRanges
from detox_spacy.spans.gold import by_character
from detox_spacy.training.export.pipeline import to_onnx
from detox_spacy.training.replay import require_mapper

from .corpora.graded import GradedPost


def distil(teachers: Sequence[Path], corpus: Path, output: Path, *, int8: bool) -> int:
    """Write the corpus with its posts taught, and return how many were.

    `int8` exports each teacher first, which halves its time on a CPU.
    """
    posts = [GradedPost.from_doc(doc) for doc in read_docs(corpus)]
    texts = list(dict.fromkeys(post.text for post in posts if post.teacher_weight))
    by_teacher = [_score(teacher, texts, int8) for teacher in teachers]
    records = dict(zip(texts, zip(*by_teacher, strict=True), strict=True))
    write_corpus(
        (teach(post, records[post.text]) if post.teacher_weight else post for post in posts), output
    )
    return sum(post.teacher_weight > 0 for post in posts)


def _score(teacher: Path, texts: Sequence[str], int8: bool) -> list[ScoredRanges]:
    nlp = to_onnx(spacy.load(teacher)) if int8 else spacy.load(teacher)
    mapper = require_mapper(nlp)
    records = []
    for doc in nlp.pipe(texts, disable=[mapper.name]):
        records.append(ScoredRanges.from_doc(doc, mapper.scores_from))
        if TOXIC not in records[-1].cats:
            raise ValueError(f"{teacher} cannot teach: '{TOXIC}' is not in its post_labels.")
    return records


def teach(post: GradedPost, records: Sequence[ScoredRanges]) -> GradedPost:
    """Where the post has no label, the teachers' mean stands alone. Types and severity stay."""
    weight, length = post.teacher_weight, len(post.text)
    # A character that one teacher did not read, such as a space, gets no label from the others.
    taught = np.mean([by_character(record, TOXIC, length) for record in records], axis=0)
    own = post.marks.get(TOXIC, taught)
    blended = own + weight * (taught - own)
    marks = np.where(np.isnan(blended), np.fmax(own, taught), blended)
    score = fmean(record.cats[TOXIC] for record in records)
    score = weight * score + (1 - weight) * post.cats.get(TOXIC, score)
    return replace(
        post,
        cats={**post.cats, TOXIC: score},
        marks={**post.marks, TOXIC: marks},
        teacher_weight=0.0,
    )
