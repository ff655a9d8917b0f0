"""The figures of a pipeline's post scores, types and severity, as tables."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np
from spacy.training import Example

from ...arrays import Bools, Floats, as_ranges
from ...corpora.graded import IDENTITY, SOURCE
from ...labels import POST_CUTOFF, POST_ONLY, SEVERITY, SPAN_TYPES, TOXIC, TYPES
from ...metrics import auc, pair_scores
from ...spans.gold import graded_targets
from ...spans.mapper import SpanMapper
from .intervals import Table, bootstrap, estimate_mean, summarise
from .verdicts import Judged, Verdicts

_CUTOFFS = (0.1, 0.3, 0.5, 0.7, 0.9)
_BINS = (0, 0.1, 0.3, 0.5, 0.7, 0.9, 1)


def _rates(verdicts: Verdicts, threshold: float) -> dict[str, Any]:
    return {name: estimate_mean(values) for name, values in verdicts.outcomes(threshold).items()}


def _by_label(examples: Sequence[Example], judged: Sequence[Judged]) -> Table:
    table = {}
    for label in (TOXIC, *TYPES, *POST_ONLY):
        gold, scores = pair_scores(examples, label)
        if gold.any() and not gold.all():
            area = summarise(bootstrap(auc, gold, scores))
            counts = {"posts": len(gold), "positive": int(gold.sum())}
            table[label] = {
                **counts,
                "AUC": area,
                **_rates(Verdicts.of(judged, label), POST_CUTOFF),
            }
    return table


def _calibration(gold: Bools, scores: Floats) -> Table:
    bins = np.digitize(scores, _BINS[1:-1])
    return {
        f"{low} to {high}": {
            "posts": int(inside.sum()),
            "mean score": float(scores[inside].mean()),
            "toxic": estimate_mean(gold[inside]),
        }
        for i, (low, high) in enumerate(pairwise(_BINS))
        if (inside := bins == i).any()
    }


def _by_group(verdicts: Verdicts, marked: Bools, groups: Sequence[str]) -> Table:
    gold, flagged = verdicts.gold, verdicts.scores >= POST_CUTOFF
    table = {}
    for name in sorted(set(groups) - {""}):
        row: dict[str, Any] = {}
        for kind, is_kind in (("clean", ~gold), ("toxic", gold)):
            rows = is_kind & (np.array(groups) == name)
            row[kind] = int(rows.sum())
            row[f"{kind} flagged"] = estimate_mean(flagged[rows])
            row[f"{kind} with a span"] = estimate_mean(marked[rows])
        table[name] = row
    return table


def _span_types(examples: Sequence[Example], spans_key: str) -> Table:
    """Predicted spans that a rater marked too, by the type that most of those raters gave."""
    found = defaultdict(list)
    for example in examples:
        for span in example.predicted.spans[spans_key]:
            extent = as_ranges([(span.start_char, span.end_char)])
            *types, severity = graded_targets(example.reference, [*SPAN_TYPES, SEVERITY], extent)[0]
            if not np.isnan([*types, severity]).any() and span._.severity is not None:
                gold = SPAN_TYPES[np.argmax(types)]
                for name in ("all", gold):
                    found[name].append((span.label_ == gold, abs(span._.severity - severity)))
    return {
        name: {
            "spans": len(found[name]),
            "type right": estimate_mean([right for right, _ in found[name]]),
            "severity error": estimate_mean([error for _, error in found[name]]),
        }
        for name in ("all", *SPAN_TYPES)
        if name in found
    }


def post_tables(examples: Sequence[Example], mapper: SpanMapper) -> dict[str, Table]:
    """The tables that both the pipeline and the corpus have the labels for."""
    examples = [eg for eg in examples if TOXIC in eg.reference.cats and TOXIC in eg.predicted.cats]
    everything = replace(mapper.policy, thresholds={TOXIC: 0})
    found = mapper.predict((eg.predicted for eg in examples), everything)
    judged = [
        Judged(eg.reference.cats, v.cats, v.spans) for eg, v in zip(examples, found, strict=True)
    ]
    verdicts = Verdicts.of(judged)
    marked = np.array([len(eg.predicted.spans[mapper.spans_key]) > 0 for eg in examples])

    def grouped(key: str) -> Table:
        groups = [example.reference.user_data.get(key, "") for example in examples]
        return _by_group(verdicts, marked, groups) if len(set(groups)) > 1 else {}

    tables = {
        "Posts": _by_group(verdicts, marked, ["all"] * len(examples)),
        "Post scores by label": _by_label(examples, judged),
        "Span types": _span_types(examples, mapper.spans_key),
        "By source": grouped(SOURCE),
        "By identity": grouped(IDENTITY),
    }
    if verdicts.has_both_classes:
        tables["Calibration"] = _calibration(*pair_scores(examples, TOXIC))
        tables["By cutoff of the toxic score"] = {str(c): _rates(verdicts, c) for c in _CUTOFFS}
    return {title: table for title, table in tables.items() if table}
