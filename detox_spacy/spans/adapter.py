"""`detox_adapter`: shifts a tagger's scores towards one community's decisions."""

import json
from collections.abc import Iterable
from dataclasses import asdict, replace
from typing import Self

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc

from ..arrays import Floats, sigmoid
from ..formats import check_version
from ..labels import TOXIC
from ..pipes import FittedPipe
from ..scores import ScoredRanges, check_fraction
from .norms import Features, Norms, clipped_logit, read_features
from .offsets import token_bounds, token_ranges

# How faint a word's score is says little, so a learnt weight raises it from here at least.
_FAINT = 0.01


@Language.factory(
    "detox_adapter", default_config={"scores_from": "detox_tagger", "sure_score": None}
)
class Adapter(FittedPipe):
    """Stores the adapted scores under its own name, for the span mapper to read.

    It takes over the mapper's `sure_score`, which would otherwise overrule what it has learnt.
    """

    format_version = 2

    def __init__(
        self, nlp: Language, name: str, *, scores_from: str, sure_score: float | None
    ) -> None:
        self.name = name
        self.scores_from = scores_from
        self.sure_score = sure_score and check_fraction("sure_score", sure_score)
        self.norms = Norms()

    def read_features(self, doc: Doc) -> Features:
        record = ScoredRanges.from_doc(doc, self.scores_from)
        if TOXIC not in record.cats:
            raise ValueError(f"'{self.scores_from}' gives no post scores, so it cannot be adapted.")
        return read_features(doc, record, self.sure_score)

    def __call__(self, doc: Doc) -> Doc:
        if not self.norms.weights:
            raise ValueError(f"'{self.name}' is not fitted. Make it with `detox-spans adapt`.")
        record, features = ScoredRanges.from_doc(doc, self.scores_from), self.read_features(doc)
        if len(record.ranges) or not self.norms.words.keys().isdisjoint(features.words):
            scores = {**record.scores, TOXIC: self._raise_words(doc, record)}
            cats = {**record.cats, TOXIC: self.norms.score(features)}
            record = replace(record, scores=scores, cats=cats)
        record.to_doc(doc, self.name)
        return doc

    def _raise_words(self, doc: Doc, record: ScoredRanges) -> Floats:
        """So that a word which the community objects to can be a span."""
        by_token = np.array([self.norms.objection_to(token.lower_) for token in doc])
        gains = by_token[token_bounds(token_ranges(doc), record.ranges)[:, 0]]
        scores = record.scores[TOXIC]
        return np.where(gains > 0, sigmoid(clipped_logit(scores, _FAINT) + gains), scores)

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        fitted = {"version": self.format_version, **asdict(self.norms)}
        return json.dumps(fitted, indent=2, default=sorted).encode()

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        fitted = json.loads(bytes_data)
        check_version(fitted, self.format_version, f"The saved '{self.name}'")
        self.norms = Norms.from_json(fitted)
        return self
