"""Fits a trained pipeline's calibration, decoder and threshold to a dev corpus."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple, cast

import numpy as np
import spacy
from spacy.language import Language
from spacy.training import Corpus, Example
from spacy.util import minibatch, registry

from ..arrays import Floats
from ..extras import import_sklearn
from ..spans.mapper import SpanMapper
from ..spans.offsets import char_mask
from ..spans.scorer import score_post
from ..spans.tagger import Tagger

_STEPS = [step / 20 for step in range(1, 20)]
_DECODERS: list[dict[str, Any]] = [
    *({"@misc": "detox.CutoffDecoder.v1", "cutoff": step} for step in _STEPS),
    *({"@misc": "detox.RelativeDecoder.v1", "ratio": step} for step in _STEPS),
]


class Tuned(NamedTuple):
    """`settings` are config overrides for `spacy.load`."""

    settings: dict[str, Any]
    dev_f1: float
    untuned_dev_f1: float


def read_examples(nlp: Language, path: Path) -> list[Example]:
    if not path.exists():
        raise ValueError(f"{path} does not exist. Run the convert step first.")
    examples = list(Corpus(path)(nlp))
    if not examples:
        raise ValueError(f"{path} holds no posts.")
    return examples


def tune(pipeline: Path, dev: Path, *, min_threshold: float) -> Tuned:
    """The threshold has a floor, as toxic dev posts cannot show its cost on clean ones."""
    nlp = spacy.load(pipeline)
    mapper = cast(SpanMapper, nlp.get_pipe("detox_span_mapper"))
    tagger = cast(Tagger, nlp.get_pipe(mapper.scores_from))
    examples = [eg for eg in read_examples(nlp, dev) if mapper.spans_key in eg.reference.spans]
    if not examples:
        raise ValueError(f"No post in {dev} has doc.spans['{mapper.spans_key}'].")
    # A listener reads what the components before it wrote.
    with nlp.select_pipes(enable=nlp.pipe_names[: nlp.pipe_names.index(tagger.name)]):
        docs = list(nlp.pipe(example.predicted for example in examples))
    outputs = [tagger.model.predict(batch) for batch in minibatch(docs, nlp.batch_size)]
    ranges = [rows for output in outputs for rows in output.ranges]
    logits = np.concatenate([tagger.model.ops.to_numpy(out.logits)[:, 0] for out in outputs])

    tagger.set_annotations(docs, tagger.make_records(ranges, logits))
    (untuned,) = _f1_by_threshold(mapper, examples, [mapper.threshold])

    calibrator = fit_platt(logits, tagger.get_targets(examples, ranges))
    tagger.calibrator = registry.resolve({"it": calibrator})["it"]
    tagger.set_annotations(docs, tagger.make_records(ranges, logits))
    thresholds = [min_threshold, *(step for step in _STEPS if step > min_threshold)]
    trials = _try_decoders(mapper, examples, thresholds)
    f1, threshold, decoder = max(trials, key=lambda trial: trial[0])
    settings = {
        f"components.{tagger.name}.calibrator": calibrator,
        f"components.{mapper.name}.decoder": decoder,
        f"components.{mapper.name}.threshold": threshold,
    }
    return Tuned(settings, f1, untuned)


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
        mapper.decoder = registry.resolve({"it": decoder})["it"]
        f1s = _f1_by_threshold(mapper, examples, thresholds)
        for threshold, f1 in zip(thresholds, f1s, strict=True):
            # A threshold below the cutoff would have no effect.
            if threshold >= decoder.get("cutoff", 0):
                yield f1, threshold, decoder


def _f1_by_threshold(
    mapper: SpanMapper, examples: Sequence[Example], thresholds: Sequence[float]
) -> list[float]:
    f1s: list[list[float]] = [[] for _ in thresholds]
    for example in examples:
        gold = char_mask(example.reference, mapper.spans_key)
        n_gold = int(gold.sum())
        ranges = [
            (span.score, end - start, int(gold[start:end].sum()))
            for span in mapper.find_candidates(example.predicted)
            for start, end in span.ranges
        ]
        for scores, threshold in zip(f1s, thresholds, strict=True):
            predicted = sum(length for score, length, _ in ranges if score >= threshold)
            common = sum(hits for score, _, hits in ranges if score >= threshold)
            scores.append(score_post(common=common, predicted=predicted, gold=n_gold).f)
    return [fmean(scores) for scores in f1s]
