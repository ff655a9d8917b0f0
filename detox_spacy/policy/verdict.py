"""The one place where scores become a verdict."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Protocol, TypeVar

from spacy.tokens import Doc

from ..arrays import Ranges, as_ranges, cover_ranges
from ..labels import (
    EFFORTS,
    OFFENSIVE,
    POST_CUTOFF,
    POST_ONLY,
    SEVERE_TOXIC,
    SEXUAL,
    TOXIC,
    TYPES,
    UNTYPED,
)
from ..scores import check_fraction
from ..text.markup import MARKUPS, PARSED_PARTS, PARTS
from .names import read_choice, read_names
from .word_lists import WordList

_BLOCK = "block"

Cats = Mapping[str, float]


class Marked(Protocol):
    """A span's type and score, and whether it holds a blocked word."""

    @property
    def label(self) -> str: ...

    @property
    def score(self) -> float: ...

    @property
    def blocked(self) -> bool: ...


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
    ignore: frozenset[str] = frozenset()
    allow: WordList = field(default_factory=WordList)
    block: WordList = field(default_factory=WordList)
    markup: str | None = None
    skip: frozenset[str] = frozenset()
    effort: str | None = None
    span_threshold: float = 0.0
    sure_score: float | None = None
    offensive_threshold: float = POST_CUTOFF

    def __post_init__(self) -> None:
        check_fraction("threshold", self.span_threshold)
        if self.sure_score is not None:
            check_fraction("sure_score", self.sure_score)
        for label, threshold in self.thresholds.items():
            check_fraction(f"The threshold for {label}", threshold)
        if not self.markup and (parts := sorted(self.skip.intersection(PARSED_PARTS))):
            raise ValueError(
                f"To skip {' and '.join(parts)}, set markup to {' or '.join(MARKUPS)}."
            )
        if both := sorted(self.ignore.intersection(self.thresholds)):
            raise ValueError(f"{both[0]} is ignored, so it cannot also have a threshold.")

    def amended(
        self,
        labels: Collection[str],
        *,
        thresholds: Mapping[str, float] | None = None,
        ignore: Iterable[str] = (),
        allow: Iterable[str] = (),
        block: Iterable[str] = (),
        markup: str | None = None,
        skip: Iterable[str] = (),
        effort: str | None = None,
    ) -> "Policy":
        """With a user's settings on top, for a pipeline that has these labels beside "toxic"."""
        if not isinstance(thresholds, Mapping | None):
            raise ValueError(f"thresholds must give a number for each type, not {thresholds!r}.")
        types = [label for label in labels if label not in POST_ONLY]
        ignored = {read_choice("ignore", kind, types) for kind in read_names("ignore", ignore)}
        kept = {label: own for label, own in self.thresholds.items() if label not in ignored}
        given = {
            read_choice("thresholds", label, [TOXIC, *labels]): threshold
            for label, threshold in (thresholds or {}).items()
        }
        return replace(
            self,
            thresholds=kept | given,
            ignore=self.ignore | ignored,
            allow=self.allow.extended(allow, "allow"),
            block=self.block.extended(block, "block"),
            markup=self.markup if markup is None else read_choice("markup", markup, MARKUPS),
            skip=self.skip | {read_choice("skip", p, PARTS) for p in read_names("skip", skip)},
            effort=self.effort if effort is None else read_choice("effort", effort, EFFORTS),
        )

    def find_blocked(self, doc: Doc) -> Ranges:
        """An allowed word or phrase wins over a blocked one that it overlaps."""
        if not len(blocked := self.block.find(doc)):
            return blocked
        allowed = cover_ranges(self.allow.find(doc), len(doc.text))
        return as_ranges([pair for pair in blocked.tolist() if not allowed[slice(*pair)].any()])

    def score_post(self, cats: Cats, worst_word: float) -> dict[str, float]:
        """A tagger's scores for a post, as `doc.cats` has them."""
        # The types are kinds of toxicity, so none is likelier than toxicity itself.
        kinds = (TOXIC, *TYPES, SEVERE_TOXIC)
        scores = {k: min(cats[k], cats.get(TOXIC, 1)) for k in kinds if k in cats}
        # A post can be explicit and hostile to no one.
        if SEXUAL in cats:
            scores[SEXUAL] = cats[SEXUAL]
        # Calm text around an insult lowers the post's score much more than the word's.
        if TOXIC in scores and self.sure_score is not None and worst_word >= self.sure_score:
            scores[TOXIC] = max(scores[TOXIC], POST_CUTOFF)
        return scores

    def is_plainly_clean(self, cats: Cats) -> bool:
        """Whether no span could change the verdict, so that none need be found."""
        for_spans = (value for label, value in self.thresholds.items() if label not in POST_ONLY)
        return cats.get(TOXIC, 1) < min([POST_CUTOFF, *for_spans])

    def judge(self, cats: Cats, spans: Sequence[AnySpan]) -> tuple[list[str], list[AnySpan]]:
        """The reasons why the post is toxic, and the spans to show. A clean post has neither."""
        shown = [
            span
            for span in spans
            if span.score >= self._span_threshold(span.label, cats)
            and (span.blocked or span.label not in self.ignore)
        ]
        scored = [k for k in (*TYPES, *POST_ONLY) if k in cats] if TOXIC in cats else [OFFENSIVE]
        silent = self._silent_labels()
        reasons = [
            label
            for label in dict.fromkeys([TOXIC, *scored, *(span.label for span in shown)])
            if label not in silent and reach(label, cats, shown) >= self._threshold(label, cats)
        ]
        if any(span.blocked for span in shown):
            reasons.append(_BLOCK)
        return reasons, shown if reasons else []

    def main_threshold(self, cats: Cats) -> float:
        """The one for the post's main score, in a pipeline that gives scores such as these."""
        return self._threshold(
            OFFENSIVE if cats.keys() & {TOXIC, OFFENSIVE} == {OFFENSIVE} else TOXIC, cats
        )

    def thresholds_for(self, cats: Cats) -> dict[str, float]:
        """The one for each of these scores that can be a reason."""
        return {k: self._threshold(k, cats) for k in cats if k not in self._silent_labels()}

    def _silent_labels(self) -> frozenset[str]:
        # These are reasons only by a threshold of their own. A span of no type speaks for "toxic".
        return self.ignore | ({UNTYPED, *POST_ONLY} - self.thresholds.keys())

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
