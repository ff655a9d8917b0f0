"""Sets a candidate beside the shipped pipeline, on the dev posts."""

from pathlib import Path
from statistics import fmean

import spacy

from detox_spacy.labels import POST_CUTOFF, TOXIC
from detox_spacy.metrics import auc, pair_scores
from detox_spacy.training.evaluation.spans import f1_by_post, with_gold_spans
from detox_spacy.training.replay import read_examples, require_mapper

Figures = dict[str, float]

_FALSE_ALARMS = "clean posts flagged"
# How much worse each may be, since two runs of one recipe differ too.
_SLACK = {"AUC": 0.003, "toxic posts flagged": 0.02, _FALSE_ALARMS: 0.01, "span F1": 0.01}


def measure(pipeline: Path, dev: Path) -> Figures:
    nlp = spacy.load(pipeline)
    examples, spans_key = read_examples(nlp, dev), require_mapper(nlp).spans_key
    for example, doc in zip(examples, nlp.pipe(eg.text for eg in examples), strict=True):
        example.predicted = doc
    gold, scores = pair_scores(examples, TOXIC)
    flagged, f1s = (
        scores >= POST_CUTOFF,
        f1_by_post(with_gold_spans(examples, spans_key), spans_key),
    )
    figures = (auc(gold, scores), fmean(flagged[gold]), fmean(flagged[~gold]), fmean(f1s))
    return dict(zip(_SLACK, figures, strict=True))


def find_losses(shipped: Figures, candidate: Figures) -> list[str]:
    """The figures in which the candidate is clearly worse."""
    return [
        name
        for name, slack in _SLACK.items()
        if (shipped[name] - candidate[name]) * (-1 if name == _FALSE_ALARMS else 1) > slack
    ]
