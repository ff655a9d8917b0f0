"""`detox_span_mapper`: from a tagger's scores to spans and post scores."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from itertools import takewhile
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc
from spacy.training import Example

from ..arrays import Bools
from ..labels import SPAN_TYPES, TOXIC
from ..policy.verdict import Policy
from ..policy.word_lists import WordList
from ..scores import ScoredRanges
from . import candidates
from .annotations import write_spans
from .candidates import Candidate
from .decoders import Decoder
from .forgiving import forgive
from .offsets import SPANS_KEY, share_covered


@Language.factory(
    "detox_span_mapper",
    assigns=["doc.spans", "doc.cats", "doc._.toxic_offsets", "span._.score", "span._.severity"],
    default_config={
        "scores_from": "detox_tagger",
        "spans_key": SPANS_KEY,
        "threshold": 0.5,
        "decoder": {"@misc": "detox.CutoffDecoder.v1"},
        "fill_gaps": True,
        "whole_words": True,
        "trim": False,
        "keep_emoji": False,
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
class SpanMapper(Pipe):
    """Writes `doc.spans[spans_key]`, and `doc.cats` if its tagger scores posts.

    The decoder shapes the spans and the policy only filters them, so raising a threshold can
    never split one span into two.
    """

    def __init__(
        self,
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
        keep_emoji: bool = False,
    ) -> None:
        # A label that is first added inside a memory zone would be freed with it.
        for label in SPAN_TYPES:
            nlp.vocab.strings.add(label)
        self.nlp = nlp
        self.name = name
        self.scores_from = scores_from
        self.spans_key = spans_key
        self.policy = Policy(
            span_threshold=threshold,
            sure_score=sure_score,
            allow=WordList(allow, "allow", nlp.lang or "en"),
            block=WordList(block, "block", nlp.lang or "en"),
        )
        self.decoder: Decoder = decoder
        self.fill_gaps = fill_gaps
        self.whole_words = whole_words
        self.trim = trim
        self.keep_emoji = keep_emoji
        self.scorer = scorer

    @property
    def threshold(self) -> float:
        return self.policy.span_threshold

    @threshold.setter
    def threshold(self, value: float) -> None:
        self.policy = replace(self.policy, span_threshold=value)

    def __call__(self, doc: Doc) -> Doc:
        cats, spans = self.predict(doc, self.policy)
        write_spans(doc, self.spans_key, spans, exact=not self.whole_words)
        doc.cats.update(cats)
        return doc

    def predict(self, doc: Doc, policy: Policy) -> tuple[dict[str, float], list[Candidate]]:
        record = ScoredRanges.from_doc(doc, self.scores_from)
        if TOXIC not in record.scores:
            raise ValueError(f"'{self.scores_from}' gives no '{TOXIC}' scores to map to spans.")
        record, forgiven = forgive(doc, record, policy, partial(self._rescore, doc))
        worst_word = 0.0 if policy.sure_score is None else record.scores[TOXIC].max(initial=0)
        cats = policy.score_post(record.cats, worst_word)
        spans: list[Candidate] = []
        if not policy.is_plainly_clean(cats):
            spans = policy.judge(cats, self._decode(doc, record, forgiven))[1]
        if policy.block.entries and len(blocked := policy.find_blocked(doc)):
            cats[TOXIC] = 1.0
            spans = candidates.merge(spans + candidates.make_blocked(doc, blocked))
            candidates.describe(spans, record, without=policy.ignore)
        return cats, spans

    def _rescore(self, original: Doc, text: str) -> ScoredRanges | None:
        """Run the components before this one on another version of a post."""
        doc = self.nlp.tokenizer(text)
        for name, pipe in takewhile(lambda named: named[1] is not self, self.nlp.components):
            if name not in self.nlp.disabled or ScoredRanges.is_on(original, name):
                doc = pipe(doc)
        is_scored = ScoredRanges.is_on(doc, self.scores_from)
        return ScoredRanges.from_doc(doc, self.scores_from) if is_scored else None

    def _decode(self, doc: Doc, record: ScoredRanges, forgiven: Bools | None) -> list[Candidate]:
        ranges, scores = record.ranges, record.scores[TOXIC]
        if self.whole_words:
            ranges, scores = candidates.score_words(doc, ranges, scores)
        if not len(ranges):
            return []
        free = np.True_ if forgiven is None else share_covered(ranges, forgiven) == 0
        chosen = self.decoder(ranges, scores * free) & free
        # Gap filling must not bridge a forgiven word that the tagger did not read.
        text = doc.text if self.trim or forgiven is not None else None
        runs = candidates.find_runs(ranges, chosen, text)
        if self.trim and text:
            runs = candidates.trim_runs(
                runs, ranges, record.ranges, text, keep_emoji=self.keep_emoji
            )
        spans = candidates.make_candidates(doc, runs, ranges, scores, fill_gaps=self.fill_gaps)
        candidates.describe(spans, record)
        return spans

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        if self.scorer is None:
            return {}
        return self.scorer(examples, **{**kwargs, "spans_key": self.spans_key})


def find_mapper(nlp: Language) -> SpanMapper | None:
    """The last one, whose spans are the pipeline's."""
    mappers = [pipe for _, pipe in nlp.pipeline if isinstance(pipe, SpanMapper)]
    return mappers[-1] if mappers else None
