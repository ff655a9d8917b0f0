"""Which parts of a post the reader needs, to settle the screen's doubts."""

from bisect import bisect_right

import numpy as np
import regex

from ..arrays import Floats, Ranges

# These count wordpieces. A post this short is read whole.
_SHORT_POST = 48
# "No." is no context, and a text without punctuation is not one sentence.
_MIN_SENTENCE, _MAX_SENTENCE = 6, 32
_SENTENCE_END = regex.compile(r"""[.!?…]["'”’»)\]*_]{0,3}(?=\s)|(?=\n)""")
_WORD_END = regex.compile(r"\S(?=\s)")


def spread_doubt(doubt: Floats, text: str, ranges: Ranges) -> Floats:
    """For each piece, the highest doubt in its sentence and in the two beside it.

    A quotation is thus read with the rebuttal that follows it.
    """
    if len(doubt) <= _SHORT_POST:
        return np.full_like(doubt, doubt.max(initial=-np.inf))
    starts = find_sentences(text, ranges)
    own = np.maximum.reduceat(doubt, starts)
    padded = np.concatenate([own[:1], own, own[-1:]])
    nearby = np.maximum(own, np.maximum(padded[:-2], padded[2:]))
    return np.repeat(nearby, np.diff([*starts, len(doubt)]))


def find_sentences(text: str, ranges: Ranges) -> list[int]:
    """The first piece of each sentence. A short one joins the next, and a long one is parted."""
    starts, words = [0], None
    for stop in [*_pieces_after(_SENTENCE_END, text, ranges), len(ranges)]:
        while stop - starts[-1] > _MAX_SENTENCE:
            words = words or [0, *_pieces_after(_WORD_END, text, ranges)]
            limit = min(starts[-1] + _MAX_SENTENCE, stop - _MIN_SENTENCE)
            word = words[bisect_right(words, limit) - 1]
            starts.append(word if word - starts[-1] >= _MIN_SENTENCE else limit)
        if min(stop - starts[-1], len(ranges) - stop) >= _MIN_SENTENCE:
            starts.append(stop)
    return starts


def _pieces_after(pattern: regex.Pattern[str], text: str, ranges: Ranges) -> list[int]:
    # By their ends, since some tokenizers count the space before a word as a part of it.
    ends = [match.end() for match in pattern.finditer(text)]
    return ranges[:, 1].searchsorted(ends, side="right").tolist()
