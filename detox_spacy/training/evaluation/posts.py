"""The figures of a pipeline's post scores, types and severity, as tables."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from spacy.training import Example

from ...arrays import Bools, Floats, as_ranges
from ...corpora.graded import IDENTITY, SOURCE
from ...scores import TOXIC
from ...spans.gold import graded_targets
from ...spans.labels import POST_CUTOFF, SEVERITY, SPAN_TYPES, TYPES
from .intervals import bootstrap, estimate_mean, summarise

# Rows by name. A cell is a count, a share, an Estimate as a dict, or None where it is undefined.
Table = dict[str, dict[str, Any]]

_CUTOFFS = (0.1, 0.3, 0.5, 0.7, 0.9)
_BINS = (0, 0.1, 0.3, 0.5, 0.7, 0.9, 1)


def auc(gold: Bools, scores: Floats) -> float:
    """The chance that a positive outscores a negative. Without both it is a half."""
    negatives = np.sort(scores[~gold])
    if not 0 < len(negatives) < len(gold):
        return 0.5
    below = sum(negatives.searchsorted(scores[gold], side).sum() for side in ("left", "right"))
    return float(below / 2 / gold.sum() / len(negatives))


def _share(values: Any) -> dict[str, float] | None:
    return estimate_mean(values)._asdict() if len(values) else None


def _labelled(examples: Sequence[Example], label: str) -> tuple[Bools, Floats]:
    pairs = [
        (eg.reference.cats[label], eg.predicted.cats[label])
        for eg in examples
        if label in eg.reference.cats and label in eg.predicted.cats
    ]
    gold, scores = np.array(pairs).reshape(-1, 2).T
    return gold >= POST_CUTOFF, scores


def _at_cutoff(gold: Bools, flagged: Bools) -> dict[str, Any]:
    return {"precision": _share(gold[flagged]), "recall": _share(flagged[gold])}


def _by_label(examples: Sequence[Example]) -> Table:
    table = {}
    for label in (TOXIC, *TYPES):
        gold, scores = _labelled(examples, label)
        if gold.any() and not gold.all():
            area = summarise(bootstrap(auc, gold, scores))._asdict()
            counts = {"posts": len(gold), "positive": int(gold.sum())}
            table[label] = {**counts, "AUC": area, **_at_cutoff(gold, scores >= POST_CUTOFF)}
    return table


def _calibration(gold: Bools, scores: Floats) -> Table:
    bins = np.digitize(scores, _BINS[1:-1])
    return {
        f"{low} to {high}": {
            "posts": int(inside.sum()),
            "mean score": float(scores[inside].mean()),
            "toxic": _share(gold[inside]),
        }
        for i, (low, high) in enumerate(pairwise(_BINS))
        if (inside := bins == i).any()
    }


def _by_group(examples: Sequence[Example], groups: Sequence[str], spans_key: str) -> Table:
    gold, scores = _labelled(examples, TOXIC)
    flagged = scores >= POST_CUTOFF
    marked = np.array([len(example.predicted.spans[spans_key]) > 0 for example in examples])
    table = {}
    for name in sorted(set(groups) - {""}):
        row: dict[str, Any] = {}
        for kind, is_kind in (("clean", ~gold), ("toxic", gold)):
            rows = is_kind & (np.array(groups) == name)
            row[kind] = int(rows.sum())
            row[f"{kind} flagged"] = _share(flagged[rows])
            row[f"{kind} with a span"] = _share(marked[rows])
        table[name] = row
    return table


def _span_types(examples: Sequence[Example], spans_key: str) -> Table:
    """Predicted spans that a rater marked too, by the type that most of those raters gave."""
    found = defaultdict(list)
    for example in examples:
        for span in example.predicted.spans[spans_key]:
            extent = as_ranges([(span.start_char, span.end_char)])
            shares = [graded_targets(example.reference, k, extent) for k in (*SPAN_TYPES, SEVERITY)]
            *types, severity = (np.nan if share is None else share[0] for share in shares)
            if not np.isnan([*types, severity]).any() and span._.severity is not None:
                gold = SPAN_TYPES[np.argmax(types)]
                for name in ("all", gold):
                    found[name].append((span.label_ == gold, abs(span._.severity - severity)))
    return {
        name: {
            "spans": len(found[name]),
            "type right": _share([right for right, _ in found[name]]),
            "severity error": _share([error for _, error in found[name]]),
        }
        for name in ("all", *SPAN_TYPES)
        if name in found
    }


def post_tables(examples: Sequence[Example], spans_key: str) -> dict[str, Table]:
    """The tables that both the pipeline and the corpus have the labels for."""
    examples = [eg for eg in examples if TOXIC in eg.reference.cats and TOXIC in eg.predicted.cats]
    gold, scores = _labelled(examples, TOXIC)

    def grouped(key: str) -> Table:
        groups = [example.reference.user_data.get(key, "") for example in examples]
        return _by_group(examples, groups, spans_key) if len(set(groups)) > 1 else {}

    tables = {
        "Posts": _by_group(examples, ["all"] * len(examples), spans_key),
        "Post scores by label": _by_label(examples),
        "Span types": _span_types(examples, spans_key),
        "By source": grouped(SOURCE),
        "By identity": grouped(IDENTITY),
    }
    if gold.any() and not gold.all():
        tables["Calibration"] = _calibration(gold, scores)
        tables["By cutoff of the toxic score"] = {
            str(cutoff): {
                **_at_cutoff(gold, scores >= cutoff),
                "clean flagged": _share(scores[~gold] >= cutoff),
            }
            for cutoff in _CUTOFFS
        }
    return {title: table for title, table in tables.items() if table}
