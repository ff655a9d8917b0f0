"""Puts scores on Perspective's scale, so that thresholds chosen for it keep their meaning."""

from collections.abc import Mapping
from typing import Annotated, Any, Self

import numpy as np
from pydantic import BaseModel, Field, ValidationError, model_validator

from ....formats import check_version
from ....labels import TOXIC
from ....policy.verdict import FOREIGN, overall_score
from ....results import Verdict

META_KEY = "perspective_scale"
_VERSION = 1
_DIGITS = 4

Scores = list[Annotated[float, Field(ge=0, le=1)]]


class Scale(BaseModel):
    """`ours` has, for each label, the pipeline's score that stands for each of `levels`.

    Straight lines join them, and 0 and 1 stay where they are. Another label keeps its score.
    """

    version: int = _VERSION
    levels: Scores = []
    ours: dict[str, Scores] = {}

    @model_validator(mode="after")
    def _check_order(self) -> Self:
        for scores in (self.levels, *self.ours.values()):
            if len(scores) != len(self.levels) or scores != sorted(scores):
                raise ValueError("each label needs a score for each level, in rising order")
        return self

    @classmethod
    def from_meta(cls, meta: Mapping[str, Any]) -> Self:
        what = f"The {META_KEY} in the meta.json of {meta.get('name')}"
        try:
            stored = meta.get(META_KEY, {})
            if isinstance(stored, dict) and isinstance(stored.get("version"), int):
                check_version(stored, _VERSION, what)
            return cls.model_validate(stored)
        except ValidationError as error:
            raise ValueError(f"{what} is damaged: {error.errors()[0]['msg']}.") from None

    def __call__(self, label: str, score: float) -> float:
        if label in self.ours:
            score = float(np.interp(score, [0, *self.ours[label], 1], [0, *self.levels, 1]))
        return round(float(score), _DIGITS)


def rescale(verdict: Verdict, scales: Mapping[str, Scale]) -> Verdict:
    """`scales` has each language's. Only the scores change, and the post gets one for "toxic".

    The same score means different things from two pipelines, so they are compared after scaling.
    """
    cats: dict[str, float] = {}
    for code, own in zip(verdict.languages, verdict.each_cats or [verdict.cats], strict=True):
        for label, score in {TOXIC: overall_score(own, verdict.spans), **own}.items():
            cats[label] = max(scales[code](label, score), cats.get(label, 0.0))
    if FOREIGN in verdict.reasons:
        cats[TOXIC] = 1.0
    # Whatever its type, a span's score says how toxic it is.
    scale = scales[verdict.languages[0]]
    return verdict._replace(
        cats=cats, spans=[{**span, "score": scale(TOXIC, span["score"])} for span in verdict.spans]
    )
