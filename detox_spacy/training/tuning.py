"""Fits a trained pipeline's calibration, decoder and threshold to a dev corpus."""

from collections.abc import Iterator, Sequence
from itertools import compress
from pathlib import Path
from typing import Any, NamedTuple, cast

import numpy as np
import spacy
from spacy.training import Example
from spacy.util import registry

from ..arrays import Floats
from ..extras import import_sklearn
from ..scores import TOXIC
from ..spans.labels import POST_CUTOFF
from ..spans.mapper import SpanMapper
from ..spans.tagger import Tagger
from .evaluation.spans import THRESHOLDS, f1_by_threshold, with_gold_spans
from .replay import Replay, find_mapper, read_examples

_DECODERS: list[dict[str, Any]] = [
    *({"@misc": "detox.CutoffDecoder.v1", "cutoff": step} for step in THRESHOLDS),
    *({"@misc": "detox.RelativeDecoder.v1", "ratio": step} for step in THRESHOLDS),
    *({"@misc": "detox.ExpectedF1Decoder.v1", "empty_weight": w} for w in (0.0, 0.5, 1.0, 1.5)),
]


class Tuned(NamedTuple):
    """`settings` are config overrides for `spacy.load`."""

    settings: dict[str, Any]
    dev_f1: float
    untuned_dev_f1: float


def resolve(block: dict[str, Any]) -> Any:
    return registry.resolve({"it": block})["it"]


def tune(
    pipeline: Path, dev: Path, *, min_threshold: float, toxic_share: float | None = None
) -> Tuned:
    """The threshold has a floor, as toxic dev posts cannot show its cost on clean ones."""
    nlp = spacy.load(pipeline)
    mapper = find_mapper(nlp)
    replay = Replay(nlp, read_examples(nlp, dev))
    if not (examples := with_gold_spans(replay.examples, mapper.spans_key)):
        raise ValueError(f"No post in {dev} has doc.spans['{mapper.spans_key}'].")
    replay.run()
    (untuned,) = f1_by_threshold(mapper, examples, [mapper.threshold])
    settings = calibrate(replay, toxic_share)
    replay.run()
    thresholds = [min_threshold, *(step for step in THRESHOLDS if step > min_threshold)]
    trials = _try_decoders(mapper, examples, thresholds)
    f1, threshold, decoder = max(trials, key=lambda trial: trial[0])
    settings[f"components.{mapper.name}.decoder"] = decoder
    settings[f"components.{mapper.name}.threshold"] = threshold
    return Tuned(settings, f1, untuned)


def calibrate(replay: Replay, toxic_share: float | None = None) -> dict[str, Any]:
    """Calibrate each tagger of a replay that has run, and return the config overrides."""
    settings = {}
    for name, output in replay.outputs.items():
        tagger = cast(Tagger, replay.nlp.get_pipe(name))
        pieces, posts = tagger.split_logits(output)
        has_spans = [tagger.spans_key in example.reference.spans for example in replay.examples]
        targets = tagger.get_targets(
            compress(replay.examples, has_spans), list(compress(output.ranges, has_spans))
        )
        fitted = fit_platt(pieces[np.repeat(has_spans, list(map(len, output.ranges))), 0], targets)
        tagger.calibrator = resolve(fitted)
        settings[f"components.{name}.calibrator"] = fitted
        if by_label := _fit_posts(tagger.post_labels, posts, replay.examples, toxic_share):
            tagger.post_calibrators = {label: resolve(block) for label, block in by_label.items()}
            settings[f"components.{name}.post_calibrators"] = by_label
    return settings


def _fit_posts(
    labels: Sequence[str], logits: Floats, examples: Sequence[Example], toxic_share: float | None
) -> dict[str, Any]:
    """A calibrator for each label of which the dev posts have both classes."""
    gold = {
        label: np.array([example.reference.cats.get(label, np.nan) for example in examples])
        for label in (*labels, TOXIC)
    }
    is_toxic, weights = gold[TOXIC] >= POST_CUTOFF, np.ones(len(examples))
    if toxic_share is not None and is_toxic.any():
        weights[is_toxic] = toxic_share / (1 - toxic_share) * (~is_toxic).sum() / is_toxic.sum()
    fitted = {}
    for label, column in zip(labels, logits.T, strict=True):
        known = ~np.isnan(gold[label])
        if len(np.unique(positive := gold[label][known] >= POST_CUTOFF)) == 2:
            fitted[label] = fit_platt(column[known], positive, weights[known])
    return fitted


def fit_platt(logits: Floats, targets: Any, weights: Floats | None = None) -> dict[str, Any]:
    """The config of the calibrator that fits these targets best."""
    if len(np.unique(targets)) < 2:
        raise ValueError("Calibration needs dev posts with both toxic and other words.")
    linear_model = import_sklearn("linear_model")
    fitted = linear_model.LogisticRegression(C=100)
    fitted.fit(logits[:, None].astype(float), targets, weights)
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
