"""Posts whose labels may be shares of raters, and may be missing."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

import numpy as np
from spacy.tokens import Doc

from detox_spacy.arrays import Floats, find_stretches
from detox_spacy.corpora.raters import RatedPost
from detox_spacy.labels import POST_CUTOFF, POST_ONLY, SEVERITY, SPAN_TYPES, TOXIC, TYPES
from detox_spacy.spans.gold import set_marks
from detox_spacy.spans.offsets import set_gold
from detox_spacy.training.evaluation.posts import IDENTITY, SOURCE

RATED = "toxic spans"
PIECE_LABELS = (TOXIC, SEVERITY, *SPAN_TYPES)
POST_LABELS = (TOXIC, *TYPES, *POST_ONLY)


@dataclass(frozen=True, eq=False)
class GradedPost:
    """`marks` has a score for each character, NaN where unknown; `ranges` are spans to score."""

    text: str
    source: str
    cats: Mapping[str, float]
    marks: Mapping[str, Floats] = field(default_factory=dict)
    ranges: list[tuple[int, int]] | None = None
    identity: str = ""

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

    def reworded(self, text: str) -> "GradedPost | None":
        """Another text from the same source, whose labels are unknown, if it differs."""
        return GradedPost(text, self.source, {}) if text.strip() and text != self.text else None

    def marked_ranges(self) -> list[tuple[int, int]] | None:
        if TOXIC not in self.marks:
            return None
        return [(start, end) for start, end in find_stretches(self.marks[TOXIC] > 0.5).tolist()]

    def annotate(self, doc: Doc) -> None:
        doc.cats.update(self.cats)
        doc.user_data.update({SOURCE: self.source, IDENTITY: self.identity})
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


def chance_of_majority(share: float) -> float:
    """A soft label for "at least half of the raters say so", from the share of a few who did."""
    return float(np.clip((share - 0.2) / 0.5, 0, 1))


def grade(post: RatedPost) -> GradedPost:
    """Every post of the raters' data set was rated toxic before its spans were marked."""
    votes, cats = post.votes(), {TOXIC: 1.0}
    marks = {SEVERITY: votes / post.n_raters}
    with np.errstate(invalid="ignore"):
        marks |= {kind: post.votes(kind) / votes for kind in SPAN_TYPES}
    if len(post.markers) > 1:
        marks[TOXIC] = votes / len(post.markers)
        for kind in TYPES:
            users = sum(any(span[2] == kind for span in spans) for spans in post.markers)
            cats[kind] = chance_of_majority(users / len(post.markers))
    return GradedPost(post.text, RATED, cats, marks)
