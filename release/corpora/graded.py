"""Posts whose labels may be shares of raters, and may be missing."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

import numpy as np
from spacy.tokens import Doc

from detox_spacy.arrays import Floats
from detox_spacy.corpora.raters import RatedPost
from detox_spacy.labels import POST_CUTOFF, SEVERITY, SPAN_TYPES, TOXIC, TYPES
from detox_spacy.scores import ScoredRanges
from detox_spacy.spans.gold import GOLD, by_character, set_marks
from detox_spacy.spans.offsets import set_gold
from detox_spacy.training.evaluation.posts import IDENTITY, SOURCE

RATED = "toxic spans"
_TEACHER_WEIGHT = "detox_teacher_weight"


@dataclass(frozen=True, eq=False)
class GradedPost:
    """`marks` has a score for each character, NaN where unknown; `ranges` are spans to score.

    `teacher_weight` is the share of the toxic labels that distillation takes from its teachers.
    """

    text: str
    source: str
    cats: Mapping[str, float]
    marks: Mapping[str, Floats] = field(default_factory=dict)
    ranges: list[tuple[int, int]] | None = None
    identity: str = ""
    teacher_weight: float = 0.0

    @classmethod
    def from_doc(cls, doc: Doc) -> "GradedPost":
        """The training post that annotated this Doc."""
        text, notes = doc.text, doc.user_data
        gold = ScoredRanges.from_doc(doc, GOLD) if ScoredRanges.is_on(doc, GOLD) else ScoredRanges()
        return cls(
            text,
            notes.get(SOURCE, ""),
            dict(doc.cats),
            {label: by_character(gold, label, len(text)) for label in gold.scores},
            identity=notes.get(IDENTITY, ""),
            teacher_weight=notes.get(_TEACHER_WEIGHT, 0.0),
        )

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

    def followed_by(self, other: "GradedPost") -> "GradedPost":
        """One post of both texts, as toxic in each way as the worse of them."""
        gap = " " if self.text[-1] in ".!?" else ". "
        marks = {
            label: np.concatenate([self._marks(label), [np.nan] * len(gap), other._marks(label)])
            for label in sorted({*self.marks, *other.marks})
        }
        cats = {
            key: max(score, other.cats[key])
            for key, score in self.cats.items()
            if key in other.cats
        }
        return GradedPost(self.text + gap + other.text, self.source, cats, marks)

    def _marks(self, label: str) -> Floats:
        return self.marks.get(label, np.full(len(self.text), np.nan))

    def annotate(self, doc: Doc) -> None:
        doc.cats.update(self.cats)
        doc.user_data.update({SOURCE: self.source, IDENTITY: self.identity})
        if self.teacher_weight:
            doc.user_data[_TEACHER_WEIGHT] = self.teacher_weight
        if self.ranges is not None:
            set_gold(doc, self.ranges)
        if self.marks:
            set_marks(doc, self.marks)


def clean_post(text: str, source: str, *, doubt: float = 0.0) -> GradedPost:
    """`doubt` is the chance that the post is toxic after all."""
    cats = {TOXIC: doubt, **dict.fromkeys(TYPES, 0.0)}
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
