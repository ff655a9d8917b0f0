"""Fits a trained pipeline's calibration, decoder and threshold to a dev corpus."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple, cast

import numpy as np
import spacy
from spacy.training import Example
from spacy.util import registry

from ..arrays import Floats
from ..extras import import_sklearn
from ..spans.mapper import SpanMapper
from ..spans.tagger import Tagger
from .evaluation.spans import THRESHOLDS, f1_by_threshold
from .replay import Replay, find_mapper, read_span_examples

_DECODERS: list[dict[str, Any]] = [
    *({"@misc": "detox.CutoffDecoder.v1", "cutoff": step} for step in THRESHOLDS),
    *({"@misc": "detox.RelativeDecoder.v1", "ratio": step} for step in THRESHOLDS),
]


class Tuned(NamedTuple):
    """`settings` are config overrides for `spacy.load`."""

    settings: dict[str, Any]
    dev_f1: float
    untuned_dev_f1: float


def resolve(block: dict[str, Any]) -> Any:
    return registry.resolve({"it": block})["it"]


def tune(pipeline: Path, dev: Path, *, min_threshold: float) -> Tuned:
    """The threshold has a floor, as toxic dev posts cannot show its cost on clean ones."""
    nlp = spacy.load(pipeline)
    mapper = find_mapper(nlp)
    replay = Replay(nlp, read_span_examples(nlp, dev))
    (untuned,) = f1_by_threshold(mapper, replay.run(), [mapper.threshold])
    settings = calibrate(replay)
    thresholds = [min_threshold, *(step for step in THRESHOLDS if step > min_threshold)]
    trials = _try_decoders(mapper, replay.run(), thresholds)
    f1, threshold, decoder = max(trials, key=lambda trial: trial[0])
    settings[f"components.{mapper.name}.decoder"] = decoder
    settings[f"components.{mapper.name}.threshold"] = threshold
    return Tuned(settings, f1, untuned)


def calibrate(replay: Replay) -> dict[str, Any]:
    """Calibrate each tagger of a replay that has run, and return the config overrides."""
    settings = {}
    for name, output in replay.outputs.items():
        tagger = cast(Tagger, replay.nlp.get_pipe(name))
        targets = tagger.get_targets(replay.examples, output.ranges)
        fitted = fit_platt(cast(Floats, output.logits[:, 0]), targets)
        tagger.calibrator = resolve(fitted)
        settings[f"components.{name}.calibrator"] = fitted
    return settings


def fit_platt(logits: Floats, targets: Floats) -> dict[str, Any]:
    """The config of the calibrator that fits these pieces best."""
    if len(np.unique(targets)) < 2:
        raise ValueError("Calibration needs dev posts with both toxic and other words.")
    linear_model = import_sklearn("linear_model")
    fitted = linear_model.LogisticRegression(C=100).fit(logits[:, None].astype(float), targets)
    slope, intercept = round(fitted.coef_.item(), 4), round(fitted.intercept_.item(), 4)
    if slope <= 0:
        raise ValueError("The tagger does no better than chance on the dev posts. Train it longer.")
    return {"@misc": "detox.PlattCalibrator.v1", "slope": slope, "intercept": intercept}


def _try_decoders(
    mapper: SpanMapper, examples: Sequence[Example], thresholds: Sequence[float]
) -> Iterator[tuple[float, float, dict[str, Any]]]:
    for decoder in _DECODERS:
        mapper.decoder = resolve(decoder)
        f1s = f1_by_threshold(mapper, examples, thresholds)
        for threshold, f1 in zip(thresholds, f1s, strict=True):
            # A threshold below the cutoff would have no effect.
            if threshold >= decoder.get("cutoff", 0):
                yield f1, threshold, decoder
