"""Rewrites a post without its toxic spans."""

from collections.abc import Callable

from spacy.tokens import Doc, Span

from ..results import hide
from .offsets import SPANS_KEY, get_ranges


def mask(
    doc: Doc,
    replacement: str | Callable[[Span], str] | None = None,
    *,
    char: str = "*",
    spans_key: str = SPANS_KEY,
) -> str:
    """The text with `char` for each toxic character, or with a `replacement` for each span."""
    if spans_key not in doc.spans:
        raise ValueError(f"The Doc has no spans['{spans_key}']. Run a detox_span_mapper on it.")
    if len(char) != 1:
        raise ValueError(f"char must be one character, not {char!r}. Pass it as the replacement.")
    text = doc.text
    if replacement is None:
        return hide(text, get_ranges(doc, spans_key), char)
    parts, position = [], 0
    for span in sorted(doc.spans[spans_key], key=lambda span: (span.start, -span.end)):
        # Another component may have added a span that overlaps the last.
        if span.start_char >= position:
            parts.append(text[position : span.start_char])
            parts.append(replacement(span) if callable(replacement) else replacement)
        position = max(position, span.end_char)
    return "".join([*parts, text[position:]])
