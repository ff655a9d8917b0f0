"""Fits a pipeline's scale to the scores that Perspective once gave, and measures the agreement."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import cast

import numpy as np
import srsly

from detox_spacy.apps.service.perspective.attributes import ATTRIBUTES, label_of
from detox_spacy.apps.service.perspective.scale import META_KEY, Scale, rescale
from detox_spacy.arrays import Floats
from detox_spacy.metrics import score_class
from detox_spacy.moderator import Moderator
from detox_spacy.results import Verdict

from .corpora.files import read_folder
from .corpora.perspective import read_scored

# A text, and Perspective's score for each attribute.
Scored = tuple[str, dict[str, float]]

_SENTENCES, _TWEETS = "real_toxicity_prompts", "spanish_tweets"
_LEVELS = [0.01, 0.02, *(step / 20 for step in range(1, 20)), 0.98]
_THRESHOLD = 0.8


def _read_tweets(folder: Path) -> Iterator[Scored]:
    for row in read_folder(folder):
        yield (
            row["text"],
            {k: float(cell) for k, cell in row.items() if label_of(k) and cell != "NA"},
        )


def _judge(moderator: Moderator, posts: Sequence[Scored]) -> list[Verdict]:
    """The language is named, so that a multilingual encoder reads English too."""
    verdicts = moderator.judge([text for text, _ in posts], language=moderator.language)
    return cast(list[Verdict], list(verdicts))


def _pair(verdicts: Iterable[Verdict], posts: Sequence[Scored]) -> dict[str, Floats]:
    """For each label, a row of the pipeline's scores and a row of Perspective's."""
    pairs = defaultdict(list)
    for verdict, (_, scores) in zip(verdicts, posts, strict=True):
        for attribute, score in scores.items():
            if (label := label_of(attribute.upper())) in verdict.cats:
                pairs[label].append((verdict.cats[label], score))
    return {label: np.array(pairs[label]).T for label in ATTRIBUTES.values() if label in pairs}


def fit_scale(moderator: Moderator, posts: Sequence[Scored]) -> Scale:
    """At each level, the pipeline flags as many of the posts as Perspective did.

    A regression would pull scores towards the mean, and high thresholds would then flag too few.
    """
    matched = {
        label: np.quantile(ours, [(theirs < level).mean() for level in _LEVELS])
        for label, (ours, theirs) in _pair(_judge(moderator, posts), posts).items()
    }
    rounded = {label: [float(f"{x:.4g}") for x in scores] for label, scores in matched.items()}
    return Scale(levels=_LEVELS, ours=rounded)


def write_scale(pipeline: Path, assets: Path) -> None:
    scale = fit_scale(Moderator(pipeline), list(read_scored(assets / _SENTENCES, "fit")))
    meta = cast(dict[str, object], srsly.read_json(pipeline / "meta.json"))
    srsly.write_json(pipeline / "meta.json", {**meta, META_KEY: scale.model_dump()})


def _count_flags(ours: Floats, theirs: Floats, plain: Floats) -> dict[str, float]:
    gold, flagged = theirs >= _THRESHOLD, ours >= _THRESHOLD
    return {
        "posts": len(gold),
        "perspective_flags": int(gold.sum()),
        "our_flags": int(flagged.sum()),
        "both_flag": int((gold & flagged).sum()),
        "f1": round(score_class(gold, flagged).fscore, 3),
        "unscaled_flags": int((plain >= _THRESHOLD).sum()),
        "unscaled_f1": round(score_class(gold, plain >= _THRESHOLD).fscore, 3),
    }


def measure_agreement(pipeline: Path, assets: Path) -> dict[str, dict[str, float]]:
    """For each attribute, on posts that neither the model nor its scale has learnt from."""
    moderator = Moderator(pipeline)
    if moderator.language == "es":
        posts = list(_read_tweets(assets / _TWEETS))
    else:
        posts = list(read_scored(assets / _SENTENCES, "test"))
    scales = {code: Scale.from_meta(meta) for code, meta in moderator.metas.items()}
    verdicts = _judge(moderator, posts)
    plain, scaled = _pair(verdicts, posts), _pair((rescale(v, scales) for v in verdicts), posts)
    return {
        attribute: _count_flags(scaled[label][0], scaled[label][1], plain[label][0])
        for attribute, label in ATTRIBUTES.items()
        if label in plain
    }
