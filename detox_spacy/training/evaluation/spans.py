"""The figures of a pipeline's spans against gold ones."""

from collections.abc import Sequence
from copy import copy
from statistics import fmean
from typing import Any

import numpy as np
from spacy.training import Example

from ...arrays import Floats, cover_ranges
from ...spans.covering import CoveringDecoder
from ...spans.mapper import SpanMapper
from ...spans.offsets import char_mask
from ...spans.scorer import compare_masks, score_post
from .intervals import estimate_mean

THRESHOLDS = [step / 20 for step in range(1, 20)]


def with_gold_spans(examples: Sequence[Example], spans_key: str) -> list[Example]:
    """An empty group counts: it says that the post has no span."""
    return [example for example in examples if spans_key in example.reference.spans]


def f1_by_post(examples: Sequence[Example], spans_key: str) -> Floats:
    return np.array(
        [
            compare_masks(char_mask(eg.predicted, spans_key), char_mask(eg.reference, spans_key)).f
            for eg in examples
        ]
    )


def _judge_at(mapper: SpanMapper, example: Example, thresholds: Sequence[float]) -> list[float]:
    """A covering decoder keeps some spans below the threshold, so each needs a trial of its own."""
    trial, gold, f1s = copy(mapper), char_mask(example.reference, mapper.spans_key), []
    for threshold in thresholds:
        trial.threshold = threshold
        (verdict,) = trial.predict([example.predicted])
        f1s.append(compare_masks(cover_ranges(verdict.marks, len(gold)), gold).f)
    return f1s


def f1_by_threshold(
    mapper: SpanMapper, examples: Sequence[Example], thresholds: Sequence[float]
) -> list[float]:
    if isinstance(mapper.decoder, CoveringDecoder):
        return np.mean([_judge_at(mapper, eg, thresholds) for eg in examples], axis=0).tolist()
    f1s: list[list[float]] = [[] for _ in thresholds]
    unfiltered = copy(mapper)
    unfiltered.threshold = 0
    verdicts = unfiltered.predict(example.predicted for example in examples)
    for example, verdict in zip(examples, verdicts, strict=True):
        gold = char_mask(example.reference, mapper.spans_key)
        n_gold, marked = int(gold.sum()), cover_ranges(verdict.marks, len(gold))
        ranges = [
            (span["score"], int(marked[inside].sum()), int((marked[inside] & gold[inside]).sum()))
            for span in verdict.spans
            for inside in [slice(span["start"], span["end"])]
        ]
        for scores, threshold in zip(f1s, thresholds, strict=True):
            predicted = sum(length for score, length, _ in ranges if score >= threshold)
            common = sum(hits for score, _, hits in ranges if score >= threshold)
            scores.append(score_post(common=common, predicted=predicted, gold=n_gold).f)
    return [fmean(scores) for scores in f1s]


def span_figures(mapper: SpanMapper, examples: Sequence[Example]) -> dict[str, Any]:
    """F1 with intervals for each kind of post that the corpus has, and F1 by threshold."""
    f1s = f1_by_post(examples, mapper.spans_key)
    marked = np.array([char_mask(eg.reference, mapper.spans_key).any() for eg in examples])
    groups = {"all": f1s, "with a gold span": f1s[marked], "without one": f1s[~marked]}
    table = {
        name: {"posts": len(values), "F1": estimate_mean(values)}
        for name, values in groups.items()
        if len(values)
    }
    curve = f1_by_threshold(mapper, examples, THRESHOLDS)
    return {
        "tables": {"Character F1": table},
        "threshold": mapper.threshold,
        "f1_by_threshold": [
            {"threshold": threshold, "f1": f1}
            for threshold, f1 in zip(THRESHOLDS, curve, strict=True)
        ],
    }
