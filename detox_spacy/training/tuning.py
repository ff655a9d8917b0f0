"""Fits a trained pipeline's calibration, decoder and threshold to a dev corpus."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress
from pathlib import Path
from typing import Any, NamedTuple, cast

import numpy as np
import spacy
from spacy.language import Language
from spacy.training import Example

from ..arrays import Bools, Floats
from ..configs import resolve
from ..corpora.graded import WEIGHT
from ..extras import import_sklearn
from ..labels import POST_CUTOFF, TOXIC
from ..spans.covering import CoveringDecoder
from ..spans.mapper import SpanMapper
from ..spans.tagger import Tagger
from .evaluation.spans import THRESHOLDS, f1_by_post, f1_by_threshold, with_gold_spans
from .replay import SCREEN_TAGGER, Replay, find_taggers, read_examples, require_mapper

_PLATT = "detox.PlattCalibrator.v1"
# A fine-tuned pipeline comes with settings that were fitted on thousands.
_MIN_POSTS_TO_REFIT = 200
_DECODERS: list[dict[str, Any]] = [
    *({"@misc": "detox.CutoffDecoder.v1", "cutoff": step} for step in THRESHOLDS),
    *({"@misc": "detox.RelativeDecoder.v1", "ratio": step} for step in THRESHOLDS),
    *({"@misc": "detox.ExpectedF1Decoder.v1", "empty_weight": w} for w in (0.0, 0.5, 1.0, 1.5)),
]


class NotLearnt(ValueError):
    pass


class Tuned(NamedTuple):
    """`settings` are config overrides for `spacy.load`."""

    settings: dict[str, Any]
    dev_f1: float
    untuned_dev_f1: float


def tune(
    pipeline: Path,
    dev: Path,
    *,
    min_threshold: float,
    toxic_share: float | None = None,
    false_alarms: float | None = None,
) -> Tuned:
    """If the fitted settings score below the pipeline's own, its own stay.

    The post calibration that `toxic_share` or `false_alarms` asks for is always made. With
    `false_alarms`, that share of the clean dev posts scores 0.5 or more for "toxic", and each
    other score has its best F1 at 0.5. A post whose weight is 0 is not traffic, and is not in that
    share.
    """
    nlp = spacy.load(pipeline)
    # Once exported, a screen has its reader's calibration.
    if find_taggers(nlp):
        nlp.select_pipes(disable=find_taggers(nlp, SCREEN_TAGGER))
    mapper, replay = require_mapper(nlp), Replay(nlp, read_examples(nlp, dev))
    if not (examples := with_gold_spans(replay.examples, mapper.spans_key)):
        raise ValueError(f"No post in {dev} has doc.spans['{mapper.spans_key}'].")

    def score() -> float:
        replay.run()
        return float(f1_by_post(examples, mapper.spans_key).mean())

    untuned = score()
    is_asked = toxic_share is not None or false_alarms is not None
    if len(examples) < _MIN_POSTS_TO_REFIT and not is_asked and _is_calibrated(nlp):
        return Tuned({}, untuned, untuned)
    posts = _calibrate_posts(replay, toxic_share, false_alarms)
    kept = Tuned(posts, score(), untuned) if is_asked else Tuned({}, untuned, untuned)
    settings = posts | _calibrate_pieces(replay)
    replay.run()
    settings |= fit_decoder(mapper, examples, min_threshold=min_threshold)
    return max(Tuned(settings, score(), untuned), kept, key=lambda tuned: tuned.dev_f1)


def _is_calibrated(nlp: Language) -> bool:
    return any(isinstance(pipe, Tagger) and pipe.post_calibrators for _, pipe in nlp.pipeline)


def _calibrate_pieces(replay: Replay) -> dict[str, Any]:
    """Calibrate each tagger of a replay that has run, and return the config overrides."""
    settings = {}
    for name, output in replay.outputs.items():
        tagger = cast(Tagger, replay.nlp.get_pipe(name))
        has_spans = [tagger.spans_key in example.reference.spans for example in replay.examples]
        targets = tagger.get_targets(
            compress(replay.examples, has_spans), list(compress(output.ranges, has_spans))
        )[:, 0]
        rows = np.repeat(has_spans, list(map(len, output.ranges)))
        fitted = fit_platt(tagger.split_logits(output)[0][rows, 0], targets)
        tagger.calibrator = resolve(fitted)
        settings[f"components.{name}.calibrator"] = fitted
    return settings


def _calibrate_posts(
    replay: Replay, toxic_share: float | None, false_alarms: float | None
) -> dict[str, Any]:
    settings = {}
    for name, output in replay.outputs.items():
        tagger = cast(Tagger, replay.nlp.get_pipe(name))
        logits = dict(zip(tagger.post_labels, tagger.split_logits(output)[1].T, strict=True))
        gold = {
            label: np.array([eg.reference.cats.get(label, np.nan) for eg in replay.examples])
            for label in (*logits, TOXIC)
        }
        by_label = _fit_posts(logits, gold, toxic_share)
        if false_alarms is not None:
            if TOXIC not in by_label:
                raise ValueError(
                    f"To fit false alarms, '{name}' needs '{TOXIC}' in post_labels, and the dev "
                    f"corpus needs toxic and clean posts with doc.cats['{TOXIC}']."
                )
            weights = np.array([eg.reference.user_data.get(WEIGHT, 1) for eg in replay.examples])
            gold[TOXIC] = np.where(weights > 0, gold[TOXIC], np.nan)
            by_label = _move_lines(by_label, logits, gold, false_alarms)
        if by_label:
            tagger.post_calibrators = {label: resolve(block) for label, block in by_label.items()}
            settings[f"components.{name}.post_calibrators"] = by_label
    return settings


def _move_lines(
    fitted: dict[str, Any], logits: dict[str, Floats], gold: dict[str, Floats], false_alarms: float
) -> dict[str, Any]:
    """Puts each score's 0.5 where it decides well. A rare kind's probability seldom gets there."""
    moved = {}
    for label, calibrator in fitted.items():
        if label == TOXIC:
            clean, is_known = logits[label][gold[label] < POST_CUTOFF], ~np.isnan(gold[label])
            line = _find_line(clean, int(false_alarms * len(clean)), logits[label][is_known])
        else:
            known = ~np.isnan(gold[label])
            line = best_f1_line(logits[label][known], gold[label][known] >= POST_CUTOFF)
        moved[label] = {**calibrator, "intercept": round(-calibrator["slope"] * line, 4)}
    return moved


def best_f1_line(logits: Floats, positive: Bools) -> float:
    found = np.cumsum(positive[np.argsort(-logits, kind="stable")])
    half_f1 = found / (np.arange(1, len(found) + 1) + found[-1])
    return _find_line(logits, int(half_f1.argmax()) + 1, logits)


def _find_line(logits: Floats, n_above: int, every: Floats) -> float:
    """At most so many of the logits are above the line, halfway to the next of `every`."""
    highest_below = np.sort(logits)[-1 - min(n_above, len(logits) - 1)]
    lowest_above = min(every[every > highest_below], default=highest_below + 1)
    return float(highest_below + lowest_above) / 2


def _fit_posts(
    logits: dict[str, Floats], gold: dict[str, Floats], toxic_share: float | None
) -> dict[str, Any]:
    """A calibrator for each label of which the dev posts have both classes."""
    is_toxic, weights = gold[TOXIC] >= POST_CUTOFF, np.ones(len(gold[TOXIC]))
    if toxic_share is not None and is_toxic.any():
        n_clean = (gold[TOXIC] < POST_CUTOFF).sum()
        weights[is_toxic] = toxic_share / (1 - toxic_share) * n_clean / is_toxic.sum()
    fitted = {}
    for label, column in logits.items():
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
        raise NotLearnt("The tagger does no better than chance on the dev posts. Train it longer.")
    return {"@misc": _PLATT, "slope": slope, "intercept": intercept}


def fit_decoder(
    mapper: SpanMapper, examples: Sequence[Example], *, min_threshold: float
) -> dict[str, Any]:
    """Give the mapper its best decoder and threshold, and return the config overrides.

    The threshold has a floor, as toxic dev posts cannot show its cost on clean ones.
    """
    thresholds = [min_threshold, *(step for step in THRESHOLDS if step > min_threshold)]
    # No decoder is asked about a plainly clean post, so it scores the same in every trial.
    verdicts = mapper.predict(eg.predicted for eg in examples)
    in_doubt = [not mapper.policy.is_plainly_clean(verdict.cats) for verdict in verdicts]
    examples = list(compress(examples, in_doubt)) or examples
    trials, first = [], mapper.decoder
    for decoder in _DECODERS:
        mapper.decoder = resolve(decoder)
        f1s = zip(f1_by_threshold(mapper, examples, thresholds), thresholds, strict=True)
        # A threshold below the cutoff would have no effect.
        trials += [(f1, step, decoder) for f1, step in f1s if step >= decoder.get("cutoff", 0)]
    _, threshold, decoder = max(trials, key=lambda trial: trial[0])
    mapper.decoder, mapper.threshold = resolve(decoder), threshold
    prefix, key = f"components.{mapper.name}", "decoder"
    # Complete spans cost some F1, so the search would never choose them.
    if isinstance(first, CoveringDecoder):
        mapper.decoder, key = replace(first, decoder=mapper.decoder), "decoder.decoder"
    return {f"{prefix}.{key}": decoder, f"{prefix}.threshold": threshold}
