"""The one place where scores become a verdict."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol, TypeVar

from ..labels import OFFENSIVE, POST_CUTOFF, TOXIC, TYPES, UNTYPED
from ..scores import check_fraction
from .word_lists import WordList

Cats = Mapping[str, float]


class Marked(Protocol):
    """A span's type and score."""

    @property
    def label(self) -> str: ...

    @property
    def score(self) -> float: ...


AnySpan = TypeVar("AnySpan", bound=Marked)


def reach(label: str, cats: Cats, spans: Sequence[Marked]) -> float:
    """The highest threshold for this label that the post or one of its spans reaches, or -1."""
    best = max((span.score for span in spans if label in (TOXIC, span.label)), default=-1.0)
    # Words in a post that is probably clean count for no more than the post does.
    if cats.get(TOXIC, 1) < POST_CUTOFF:
        best = min(best, cats[TOXIC])
    return max(best, cats.get(label, -1.0))


def overall_score(cats: Cats, spans: Sequence[Marked]) -> float:
    """The highest threshold at which the post is toxic."""
    return max(0, reach(TOXIC, cats, spans), 0 if TOXIC in cats else cats.get(OFFENSIVE, 0))


@dataclass(frozen=True, kw_only=True)
class Policy:
    """The last three settings are the pipeline's own, which hold where no threshold is given."""

    thresholds: Mapping[str, float] = field(default_factory=dict)
    allow: WordList = field(default_factory=WordList)
    block: WordList = field(default_factory=WordList)
    span_threshold: float = 0.0
    sure_score: float | None = None
    offensive_threshold: float = POST_CUTOFF

    def __post_init__(self) -> None:
        check_fraction("threshold", self.span_threshold)
        if self.sure_score is not None:
            check_fraction("sure_score", self.sure_score)
        for label, threshold in self.thresholds.items():
            check_fraction(f"The threshold for {label}", threshold)

    def score_post(self, cats: Cats, worst_word: float) -> dict[str, float]:
        """A tagger's scores for a post, as `doc.cats` has them."""
        # The types are kinds of toxicity, so none is likelier than toxicity itself.
        scores = {k: min(cats[k], cats.get(TOXIC, 1)) for k in (TOXIC, *TYPES) if k in cats}
        # Calm text around an insult lowers the post's score much more than the word's.
        if TOXIC in scores and self.sure_score is not None and worst_word >= self.sure_score:
            scores[TOXIC] = max(scores[TOXIC], POST_CUTOFF)
        return scores

    def is_plainly_clean(self, cats: Cats) -> bool:
        """Whether no span could change the verdict, so that none need be found."""
        return cats.get(TOXIC, 1) < min([POST_CUTOFF, *self.thresholds.values()])

    def judge(self, cats: Cats, spans: Sequence[AnySpan]) -> tuple[list[str], list[AnySpan]]:
        """The labels that make the post toxic, and the spans to show. A clean post has neither."""
        shown = [span for span in spans if span.score >= self._span_threshold(span.label, cats)]
        scored = [kind for kind in TYPES if kind in cats] if TOXIC in cats else [OFFENSIVE]
        labels = dict.fromkeys([TOXIC, *scored, *(span.label for span in shown)])
        reasons = [
            label
            for label in labels
            if label != UNTYPED and reach(label, cats, shown) >= self._threshold(label, cats)
        ]
        return reasons, shown if reasons else []

    def _given(self, label: str) -> float | None:
        return self.thresholds.get(label, self.thresholds.get(TOXIC))

    def _threshold(self, label: str, cats: Cats) -> float:
        if (given := self._given(label)) is not None:
            return given
        if label == OFFENSIVE:
            return self.offensive_threshold
        return POST_CUTOFF if TOXIC in cats else self.span_threshold

    def _span_threshold(self, label: str, cats: Cats) -> float:
        if (given := self._given(label)) is None:
            return self.span_threshold
        # To flag more posts must not hide a span that the pipeline shows by default.
        return min(given, self.span_threshold) if TOXIC in cats and given < POST_CUTOFF else given
