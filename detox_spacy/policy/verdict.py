"""What a user chooses, and how that turns scores into reasons."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from ..arrays import Ranges, as_ranges, cover_ranges
from ..labels import OFFENSIVE, POST_CUTOFF, POST_ONLY, SEXUAL, TOXIC, TYPES, UNTYPED
from ..results import ToxicSpan, Verdict
from ..scores import check_fraction
from ..text.markup import MARKUPS, PARSED_PARTS, PARTS
from .names import read_choice, read_names
from .word_lists import WordList

# The reasons that are not scores.
BLOCK, FOREIGN = "block", "foreign"
# What becomes of a post in a language that no pipeline reads.
UNJUDGED, FLAG, PASS = FOREIGN_CHOICES = ("unjudged", "flag", "pass")

Cats = Mapping[str, float]


class Defaults(NamedTuple):
    """A pipeline's own thresholds, which hold where a policy gives none."""

    span: float = 0.0
    offensive: float = POST_CUTOFF


def reach(label: str, cats: Cats, spans: Sequence[ToxicSpan]) -> float:
    """The highest threshold for this label that the post or one of its spans reaches, or -1."""
    best = max((span["score"] for span in spans if label in (TOXIC, span["label"])), default=-1.0)
    # Words in a post that is probably clean count for no more than the post does.
    if cats.get(TOXIC, 1) < POST_CUTOFF:
        best = min(best, cats[TOXIC])
    return max(best, cats.get(label, -1.0))


def overall_score(cats: Cats, spans: Sequence[ToxicSpan]) -> float:
    """The highest threshold at which the post is toxic."""
    return max(0, reach(TOXIC, cats, spans), 0 if TOXIC in cats else cats.get(OFFENSIVE, 0))


def find_worst(text: str, verdicts: Sequence[Verdict]) -> Verdict:
    """Of several pipelines' on one post: each highest score, and every reason and span."""
    if len(verdicts) == 1:
        return verdicts[0]._replace(text=text)
    cats: dict[str, float] = {}
    for verdict in verdicts:
        cats |= {label: max(score, cats.get(label, 0)) for label, score in verdict.cats.items()}
    spans: list[ToxicSpan] = []
    for span in sorted((s for v in verdicts for s in v.spans), key=lambda span: span["start"]):
        if spans and span["start"] < spans[-1]["end"]:
            last = spans.pop()
            start, end = last["start"], max(last["end"], span["end"])
            worse = max(last, span, key=lambda span: span["score"])
            span = {**worse, "start": start, "end": end, "text": text[start:end]}
        spans.append(span)
    reasons = list(dict.fromkeys(reason for verdict in verdicts for reason in verdict.reasons))
    marks = np.concatenate([verdict.marks for verdict in verdicts])
    return Verdict(text, cats, reasons, spans, marks, each_cats=tuple(v.cats for v in verdicts))


@dataclass(frozen=True, kw_only=True)
class Policy:
    """docs/policy.md explains each choice."""

    thresholds: Mapping[str, float] = field(default_factory=dict)
    ignore: frozenset[str] = frozenset()
    allow: WordList = field(default_factory=WordList)
    block: WordList = field(default_factory=WordList)
    markup: str | None = None
    skip: frozenset[str] = frozenset()
    foreign: str = UNJUDGED

    def __post_init__(self) -> None:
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
        foreign: str | None = None,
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
            foreign=read_choice(
                "foreign", self.foreign if foreign is None else foreign, FOREIGN_CHOICES
            ),
        )

    def find_blocked(self, text: str) -> Ranges:
        """An allowed word or phrase wins over a blocked one that it overlaps."""
        if not len(blocked := self.block.find(text)):
            return blocked
        allowed = cover_ranges(self.allow.find(text), len(text))
        return as_ranges([pair for pair in blocked.tolist() if not allowed[slice(*pair)].any()])

    def is_plainly_clean(self, cats: Cats) -> bool:
        """Whether the post is clean whatever its spans, so that none need be found."""
        for_spans = (value for label, value in self.thresholds.items() if label not in POST_ONLY)
        return cats.get(TOXIC, 1) < min([POST_CUTOFF, *for_spans]) and not any(
            cats.get(label, -1) >= self.thresholds.get(label, 2) for label in POST_ONLY
        )

    def shows(self, span: ToxicSpan, cats: Cats, defaults: Defaults) -> bool:
        if (threshold := self._given(span["label"])) is None:
            threshold = defaults.span
        # To flag more posts must not hide a span that the pipeline shows by default.
        elif TOXIC in cats and threshold < POST_CUTOFF:
            threshold = min(threshold, defaults.span)
        return span["score"] >= threshold and span["label"] not in self.ignore

    def find_reasons(self, cats: Cats, spans: Sequence[ToxicSpan], defaults: Defaults) -> list[str]:
        """The labels whose threshold is reached by the post, or by one of the spans it shows.

        A post that has one also gets its spans' types, and "sexual" where that score is high.
        """
        scored = [k for k in (*TYPES, *POST_ONLY) if k in cats] if TOXIC in cats else [OFFENSIVE]
        labels = dict.fromkeys([TOXIC, *scored, *(span["label"] for span in spans)])
        reasons = {
            label
            for label in labels
            if (threshold := self.threshold(label, cats, defaults)) is not None
            and reach(label, cats, spans) >= threshold
        }
        if reasons:
            reasons |= {span["label"] for span in spans} - {UNTYPED}
            if cats.get(SEXUAL, -1) >= self.thresholds.get(SEXUAL, POST_CUTOFF):
                reasons.add(SEXUAL)
        return [label for label in labels if label in reasons]

    def threshold(self, label: str, scored: Collection[str], defaults: Defaults) -> float | None:
        """In a pipeline that scores posts for these labels. None if the label is never a reason."""
        # These are reasons only by a threshold of their own. A span of no type speaks for "toxic".
        if label in self.ignore or label in (UNTYPED, *POST_ONLY):
            return self.thresholds.get(label)
        if (given := self._given(label)) is not None:
            return given
        if label == OFFENSIVE:
            return defaults.offensive
        return POST_CUTOFF if TOXIC in scored else defaults.span

    def _given(self, label: str) -> float | None:
        return self.thresholds.get(label, self.thresholds.get(TOXIC))
