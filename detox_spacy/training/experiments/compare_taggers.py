"""Compares a plan's taggers and ensembles from their saved scores."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import spacy
from spacy.util import logger

from ...arrays import Floats, logit
from ...configs import resolve
from ...labels import TOXIC
from ...scores import ScoredRanges
from ...spans import rules
from ...spans.ensemble import combine
from ...spans.offsets import SPANS_KEY, marked_pieces
from .. import tuning
from ..evaluation.intervals import Table, estimate_mean
from ..evaluation.spans import f1_by_post
from ..replay import Replay, read_examples, read_span_examples, require_mapper
from .runner import Experiment

_VOTES = {
    "majority": rules.make_majority_rule(),
    "union": rules.make_union_rule(),
    "intersection": rules.make_intersection_rule(),
}
_MEAN = rules.make_mean_rule()
_FULL_STOP = "components.detox_tagger.model.cleaner.add_full_stop"

# A system's scores, or its F1, for each post of each corpus.
Records = Mapping[str, Sequence[ScoredRanges]]
F1s = dict[str, Floats]


def _tabulate(f1s: dict[str, Floats]) -> Table:
    """Each system's F1, and its paired difference from the first."""
    baseline = next(iter(f1s.values()))
    return {
        name: {"f1": estimate_mean(values), "difference": estimate_mean(values - baseline)}
        for name, values in f1s.items()
    }


def _combine(members: Sequence[Records], rule: rules.EnsembleRule) -> Records:
    return {
        corpus: [combine(post, rule) for post in zip(*(m[corpus] for m in members), strict=True)]
        for corpus in members[0]
    }


def _calibrate(experiment: Experiment, records: Records, corpus: str) -> Records:
    pairs = zip(experiment.read(corpus), records[corpus], strict=True)
    targets = np.concatenate([marked_pieces(doc, SPANS_KEY, post.ranges) for doc, post in pairs])
    logits = logit(np.concatenate([post.scores[TOXIC] for post in records[corpus]]))
    calibrator = resolve(tuning.fit_platt(logits, targets))
    return {
        name: [replace(p, scores={TOXIC: calibrator(logit(p.scores[TOXIC]))}) for p in posts]
        for name, posts in records.items()
    }


def _score(experiment: Experiment, name: str, records: Records, tune_on: str | None = None) -> F1s:
    """Through the span mapper of the tagger with this name, as it is or tuned."""
    nlp = experiment.load_mapper(name)
    mapper = require_mapper(nlp)
    corpora = {corpus: read_examples(nlp, experiment.corpus_path(corpus)) for corpus in records}
    for corpus, examples in corpora.items():
        for example, record in zip(examples, records[corpus], strict=True):
            record.to_doc(example.predicted, mapper.scores_from)
    if tune_on:
        logger.info("Tuning with the mapper of %s", name)
        tuning.fit_decoder(mapper, corpora[tune_on], min_threshold=0)
    for example in (example for examples in corpora.values() for example in examples):
        mapper(example.predicted)
    return {corpus: f1_by_post(examples, SPANS_KEY) for corpus, examples in corpora.items()}


def _tune(
    experiment: Experiment, members: dict[str, Records], corpus: str
) -> Iterator[tuple[str, F1s]]:
    """Each member with its best decoder, and the best ensemble of the two or more best members."""
    records = {name: _calibrate(experiment, own, corpus) for name, own in members.items()}
    tuned = {name: _score(experiment, name, own, corpus) for name, own in records.items()}
    yield from ((f"{name}, tuned", f1s) for name, f1s in tuned.items())
    ranked = sorted(tuned, key=lambda name: -tuned[name][corpus].mean())
    trials = {
        f"best ensemble: {kind} of {', '.join(ranked[:size])}": _score(
            experiment, ranked[0], _combine([records[n] for n in ranked[:size]], rule), corpus
        )
        for size in range(2, len(ranked) + 1)
        for kind, rule in (("mean", _MEAN), ("majority", _VOTES["majority"]))
    }
    if trials:
        yield max(trials.items(), key=lambda trial: trial[1][corpus].mean())


def compare(experiment: Experiment, *, tune_on: str | None = None) -> dict[str, Table]:
    """A table for each scored corpus. No choice is made on any but `tune_on` and dev."""
    texts = {corpus: [doc.text for doc in experiment.read(corpus)] for corpus in experiment.scored}
    members: dict[str, Records] = {}
    for name in experiment.plan.names:
        saved = experiment.saved(name)
        members[name] = {corpus: [saved[text] for text in own] for corpus, own in texts.items()}
    systems = {name: _score(experiment, name, records) for name, records in members.items()}
    for name, group in experiment.plan.ensembles.items():
        voters = [members[member] for member in group]
        combined = {kind: _combine(voters, rule) for kind, rule in _VOTES.items()}
        calibrated = [_calibrate(experiment, records, "dev") for records in voters]
        for kind, records in {**combined, "calibrated mean": _combine(calibrated, _MEAN)}.items():
            systems[f"{name}, {kind}"] = _score(experiment, group[0], records)
    if tune_on:
        systems.update(_tune(experiment, members, tune_on))
    return {
        corpus: _tabulate({name: f1s[corpus] for name, f1s in systems.items()}) for corpus in texts
    }


def compare_switches(pipeline: Path, dev: Path) -> Table:
    """The paper's order: gap filling alone, then with a full stop added, then neither."""
    pipelines = (spacy.load(pipeline, config={_FULL_STOP: added}) for added in (False, True))
    plain, stopped = (Replay(nlp, read_span_examples(nlp, dev)) for nlp in pipelines)
    f1s = {}
    for name, replay, fill_gaps in (
        ("gap filling", plain, True),
        ("gap filling and full stop", stopped, True),
        ("neither", plain, False),
    ):
        require_mapper(replay.nlp).fill_gaps = fill_gaps
        f1s[name] = f1_by_post(replay.run(), SPANS_KEY)
    return _tabulate(f1s)
