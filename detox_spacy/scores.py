"""The record that passes from a model to the components after it."""

from dataclasses import dataclass, field
from numbers import Real

import numpy as np
from spacy.tokens import Doc

from .arrays import Floats, Ranges, as_ranges
from .formats import check_version

FORMAT_VERSION = 1
_KEY_PREFIX = "detox_scores:"


def check_fraction(name: str, value: float) -> None:
    if isinstance(value, bool) or not isinstance(value, Real) or not 0 <= value <= 1:
        raise ValueError(f"{name} must be from 0 to 1, not {value!r}.")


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
