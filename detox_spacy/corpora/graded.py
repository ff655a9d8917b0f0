"""Posts whose labels may be shares of raters, and may be missing."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

import numpy as np
from spacy.tokens import Doc

from ..arrays import Floats, find_stretches
from ..labels import POST_CUTOFF, POST_LABELS, SEVERITY, SPAN_TYPES, TOXIC, TYPES
from ..scores import ScoredRanges
from ..spans.gold import GOLD, by_character, graded_labels, set_marks
from ..spans.offsets import SPANS_KEY, char_mask, set_gold

# The keys in a reference's user_data by which posts are drawn, varied and reported.
SOURCE, IDENTITY = "detox_source", "detox_identity"
LANGUAGE, WEIGHT = "detox_language", "detox_weight"


@dataclass(frozen=True, eq=False)
class GradedPost:
    """`marks` has a score for each character, NaN where unknown; `ranges` are spans to score.

    `language` is empty for the pipeline's own, and `weight` scales how often the post is drawn.
    """

    text: str
    source: str
    cats: Mapping[str, float]
    marks: Mapping[str, Floats] = field(default_factory=dict)
    ranges: list[tuple[int, int]] | None = None
    identity: str = ""
    language: str = ""
    weight: float = 1.0

    @classmethod
    def of(cls, reference: Doc) -> "GradedPost":
        """Its gold spans become marks."""
        text, cats, marks = reference.text, dict(reference.cats), {}
        if labels := graded_labels(reference):
            scores = by_character(ScoredRanges.from_doc(reference, GOLD), labels, len(text))
            marks = dict(zip(labels, scores.T, strict=True))
        if SPANS_KEY in reference.spans:
            marks[TOXIC] = char_mask(reference, SPANS_KEY) * 1.0
            cats.setdefault(TOXIC, float(marks[TOXIC].any()))
        return cls(text, reference.user_data.get(SOURCE, ""), cats, marks)

    @property
    def is_toxic(self) -> bool:
        return self.cats.get(TOXIC, 0) >= POST_CUTOFF

    def rewrite(self, start: int, end: int, text: str) -> "GradedPost":
        """The new text takes the marks of the first character that it replaces."""
        marks = {
            label: np.concatenate([row[:start], np.full(len(text), row[start]), row[end:]])
            for label, row in self.marks.items()
        }
        rewritten = self.text[:start] + text + self.text[end:]
        return replace(self, text=rewritten, marks=marks, ranges=None)

    def insert(self, position: int, text: str) -> "GradedPost":
        """The new text has no marks."""
        unknown = [np.nan] * len(text)
        marks = {label: np.insert(row, position, unknown) for label, row in self.marks.items()}
        longer = self.text[:position] + text + self.text[position:]
        return replace(self, text=longer, marks=marks, ranges=None)

    def marked_ranges(self) -> list[tuple[int, int]] | None:
        if TOXIC not in self.marks:
            return None
        return [(start, end) for start, end in find_stretches(self.marks[TOXIC] > 0.5).tolist()]

    def annotate(self, doc: Doc) -> None:
        doc.cats.update(self.cats)
        doc.user_data.update({SOURCE: self.source, IDENTITY: self.identity})
        doc.user_data.update({LANGUAGE: self.language, WEIGHT: self.weight})
        if self.ranges is not None:
            set_gold(doc, self.ranges)
        if self.marks:
            set_marks(doc, self.marks)


def clean_post(text: str, source: str) -> GradedPost:
    cats = dict.fromkeys(POST_LABELS, 0.0)
    return GradedPost(text, source, cats, dict.fromkeys((TOXIC, SEVERITY), np.zeros(len(text))))


def marked_post(text: str, source: str, spans: Iterable[tuple[int, int, str | None]]) -> GradedPost:
    """A toxic post from one labeller's spans, whose types may be unknown. Severity is unknown."""
    marks = {label: np.full(len(text), np.nan) for label in SPAN_TYPES}
    marks[TOXIC] = np.zeros(len(text))
    found = set()
    for start, end, kind in spans:
        marks[TOXIC][start:end] = 1
        found.add(kind)
        for label in SPAN_TYPES if kind else ():
            marks[label][start:end] = label == kind
    types = {} if None in found else {label: float(label in found) for label in TYPES}
    return GradedPost(text, source, {TOXIC: 1.0, **types}, marks)
