"""Exact character ranges in a SpanGroup, whose own spans must lie on token boundaries."""

from collections.abc import Iterable

import numpy as np
import regex
from spacy.attrs import IDX, IS_SPACE, LENGTH
from spacy.tokens import Doc, Span, SpanGroup

from ..arrays import Bools, Floats, Ints, Ranges, as_ranges
from ..formats import check_version
from ..labels import UNTYPED
from ..text.scripts import UNSPACED

FORMAT_VERSION = 1
SPANS_KEY = "toxic"
_UNSPACED = regex.compile(f"[{UNSPACED}]")


def get_ranges(doc: Doc, spans_key: str) -> Ranges:
    """The group's exact ranges if it has them, and otherwise those of its spans."""
    group = doc.spans.get(spans_key)
    if group is None:
        return as_ranges([])
    if "char_ranges" in group.attrs:
        check_version(group.attrs, FORMAT_VERSION, f"doc.spans['{spans_key}']")
        return as_ranges(group.attrs["char_ranges"])
    return as_ranges([(span.start_char, span.end_char) for span in group])


def set_exact_ranges(group: SpanGroup, ranges: Ranges) -> None:
    group.attrs.update(version=FORMAT_VERSION, char_ranges=ranges.tolist())


def set_gold(doc: Doc, ranges: Iterable[tuple[int, int]], spans_key: str = SPANS_KEY) -> None:
    exact = as_ranges(list(ranges))
    bounds = token_bounds(token_ranges(doc), exact).tolist()
    spans = [Span(doc, start, end, UNTYPED) for start, end in bounds if start < end]
    doc.spans[spans_key] = spans
    set_exact_ranges(doc.spans[spans_key], exact)


def get_toxic_offsets(doc: Doc) -> list[int]:
    return np.flatnonzero(char_mask(doc, SPANS_KEY)).tolist()


def char_mask(doc: Doc, spans_key: str) -> Bools:
    """Whether each character of the Doc is in the group."""
    mask = np.zeros(doc[-1].idx + len(doc[-1].text_with_ws) if len(doc) else 0, dtype=bool)
    for start, end in get_ranges(doc, spans_key).tolist():
        mask[start:end] = True
    return mask


def share_covered(ranges: Ranges, mask: Bools) -> Floats:
    """The share of each range's characters that the mask has."""
    before = np.concatenate([[0], np.cumsum(mask)])
    return (before[ranges[:, 1]] - before[ranges[:, 0]]) / (ranges[:, 1] - ranges[:, 0])


def marked_pieces(doc: Doc, spans_key: str, pieces: Ranges) -> Bools:
    """Whether half of each piece or more is in the group."""
    return share_covered(pieces, char_mask(doc, spans_key)) >= 0.5


def token_ranges(doc: Doc, *, skip_space: bool = False) -> Ranges:
    starts, lengths, spaces = doc.to_array([IDX, LENGTH, IS_SPACE]).astype(np.int32).T
    ranges = np.column_stack([starts, starts + lengths])
    return ranges[spaces == 0] if skip_space else ranges


def token_bounds(tokens: Ranges, ranges: Ranges) -> Ints:
    """For each range, the first token that it touches and the one after the last."""
    first = tokens[:, 1].searchsorted(ranges[:, 0], side="right")
    stop = tokens[:, 0].searchsorted(ranges[:, 1], side="left")
    return np.stack([first, stop], axis=1)


def widen_to_tokens(doc: Doc, ranges: Ranges) -> Ranges:
    if not len(ranges):
        return ranges
    tokens = token_ranges(doc)
    first, stop = token_bounds(tokens, ranges).T
    return np.stack([tokens[first, 0], tokens[stop - 1, 1]], axis=1)


def widen_to_words(doc: Doc, text: str, ranges: Ranges) -> Ranges:
    """As to tokens, but not in a script without spaces, where a token may be a whole sentence."""
    widened = widen_to_tokens(doc, ranges)
    for place in map(tuple, np.argwhere(widened != ranges).tolist()):
        if _UNSPACED.search(text, max(0, ranges[place] - 1), ranges[place] + 1):
            widened[place] = ranges[place]
    return widened
