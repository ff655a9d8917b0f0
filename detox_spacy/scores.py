"""The record that passes from a model to the components after it."""

from dataclasses import dataclass, field
from numbers import Real

import numpy as np
from spacy.tokens import Doc

from .arrays import Floats, Ranges, as_ranges
from .formats import check_version
from .labels import POST_CUTOFF, SEVERE_TOXIC, SEXUAL, TOXIC, TYPES

FORMAT_VERSION = 1
_KEY_PREFIX = "detox_scores:"


def check_fraction(name: str, value: float) -> float:
    if isinstance(value, bool) or not isinstance(value, Real) or not 0 <= value <= 1:
        raise ValueError(f"{name} must be from 0 to 1, not {value!r}.")
    return value


@dataclass(frozen=True, eq=False, kw_only=True)
class ScoredRanges:
    """Character ranges of `doc.text`, in order, with scores from 0 to 1.

    `scores` holds one score per range under each label; the span mapper reads "toxic".
    `cats` holds scores for the whole post.
    """

    ranges: Ranges = field(default_factory=lambda: as_ranges([]))
    scores: dict[str, Floats] = field(default_factory=dict)
    cats: dict[str, float] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if any(len(scores) != len(self.ranges) for scores in self.scores.values()):
            raise ValueError(f"Each label needs one score for each of {len(self.ranges)} ranges.")

    def score_post(self, sure_score: float | None = None) -> dict[str, float]:
        """The post's scores as `doc.cats` has them. A piece that reaches `sure_score` flags it."""
        # The types are kinds of toxicity, so none is likelier than toxicity itself.
        cats, kinds = self.cats, (TOXIC, *TYPES, SEVERE_TOXIC)
        scores = {k: min(cats[k], cats.get(TOXIC, 1)) for k in kinds if k in cats}
        # A post can be explicit and hostile to no one.
        if SEXUAL in cats:
            scores[SEXUAL] = cats[SEXUAL]
        # Calm text around an insult lowers the post's score much more than the word's.
        is_sure = sure_score is not None and self.scores[TOXIC].max(initial=0) >= sure_score
        if is_sure and TOXIC in scores:
            scores[TOXIC] = max(scores[TOXIC], POST_CUTOFF)
        return scores

    def to_doc(self, doc: Doc, name: str) -> None:
        """Store the record under the name of the component that made it."""
        doc.user_data[_KEY_PREFIX + name] = {
            "version": FORMAT_VERSION,
            "ranges": as_ranges(self.ranges),
            "scores": {label: np.array(row, np.float32) for label, row in self.scores.items()},
            "cats": {label: float(score) for label, score in self.cats.items()},
        }

    @staticmethod
    def is_on(doc: Doc, name: str) -> bool:
        return _KEY_PREFIX + name in doc.user_data

    @classmethod
    def from_doc(cls, doc: Doc, name: str) -> "ScoredRanges":
        stored = doc.user_data.get(_KEY_PREFIX + name)
        if stored is None:
            raise ValueError(
                f"The Doc has no scores from a component named '{name}'. Put that component "
                "earlier in the pipeline and enable it, or correct its name in the config."
            )
        check_version(stored, FORMAT_VERSION, f"The Doc's record from '{name}'")
        return cls(ranges=stored["ranges"], scores=stored["scores"], cats=stored["cats"])
