"""Compares a plan's taggers and its ensemble, and the switches that need no retraining."""

from collections.abc import Iterator
from pathlib import Path
from typing import cast

import spacy
from spacy.language import Language
from spacy.util import load_config, load_model_from_config, logger

from ...arrays import Floats
from ...spans import rules
from ...spans.ensemble import SpanEnsemble
from ...spans.models import RangeLogits
from ...spans.offsets import SPANS_KEY
from ..evaluation.intervals import estimate_mean
from ..evaluation.posts import Table
from ..evaluation.spans import f1_by_post
from ..replay import Replay, find_mapper, read_span_examples
from ..tuning import calibrate
from .assembly import ENSEMBLE, write_assembly_config
from .study import Study

_VOTES = {
    "majority": rules.make_majority_rule(),
    "union": rules.make_union_rule(),
    "intersection": rules.make_intersection_rule(),
}
_FULL_STOP = "components.detox_tagger.model.cleaner.add_full_stop"


def _replay(nlp: Language, corpus: Path) -> Replay:
    return Replay(nlp, read_span_examples(nlp, corpus))


def _score(replay: Replay) -> Floats:
    return f1_by_post(replay.run(), SPANS_KEY)


def _tabulate(f1s: dict[str, Floats]) -> Table:
    """Each system's F1, and its paired difference from the first."""
    baseline = next(iter(f1s.values()))
    return {
        name: {
            "f1": estimate_mean(values)._asdict(),
            "difference": estimate_mean(values - baseline)._asdict(),
        }
        for name, values in f1s.items()
    }


def _score_ensemble(
    study: Study, outputs: dict[str, dict[str, RangeLogits]]
) -> Iterator[tuple[str, str, Floats]]:
    nlp = load_model_from_config(load_config(write_assembly_config(study)), auto_fill=True)
    ensemble = cast(SpanEnsemble, nlp.get_pipe(ENSEMBLE))
    replays = {name: _replay(nlp, study.corpus / f"{name}.spacy") for name in outputs}
    for corpus, replay in replays.items():
        replay.outputs = {name: outputs[corpus][name] for name in study.plan.ensemble}
    for kind, rule in {**_VOTES, "calibrated mean": rules.make_mean_rule()}.items():
        if kind not in _VOTES:
            calibrate(replays["dev"])
        ensemble.rule = rule
        for corpus, replay in replays.items():
            yield corpus, f"ensemble, {kind}", _score(replay)


def compare(study: Study, *, with_test: bool) -> dict[str, Table]:
    """A table for dev, and for test if asked."""
    f1s: dict[str, dict[str, Floats]] = {"dev": {}, "test": {}} if with_test else {"dev": {}}
    outputs: dict[str, dict[str, RangeLogits]] = {corpus: {} for corpus in f1s}
    for name in study.plan.names:
        logger.info("Scoring %s", name)
        nlp = spacy.load(study.pipeline(name))
        for corpus, systems in f1s.items():
            replay = _replay(nlp, study.corpus / f"{corpus}.spacy")
            systems[name] = _score(replay)
            outputs[corpus][name] = replay.outputs["detox_tagger"]
    if study.plan.ensemble:
        logger.info("Scoring the ensemble")
        for corpus, name, values in _score_ensemble(study, outputs):
            f1s[corpus][name] = values
    return {corpus: _tabulate(systems) for corpus, systems in f1s.items()}


def compare_switches(pipeline: Path, dev: Path) -> Table:
    """The paper's order: gap filling alone, then with a full stop added, then neither."""
    plain, stopped = (
        _replay(spacy.load(pipeline, config={_FULL_STOP: added}), dev) for added in (False, True)
    )
    f1s = {}
    for name, replay, fill_gaps in (
        ("gap filling", plain, True),
        ("gap filling and full stop", stopped, True),
        ("neither", plain, False),
    ):
        find_mapper(replay.nlp).fill_gaps = fill_gaps
        f1s[name] = _score(replay)
    return _tabulate(f1s)
