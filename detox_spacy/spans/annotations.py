"""What the span mapper leaves on a Doc."""

import gc
from collections.abc import Sequence
from typing import Any, cast

from spacy.tokens import Doc, Span, SpanGroup

from ..arrays import as_ranges
from ..labels import SEVERITY
from .candidates import Candidate
from .offsets import get_toxic_offsets, set_exact_ranges

_SCORE = "score"
_MAX_UNCOLLECTED_TOKENS = 200_000

Doc.set_extension("toxic_offsets", getter=get_toxic_offsets, force=True)
Span.set_extension(SEVERITY, default=None, force=True)
if not Span.has_extension(_SCORE):
    Span.set_extension(_SCORE, default=None)


class _OwningGroup(SpanGroup):
    """Keeps its Doc alive, which spaCy's does not, so that `nlp(text).spans[key][0]` works."""

    _uncollected_tokens = 0

    def own(self, doc: Doc) -> None:
        self._owner = doc
        # Such a Doc waits for the cycle collector, which counts objects and not their size.
        _OwningGroup._uncollected_tokens += len(doc)
        if _OwningGroup._uncollected_tokens > _MAX_UNCOLLECTED_TOKENS and gc.isenabled():
            _OwningGroup._uncollected_tokens = 0
            gc.collect()


def write_spans(doc: Doc, spans_key: str, found: Sequence[Candidate], *, exact: bool) -> None:
    spans = [Span(doc, span.start, span.end, span.label) for span in found]
    for span, candidate in zip(spans, found, strict=True):
        span._.set(_SCORE, candidate.score)
        span._.set(SEVERITY, candidate.severity)
    for name in (_SCORE, SEVERITY):
        # Doc.to_json refuses an attribute that nothing in the Doc has, as in a clean post.
        if not spans and not Doc.has_extension(name):
            cast(Any, doc.user_data)["._.", name, None, None] = None
    scores = [span.score for span in found]
    group = _OwningGroup(doc, name=spans_key, spans=spans, attrs={"scores": scores})
    if spans:
        group.own(doc)
    if any(span.blocked for span in found):
        group.attrs["blocked"] = [span.blocked for span in found]
    if exact:
        set_exact_ranges(group, as_ranges([pair for span in found for pair in span.ranges]))
    doc.spans[spans_key] = group
