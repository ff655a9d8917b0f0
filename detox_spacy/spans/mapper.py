"""`detox_span_mapper`: from a tagger's scores to spans and post scores."""

from collections.abc import Callable, Iterable
from functools import partial
from itertools import chain, compress
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc
from spacy.training import Example

from ..arrays import Bools, Floats, Ranges
from ..labels import AS_POST, SPAN_TYPES, TOXIC, UNTYPED
from ..policy.verdict import BLOCK, Defaults, Policy
from ..policy.word_lists import WordList
from ..results import Verdict
from ..scores import ScoredRanges, check_fraction
from .annotations import write_spans
from .covering import Cover, CoveringDecoder
from .decoders import Decoder
from .disguises import fit_to_words
from .forgiving import Rescore, Rescorer, forgive
from .marks import (
    Mark,
    ScoredPost,
    describe,
    find_runs,
    group_marks,
    join_marks,
    score_words,
    trim_runs,
)
from .offsets import SPANS_KEY, share_covered, widen_to_words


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
        keep_emoji: bool,
        allow: list[str],
        block: list[str],
        sure_score: float | None,
        scorer: Callable | None,
    ) -> None:
        """
        scores_from: The name of the tagger, ensemble or adapter whose scores are read.
        spans_key: The span group that is written.
        threshold: The lowest score that a span may have, unless a policy says otherwise, or a
            covering decoder needs the span to hide a flagged post's abuse.
        decoder: Chooses the words or pieces to mark, from their scores.
        fill_gaps: Whether chosen neighbours make one span, with the characters between them.
        whole_words: Whether the decoder sees tokens, each with its best piece's score, or pieces.
        trim: Whether to drop punctuation from the ends of spans, and join only across spaces.
        keep_emoji: Whether trimming counts an emoji as a word, for a model that reads their names.
        allow: Words and phrases never to mark. The post is scored again without them.
        block: Words and phrases always to mark.
        sure_score: A word that scores this much raises its post's "toxic" to at least 0.5.
        scorer: Gives the figures of `nlp.evaluate`.
        """
        # A label that is first added inside a memory zone would be freed with it.
        for label in SPAN_TYPES:
            nlp.vocab.strings.add(label)
        self.name = name
        self.scores_from = scores_from
        self.spans_key = spans_key
        self.threshold = check_fraction("threshold", threshold)
        self.decoder: Decoder = decoder
        self.fill_gaps = fill_gaps
        self.whole_words = whole_words
        self.trim = trim
        self.keep_emoji = keep_emoji
        self.policy = Policy(
            allow=WordList(allow, "allow", nlp.lang or "en"),
            block=WordList(block, "block", nlp.lang or "en"),
        )
        self.sure_score = sure_score and check_fraction("sure_score", sure_score)
        self.scorer = scorer
        self.rescore: Rescore = Rescorer(nlp, scores_from)

    def __call__(self, doc: Doc) -> Doc:
        self.set_annotations([doc], [self.judge(doc, self.policy, self.rescore)])
        return doc

    def predict(self, docs: Iterable[Doc], policy: Policy | None = None) -> list[Verdict]:
        """The Docs are left as they are. The default policy has only `allow` and `block`."""
        return [self.judge(doc, policy or self.policy, self.rescore) for doc in docs]

    def set_annotations(self, docs: Iterable[Doc], verdicts: Iterable[Verdict]) -> None:
        for doc, verdict in zip(docs, verdicts, strict=True):
            doc.cats.update(verdict.cats)
            write_spans(doc, self.spans_key, verdict, exact=not self.whole_words)

    def judge(self, doc: Doc, policy: Policy, rescore: Rescore) -> Verdict:
        """`rescore` is for the post without its allowed words."""
        record = ScoredRanges.from_doc(doc, self.scores_from)
        if TOXIC not in record.scores:
            raise ValueError(f"'{self.scores_from}' gives no '{TOXIC}' scores to map to spans.")
        record, forgiven = forgive(doc, record, policy, partial(rescore, doc))
        cats = record.score_post(self.sure_score)
        if (is_clean := policy.is_plainly_clean(cats)) and not policy.block.entries:
            return Verdict("", cats, [], [], join_marks([]))
        text, marks = doc.text, []
        if not is_clean:
            post = ScoredPost(text, cats, *self._score_words(doc, record, forgiven), forgiven)
            marks = self._find_marks(doc, post, record, policy) if len(post.words) else []
        if blocked := _mark_blocked(doc, text, policy) if policy.block.entries else []:
            cats[TOXIC] = 1.0
            marks += blocked
        spans = describe(doc, text, group_marks(doc, text, marks), record) if marks else []
        for span in spans:
            span["label"] = UNTYPED if span["label"] in policy.ignore else span["label"]
        reasons = policy.find_reasons(cats, spans, Defaults(span=self.threshold))
        return Verdict(text, cats, reasons + [BLOCK] * bool(blocked), spans, join_marks(marks))

    def _score_words(
        self, doc: Doc, record: ScoredRanges, forgiven: Bools | None
    ) -> tuple[Ranges, Floats, Floats]:
        """Without scores of its own for that, a word is as toxic a post as it is a word."""
        words, own = record.ranges, record.scores[TOXIC]
        scores = np.column_stack([own, record.scores.get(AS_POST, own)])
        if self.whole_words:
            words, scores = score_words(doc, words, scores)
        if forgiven is not None:
            scores *= share_covered(words, forgiven)[:, None] == 0
        return words, scores[:, 0], scores[:, 1]

    def _find_marks(
        self, doc: Doc, post: ScoredPost, record: ScoredRanges, policy: Policy
    ) -> list[Mark]:
        """None, unless the policy flags the post."""
        defaults, cover = Defaults(span=self.threshold), None

        def flags(toxic: float) -> bool:
            cats = {label: min(score, toxic) for label, score in post.cats.items()}
            return bool(policy.find_reasons(cats, [], defaults))

        chosen = self.decoder(post.words, post.scores)
        if isinstance(self.decoder, CoveringDecoder):
            chosen = (cover := Cover(post, self.decoder, flags)).add_words(chosen)
        marks = self._make_marks(post, chosen & post.find_free(), record.ranges)
        marks = fit_to_words(post.text, marks, post.forgiven) if cover else marks
        groups = group_marks(doc, post.text, marks)
        spans = describe(doc, post.text, groups, record)
        shows = [policy.shows(span, post.cats, defaults) for span in spans]
        if not policy.find_reasons(post.cats, list(compress(spans, shows)), defaults):
            return []
        if cover and spans:
            best = max(spans, key=lambda span: span["score"])
            shows = [
                is_shown or span is best or cover.holds(span["start"])
                for span, is_shown in zip(spans, shows, strict=True)
            ]
        shown = list(chain.from_iterable(compress(groups, shows)))
        return shown + cover.mark_sentences(marks) if cover else shown

    def _make_marks(self, post: ScoredPost, chosen: Bools, pieces: Ranges) -> list[Mark]:
        text, words, scores = post.text, post.words, post.scores
        # Gap filling must not bridge a forgiven word that the tagger did not read.
        runs = find_runs(words, chosen, text if self.trim or post.forgiven is not None else None)
        if self.trim:
            runs = trim_runs(runs, words, pieces, text, keep_emoji=self.keep_emoji)
        return [
            Mark(int(words[run[0], 0]), int(words[run, 1].max()), float(scores[run].max()))
            for run in (runs if self.fill_gaps else ([i] for run in runs for i in run))
        ]

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        if self.scorer is None:
            return {}
        return self.scorer(examples, **{**kwargs, "spans_key": self.spans_key})


def _mark_blocked(doc: Doc, text: str, policy: Policy) -> list[Mark]:
    words = widen_to_words(doc, text, policy.find_blocked(text))
    return [Mark(start, end, 1.0) for start, end in words.tolist()]


def find_mapper(nlp: Language) -> SpanMapper | None:
    """The last one, whose spans are the pipeline's."""
    mappers = [pipe for _, pipe in nlp.pipeline if isinstance(pipe, SpanMapper)]
    return mappers[-1] if mappers else None
