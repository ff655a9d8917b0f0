"""`detox_span_mapper`: from a tagger's scores to spans."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc, Span, SpanGroup
from spacy.training import Example

from ..arrays import Floats, Ranges, as_ranges
from ..scores import TOXIC, ScoredRanges
from .decoders import Decoder, check_fraction
from .offsets import (
    SPANS_KEY,
    UNTYPED,
    get_toxic_offsets,
    set_exact_ranges,
    token_bounds,
    token_ranges,
)

Doc.set_extension("toxic_offsets", getter=get_toxic_offsets, force=True)


@dataclass
class Candidate:
    """The tokens of a span, the exact character ranges in it, and its highest score."""

    start: int
    end: int
    ranges: list[list[int]]
    score: float


def score_words(doc: Doc, pieces: Ranges, scores: Floats) -> tuple[Ranges, Floats]:
    """Give each token that has pieces the highest of their scores."""
    words = token_ranges(doc, skip_space=True)
    best = [-1.0] * len(words)
    bounds = token_bounds(words, pieces).tolist()
    for (first, stop), score in zip(bounds, scores.tolist(), strict=True):
        for i in range(first, stop):
            best[i] = max(best[i], score)
    word_scores = np.array(best, dtype=np.float32)
    return words[word_scores >= 0], word_scores[word_scores >= 0]


class SpanMapper(Pipe):
    """Writes `doc.spans[spans_key]`.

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
    ) -> None:
        check_fraction("threshold", threshold)
        self.name = name
        self.scores_from = scores_from
        self.spans_key = spans_key
        self.threshold = threshold
        self.decoder = decoder
        self.fill_gaps = fill_gaps
        self.whole_words = whole_words
        self.scorer = scorer

    def __call__(self, doc: Doc) -> Doc:
        kept = [span for span in self.find_candidates(doc) if span.score >= self.threshold]
        group = SpanGroup(
            doc,
            name=self.spans_key,
            spans=[Span(doc, span.start, span.end, UNTYPED) for span in kept],
            attrs={"scores": [span.score for span in kept]},
        )
        if not self.whole_words:
            set_exact_ranges(group, as_ranges([pair for span in kept for pair in span.ranges]))
        doc.spans[self.spans_key] = group
        return doc

    def find_candidates(self, doc: Doc) -> list[Candidate]:
        """The spans that a threshold of 0 would keep."""
        record = ScoredRanges.from_doc(doc, self.scores_from)
        if TOXIC not in record.scores:
            raise ValueError(f"'{self.scores_from}' gives no '{TOXIC}' scores to map to spans.")
        ranges, scores = record.ranges, record.scores[TOXIC]
        if self.whole_words:
            ranges, scores = score_words(doc, ranges, scores)
        if not len(ranges):
            return []
        chosen = np.flatnonzero(self.decoder(ranges, scores))
        bounds = token_bounds(token_ranges(doc), ranges[chosen])
        spans: list[Candidate] = []
        previous = -1
        for i, (first, stop) in zip(chosen.tolist(), bounds.tolist(), strict=True):
            (start, end), score = ranges[i].tolist(), float(scores[i])
            last = spans[-1] if spans else None
            if last and (start <= last.ranges[-1][1] or (self.fill_gaps and i == previous + 1)):
                last.ranges[-1][1] = max(last.ranges[-1][1], end)
            elif last and first < last.end:
                last.ranges.append([start, end])
            else:
                last = Candidate(first, stop, [[start, end]], score)
                spans.append(last)
            last.end, last.score = max(last.end, stop), max(last.score, score)
            previous = i
        return spans

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        if self.scorer is None:
            return {}
        return self.scorer(examples, **{**kwargs, "spans_key": self.spans_key})


@Language.factory(
    "detox_span_mapper",
    assigns=["doc.spans", "doc._.toxic_offsets"],
    default_config={
        "scores_from": "detox_tagger",
        "spans_key": SPANS_KEY,
        "threshold": 0.5,
        "decoder": {"@misc": "detox.CutoffDecoder.v1"},
        "fill_gaps": True,
        "whole_words": True,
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
    scorer: Callable | None,
) -> SpanMapper:
    nlp.vocab.strings.add(UNTYPED)
    return SpanMapper(
        name,
        scores_from=scores_from,
        spans_key=spans_key,
        threshold=threshold,
        decoder=decoder,
        fill_gaps=fill_gaps,
        whole_words=whole_words,
        scorer=scorer,
    )
