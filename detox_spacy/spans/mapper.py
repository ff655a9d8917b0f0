"""`detox_span_mapper`: from a tagger's scores to spans and post scores."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc, Span, SpanGroup
from spacy.training import Example

from ..arrays import Bools, as_ranges
from ..scores import TOXIC, ScoredRanges
from . import candidates
from .candidates import Candidate
from .decoders import Decoder, check_fraction
from .labels import POST_CUTOFF, SEVERITY, SPAN_TYPES, TYPES, UNTYPED
from .offsets import (
    SPANS_KEY,
    get_toxic_offsets,
    set_exact_ranges,
    share_covered,
    token_bounds,
    token_ranges,
)
from .word_lists import WordList

Doc.set_extension("toxic_offsets", getter=get_toxic_offsets, force=True)
Span.set_extension(SEVERITY, default=None, force=True)


def _matched_tokens(doc: Doc, words: WordList) -> list[Candidate]:
    tokens = token_ranges(doc)
    return [
        Candidate(first, stop, [[int(tokens[first, 0]), int(tokens[stop - 1, 1])]], 1.0)
        for first, stop in token_bounds(tokens, words.find(doc.text)).tolist()
    ]


def _describe(doc: Doc, kept: Sequence[Candidate], record: ScoredRanges) -> list[Span]:
    """A span has the type that its most toxic pieces favour, and their highest severity."""
    spans = []
    types = [label for label in SPAN_TYPES if label in record.scores]
    extents = as_ranges([(span.ranges[0][0], span.ranges[-1][1]) for span in kept])
    for candidate, bounds in zip(kept, token_bounds(record.ranges, extents).tolist(), strict=True):
        pieces = {label: scores[slice(*bounds)] for label, scores in record.scores.items()}
        label = UNTYPED
        # The model has no opinion on the type of a listed word that it finds harmless.
        if types and pieces[TOXIC].max(initial=0) >= min(candidate.score, POST_CUTOFF):
            label = max(types, key=lambda kind: pieces[kind] @ pieces[TOXIC])
        spans.append(Span(doc, candidate.start, candidate.end, label))
        if SEVERITY in pieces:
            spans[-1]._.set(SEVERITY, float(pieces[SEVERITY].max(initial=0)))
    return spans


class SpanMapper(Pipe):
    """Writes `doc.spans[spans_key]`, and `doc.cats` if its tagger scores posts.

    The decoder shapes the spans and the threshold only filters them, so raising the threshold
    can never split one span into two.
    """

    def __init__(
        self,
        name: str = "detox_span_mapper",
        *,
        scores_from: str,
        spans_key: str,
        threshold: float,
        decoder: Decoder,
        fill_gaps: bool,
        whole_words: bool,
        scorer: Callable | None,
        trim: bool = False,
        allow: Sequence[str] = (),
        block: Sequence[str] = (),
        sure_score: float | None = None,
    ) -> None:
        check_fraction("threshold", threshold)
        if sure_score is not None:
            check_fraction("sure_score", sure_score)
        self.name = name
        self.scores_from = scores_from
        self.spans_key = spans_key
        self.threshold = threshold
        self.decoder = decoder
        self.fill_gaps = fill_gaps
        self.whole_words = whole_words
        self.scorer = scorer
        self.trim = trim
        self.sure_score = sure_score
        self.allow = WordList("allow", allow)
        self.block = WordList("block", block)

    def __call__(self, doc: Doc) -> Doc:
        record = self._read(doc)
        found, cats = self._judge(doc, record)
        kept = [span for span in found if span.score >= self.threshold]
        group = SpanGroup(
            doc,
            name=self.spans_key,
            spans=_describe(doc, kept, record) if kept else [],
            attrs={"scores": [span.score for span in kept]},
        )
        if not self.whole_words:
            set_exact_ranges(group, as_ranges([pair for span in kept for pair in span.ranges]))
        doc.spans[self.spans_key] = group
        doc.cats.update(cats)
        return doc

    def find_candidates(self, doc: Doc) -> list[Candidate]:
        """The spans that a threshold of 0 would keep."""
        return self._judge(doc, self._read(doc))[0]

    def _read(self, doc: Doc) -> ScoredRanges:
        record = ScoredRanges.from_doc(doc, self.scores_from)
        if TOXIC not in record.scores:
            raise ValueError(f"'{self.scores_from}' gives no '{TOXIC}' scores to map to spans.")
        return record

    def _judge(self, doc: Doc, record: ScoredRanges) -> tuple[list[Candidate], dict[str, float]]:
        allowed = self._allowed_characters(doc)
        cats = self._score_post(record, allowed)
        is_clean = cats.get(TOXIC, 1) < POST_CUTOFF
        found = [] if is_clean else self._decode(doc, record, allowed)
        blocked = [
            match
            for match in (_matched_tokens(doc, self.block) if self.block else [])
            if allowed is None or not allowed[slice(*match.ranges[0])].any()
        ]
        if blocked:
            return candidates.merge(found + blocked), {**cats, TOXIC: 1.0}
        return found, cats

    def _score_post(self, record: ScoredRanges, allowed: Bools | None) -> dict[str, float]:
        cats = {label: record.cats[label] for label in (TOXIC, *TYPES) if label in record.cats}
        # The types are kinds of toxicity, so none is likelier than toxicity itself.
        cats = {label: min(score, cats.get(TOXIC, 1)) for label, score in cats.items()}
        scores = record.scores[TOXIC]
        worst = scores.max(initial=0)
        if allowed is not None and worst:
            # A post whose worst word is allowed is only as toxic as the rest of it.
            worst = scores[share_covered(record.ranges, allowed) == 0].max(initial=0)
            cats = {label: score * float(worst / scores.max()) for label, score in cats.items()}
        # Calm text around an insult lowers the post's score much more than the word's.
        if TOXIC in cats and self.sure_score is not None and worst >= self.sure_score:
            cats[TOXIC] = max(cats[TOXIC], POST_CUTOFF)
        return cats

    def _allowed_characters(self, doc: Doc) -> Bools | None:
        if not self.allow or not (matches := _matched_tokens(doc, self.allow)):
            return None
        allowed = np.zeros(len(doc.text), dtype=bool)
        for match in matches:
            allowed[slice(*match.ranges[0])] = True
        return allowed

    def _decode(self, doc: Doc, record: ScoredRanges, allowed: Bools | None) -> list[Candidate]:
        ranges, scores = record.ranges, record.scores[TOXIC]
        if self.whole_words:
            ranges, scores = candidates.score_words(doc, ranges, scores)
        if not len(ranges):
            return []
        free = (
            np.full(len(ranges), True) if allowed is None else share_covered(ranges, allowed) == 0
        )
        chosen = self.decoder(ranges, scores * free) & free
        # Gap filling must not bridge an allowed word that the tagger did not read.
        text = doc.text if self.trim or allowed is not None else None
        runs = candidates.find_runs(ranges, chosen, text)
        if self.trim and text:
            runs = candidates.trim_runs(runs, ranges, record.ranges, text)
        return candidates.make_candidates(doc, runs, ranges, scores, fill_gaps=self.fill_gaps)

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        if self.scorer is None:
            return {}
        return self.scorer(examples, **{**kwargs, "spans_key": self.spans_key})


@Language.factory(
    "detox_span_mapper",
    assigns=["doc.spans", "doc.cats", "doc._.toxic_offsets", "span._.severity"],
    default_config={
        "scores_from": "detox_tagger",
        "spans_key": SPANS_KEY,
        "threshold": 0.5,
        "decoder": {"@misc": "detox.CutoffDecoder.v1"},
        "fill_gaps": True,
        "whole_words": True,
        "trim": False,
        "allow": [],
        "block": [],
        "sure_score": None,
        "scorer": {"@scorers": "detox.SpanScorer.v1"},
    },
    default_score_weights={
        "spans_toxic_f": 1.0,
        "spans_toxic_token_f": 0.0,
        "spans_toxic_gold_f": 0.0,
        "spans_toxic_empty_f": 0.0,
    },
)
def make_span_mapper(
    nlp: Language,
    name: str,
    *,
    scores_from: str,
    spans_key: str,
    threshold: float,
    decoder: Callable,
    fill_gaps: bool,
    whole_words: bool,
    trim: bool,
    allow: list[str],
    block: list[str],
    scorer: Callable | None,
    sure_score: float | None = None,
) -> SpanMapper:
    # A label that is first added inside a memory zone would be freed with it.
    for label in SPAN_TYPES:
        nlp.vocab.strings.add(label)
    return SpanMapper(
        name,
        scores_from=scores_from,
        spans_key=spans_key,
        threshold=threshold,
        decoder=decoder,
        fill_gaps=fill_gaps,
        whole_words=whole_words,
        trim=trim,
        allow=allow,
        block=block,
        sure_score=sure_score,
        scorer=scorer,
    )
