"""A verdict's spans on a Doc: writing them, and reading them back."""

from itertools import pairwise
from typing import Any, cast

import numpy as np
from spacy.tokens import Doc, Span, SpanGroup

from ..arrays import Ints, as_ranges
from ..labels import SEVERITY
from ..results import ToxicSpan, Verdict
from .offsets import get_toxic_offsets, set_exact_ranges, widen_to_tokens

_SCORE = "score"
# Spans times tokens: spaCy goes through the whole Doc for each token that it splits.
_MAX_SPLITTING = 500_000

Doc.set_extension("toxic_offsets", getter=get_toxic_offsets, force=True)
Span.set_extension(SEVERITY, default=None, force=True)
if not Span.has_extension(_SCORE):
    Span.set_extension(_SCORE, default=None)


class _LastingGroup(SpanGroup):
    """Outlives its Doc, which spaCy's does not, so that `nlp(text).spans[key][0]` works.

    It falls back on a copy. To hold the Doc itself would be a cycle, and Docs would then pile up
    for a collector that counts objects and not their size.
    """

    def keep_copy(self) -> None:
        doc = self.doc
        # The extension attributes are shared, which is cheaper and keeps them up to date.
        shared, doc.user_data = doc.user_data, {}
        self._copy = doc.copy()
        doc.user_data = self._copy.user_data = shared

    @property
    def doc(self) -> Doc:
        try:
            return super().doc
        except RuntimeError:
            return self._copy


def _split_tokens(doc: Doc, edges: Ints) -> None:
    """A span lies on tokens, and in a script without spaces one token may hold many words."""
    with doc.retokenize() as retokenizer:
        for token in doc:
            first, stop = edges.searchsorted([token.idx + 1, token.idx + len(token)])
            if first < stop:
                text, cuts = token.text, [0, *(edges[first:stop] - token.idx).tolist(), len(token)]
                parts = [text[start:end] for start, end in pairwise(cuts)]
                head = (token, 0) if token.head == token else token.head
                retokenizer.split(token, parts, [head] * len(parts))


def write_spans(doc: Doc, spans_key: str, verdict: Verdict, *, exact: bool) -> None:
    extents = as_ranges([(found["start"], found["end"]) for found in verdict.spans])
    if len(extents) and (widen_to_tokens(doc, extents) != extents).any():
        # spaCy does not move other groups' spans when tokens are split.
        has_others = any(len(group) for key, group in doc.spans.items() if key != spans_key)
        if has_others or len(extents) * (len(doc) + len(extents)) > _MAX_SPLITTING:
            exact = True
        else:
            _split_tokens(doc, np.unique(extents))
    spans = []
    for found in verdict.spans:
        span: Any = doc.char_span(
            found["start"], found["end"], found["label"], alignment_mode="expand"
        )
        spans.append(span)
        span._.set(_SCORE, found["score"])
        span._.set(SEVERITY, found["severity"])
    for name in (_SCORE, SEVERITY):
        # Doc.to_json refuses an attribute that nothing in the Doc has, as in a clean post.
        if not spans and not Doc.has_extension(name):
            cast(Any, doc.user_data)["._.", name, None, None] = None
    attrs = {"scores": [found["score"] for found in verdict.spans]}
    group = (_LastingGroup if spans else SpanGroup)(doc, name=spans_key, spans=spans, attrs=attrs)
    if isinstance(group, _LastingGroup):
        group.keep_copy()
    if exact:
        set_exact_ranges(group, verdict.marks)
    doc.spans[spans_key] = group


def read_spans(doc: Doc, spans_key: str) -> list[ToxicSpan]:
    """Any component may have written them. One that has no score is certain."""
    group: Any = doc.spans.get(spans_key) or SpanGroup(doc)
    scores = np.asarray(group.attrs.get("scores", []), float).tolist() + [1.0] * len(group)
    return [
        ToxicSpan(
            start=span.start_char,
            end=span.end_char,
            text=span.text,
            label=span.label_,
            score=score,
            severity=span._.severity,
        )
        for span, score in sorted(zip(group, scores, strict=False))
    ]
