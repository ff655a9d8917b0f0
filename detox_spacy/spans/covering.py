"""A decoder that leaves no abuse of a flagged post readable.

A model's scores for words are relative to the post's worst, and some abuse has no bad word at all.
So each sentence that would flag a post is decoded for itself too.
"""

from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import regex
from spacy.util import registry

from ..arrays import Bools, Floats, Ranges, find_stretches
from ..labels import POST_CUTOFF, TYPES, UNTYPED
from ..scores import check_fraction
from .decoders import Decoder, make_relative_decoder
from .marks import Mark, ScoredPost

_NEAR = 0.65
# So many words on each side of a mark belong to the same abuse.
_REACH = 2
_SAME_ABUSE = np.ones(2 * _REACH + 1, bool)
_SENTENCE_END = regex.compile(r"""[.!?…]["'”’»)\]*_]{0,3}\s|[。！？\n]""")
_CLAUSE_END = regex.compile(r"[,;:–—]\s?(?:(?:and|but|y|pero) )?|\s(?:-|and|but|y|pero)\s")
_TRIMMED = regex.compile(r"[^\s.,;:!?](?:.*[^\s.,;:!?])?", regex.DOTALL)
# Text without punctuation is not one sentence.
_MAX_SENTENCE_WORDS = 60


@dataclass(frozen=True)
class CoveringDecoder:
    decoder: Decoder
    stands_out: float

    def __call__(self, ranges: Ranges, scores: Floats, /) -> Bools:
        if scores.max() < self.stands_out:
            return np.zeros(len(scores), bool)
        return self.decoder(ranges, scores)


@registry.misc("detox.CoveringDecoder.v1")
def make_covering_decoder(
    *, decoder: Callable | None = None, stands_out: float = 0.07
) -> CoveringDecoder:
    """Mark what `decoder` does, by default a relative one, and the rest of a flagged post's abuse.

    If no word of an abusive sentence scores `stands_out`, all of it is marked.
    """
    return CoveringDecoder(
        decoder or make_relative_decoder(ratio=_NEAR),
        check_fraction("stands_out", stands_out),
    )


class Cover:
    """The abusive sentences of a post, each a slice of its words.

    `flags` says whether the policy would flag a post with a given "toxic" score.
    """

    def __init__(
        self, post: ScoredPost, decoder: CoveringDecoder, flags: Callable[[float], bool]
    ) -> None:
        self.post, self.decoder, self.flags = post, decoder, flags
        self.sentences = self._split(slice(0, len(post.words)), _SENTENCE_END)
        self.abusive = [one for one in self.sentences if flags(self._as_post(one))]

    def _split(self, passage: slice, pattern: regex.Pattern[str]) -> list[slice]:
        ends = [match.end() for match in pattern.finditer(self.post.text, *self._extent(passage))]
        inner = self.post.words[:, 0].searchsorted(ends).clip(max=passage.stop).tolist()
        return [
            slice(start, min(start + _MAX_SENTENCE_WORDS, stop))
            for first, stop in pairwise(sorted({passage.start, *inner, passage.stop}))
            for start in range(first, stop, _MAX_SENTENCE_WORDS)
        ]

    def _extent(self, passage: slice) -> tuple[int, int]:
        return int(self.post.words[passage.start, 0]), int(self.post.words[passage, 1].max())

    def _as_post(self, passage: slice) -> float:
        return float(self.post.as_post[passage].max())

    def add_words(self, chosen: Bools) -> Bools:
        """To those `chosen`, the best of each abusive sentence and of each abusive part of one."""
        scores, chosen = self.post.scores, chosen.copy()

        def choose_best(part: slice) -> None:
            best = scores[part].max()
            if best >= self.decoder.stands_out and self.flags(self._as_post(part)):
                chosen[part] |= scores[part] >= _NEAR * best

        for sentence in self.abusive:
            choose_best(sentence)
            for clause in self._split(sentence, _CLAUSE_END):
                choose_best(clause)
                taken = np.convolve(chosen[clause], _SAME_ABUSE)[_REACH:-_REACH]
                for first, stop in (clause.start + find_stretches(~taken)).tolist():
                    choose_best(slice(first, stop))
        return chosen

    def holds(self, start: int) -> bool:
        """Whether this character is in an abusive sentence."""
        n_begun = bisect_right(self.abusive, start, key=lambda one: self.post.words[one.start, 0])
        return n_begun > 0 and start < self._extent(self.abusive[n_begun - 1])[1]

    def mark_sentences(self, marks: list[Mark]) -> list[Mark]:
        """The toxic sentences that have none of the `marks`. Without any, the worst one too."""
        whole = [one for one in self.abusive if self._as_post(one) >= POST_CUTOFF]
        whole += [] if marks or whole else [max(self.sentences, key=self._as_post)]
        ends = np.sort([mark.end for mark in marks])
        kind = max(TYPES, key=lambda label: self.post.cats.get(label, 0))
        kind = kind if self.post.cats.get(kind, 0) >= POST_CUTOFF else UNTYPED
        return [
            Mark(start, end, float(self.post.scores[sentence].max()), kind)
            for sentence in whole
            if not np.diff(ends.searchsorted(extent := self._extent(sentence), side="right"))
            for start, end in self._trim(*extent)
        ]

    def _trim(self, start: int, end: int) -> list[tuple[int, int]]:
        parts, text = [(start, end)], self.post.text
        if self.post.forgiven is not None:
            parts = (start + find_stretches(~self.post.forgiven[start:end])).tolist()
        return [found.span() for part in parts if (found := _TRIMMED.search(text, *part))] or parts
