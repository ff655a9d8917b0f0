"""`detox_adapter`: shifts a tagger's scores towards one community's decisions."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc

from ..arrays import Floats, logit, sigmoid
from ..labels import IDENTITY_ATTACK, THREAT, TOXIC, TYPES
from ..pipes import FittedPipe
from ..scores import ScoredRanges, check_fraction
from .offsets import token_bounds, token_ranges

# A few hundred decisions hold too few of these to show that a community accepts them.
_NEVER_LOWERED = (THREAT, IDENTITY_ATTACK)
_SMALLEST = 1e-6
# How faint a word's score is says little, so a learnt weight raises it from here at least.
_FAINT = 0.01


class Features(NamedTuple):
    """`signals` start with the logit of the post's own score, which the weights add to."""

    signals: Floats
    words: list[str]
    floor: float

    @property
    def word_value(self) -> float:
        return max(len(self.words), 1) ** -0.5


def _clipped_logit(scores: Floats, smallest: float) -> Floats:
    return logit(np.clip(scores.astype(float), smallest, 1 - _SMALLEST))


def _is_threat_or_attack(record: ScoredRanges) -> bool:
    """By the likeliest type of the post, or of its worst word."""
    views = [record.cats]
    if len(record.ranges):
        worst = record.scores[TOXIC].argmax()
        views.append({label: scores[worst] for label, scores in record.scores.items()})
    likeliest = (max(TYPES, key=lambda label: view.get(label, 0)) for view in views)
    return any(label in _NEVER_LOWERED for label in likeliest)


@Language.factory(
    "detox_adapter", default_config={"scores_from": "detox_tagger", "sure_score": None}
)
class Adapter(FittedPipe):
    """Stores the adapted scores under its own name, for the span mapper to read.

    It takes over the mapper's `sure_score`, which would otherwise overrule what it has learnt.
    """

    format_version = 1
    stored = ("weights", "bias", "words")

    def __init__(
        self, nlp: Language, name: str, *, scores_from: str, sure_score: float | None
    ) -> None:
        self.name = name
        self.scores_from = scores_from
        self.sure_score = sure_score and check_fraction("sure_score", sure_score)
        self.weights: list[float] = []
        self.bias = 0.0
        self.words: dict[str, float] = {}

    def read_features(self, doc: Doc) -> Features:
        record = ScoredRanges.from_doc(doc, self.scores_from)
        if TOXIC not in record.cats:
            raise ValueError(f"'{self.scores_from}' gives no post scores, so it cannot be adapted.")
        pieces = record.scores[TOXIC]
        worst, mean = pieces.max(initial=0), pieces.sum() / max(len(pieces), 1)
        toxic = record.score_post(self.sure_score)[TOXIC]
        types = [record.cats.get(label, 0.0) for label in TYPES]
        scores = _clipped_logit(np.array([toxic, *types, worst, mean]), _SMALLEST)
        return Features(
            signals=np.append(scores, np.log1p(len(pieces))),
            words=sorted({token.lower_ for token in doc if not token.is_space}),
            floor=toxic if _is_threat_or_attack(record) else 0.0,
        )

    def __call__(self, doc: Doc) -> Doc:
        if not self.weights:
            raise ValueError(f"'{self.name}' is not fitted. Make it with `detox-spans adapt`.")
        record, features = ScoredRanges.from_doc(doc, self.scores_from), self.read_features(doc)
        if len(record.ranges) or not self.words.keys().isdisjoint(features.words):
            words = features.word_value * sum(self.words.get(word, 0) for word in features.words)
            score = sigmoid(
                features.signals[0] + features.signals @ self.weights + self.bias + words
            )
            scores = {**record.scores, TOXIC: self._raise_words(doc, record)}
            cats = {**record.cats, TOXIC: max(float(score), features.floor)}
            record = replace(record, scores=scores, cats=cats)
        record.to_doc(doc, self.name)
        return doc

    def _raise_words(self, doc: Doc, record: ScoredRanges) -> Floats:
        """So that a word which the community objects to can be a span."""
        by_token = np.array([self.words.get(token.lower_, 0.0) for token in doc])
        gains = by_token[token_bounds(token_ranges(doc), record.ranges)[:, 0]]
        scores = record.scores[TOXIC]
        return np.where(gains > 0, sigmoid(_clipped_logit(scores, _FAINT) + gains), scores)
