"""A decoder that leaves no abuse of a flagged post readable.

A model's scores for words are relative to the post's worst, and some abuse has no bad word at all.
So what is left unmarked is judged again, a passage at a time, as if it were a post.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import regex
from numpy.lib.stride_tricks import sliding_window_view
from spacy.util import registry

from ..arrays import Bools, Floats, Ranges, as_ranges, cover_ranges, find_stretches
from ..labels import POST_CUTOFF, TOXIC, TYPES, UNTYPED
from ..results import Verdict
from ..scores import check_fraction
from .decoders import Decoder, make_relative_decoder
from .marks import Mark, ScoredPost, join_marks
from .offsets import share_covered, token_bounds

# A word is marked if it nears the best of so many on each side.
_NEIGHBOURS, _NEAR = 3, 0.65
# Such a word is marked in a passage that only a low threshold flags.
_CLEAR = 0.2
_SENTENCE_END = regex.compile(r"""[.!?…]["'”’»)\]*_]{0,3}\s|[。！？\n]""")
_CLAUSE_END = regex.compile(r"[,;:–—]\s?(?:(?:and|but|y|pero) )?|\s(?:-|and|but|y|pero)\s")
_TRIMMED = regex.compile(r"[^\s.,;:!?](?:.*[^\s.,;:!?])?", regex.DOTALL)
# Text without punctuation is not one sentence.
_MAX_SENTENCE_WORDS = 60
# So many passages are read again, and one more for each 100 characters: the most doubtful first.
_MIN_PASSAGES = 8

# Judges each text as a post of its own. It gives no verdicts if the models are not at hand.
JudgeAlone = Callable[[Sequence[str]], list[Verdict]]


@dataclass(frozen=True)
class CoveringDecoder:
    decoder: Decoder
    sure: float
    stands_out: float
    doubt: float

    def __call__(self, ranges: Ranges, scores: Floats, /) -> Bools:
        if scores.max() < self.stands_out:
            return np.zeros(len(scores), bool)
        nearby = sliding_window_view(np.pad(scores, _NEIGHBOURS), 2 * _NEIGHBOURS + 1).max(axis=1)
        return self.decoder(ranges, scores) | ((nearby >= self.sure) & (scores >= _NEAR * nearby))


@registry.misc("detox.CoveringDecoder.v1")
def make_covering_decoder(
    *,
    decoder: Callable | None = None,
    sure: float = 0.25,
    stands_out: float = 0.1,
    doubt: float = 0.05,
) -> CoveringDecoder:
    """Mark what `decoder` does, by default a relative one, and the rest of a flagged post's abuse.

    sure: A word that scores this much, and nears the best of its neighbours, is always marked.
    stands_out: If no word scores this much, the sentence that carries the post's score is marked.
    doubt: An unmarked passage with a word that scores this much is judged again, alone.
    """
    return CoveringDecoder(
        decoder or make_relative_decoder(ratio=_NEAR),
        check_fraction("sure", sure),
        check_fraction("stands_out", stands_out),
        check_fraction("doubt", doubt),
    )


class Passages:
    """Those of a flagged post, each a slice of its words that are not forgiven.

    They do not depend on a threshold, so raising one cannot mark other words.
    """

    def __init__(self, post: ScoredPost, judge_alone: JudgeAlone) -> None:
        free = post.find_free()
        self.words, self.scores = post.words[free], post.scores[free]
        self.text, self.cats, self.forgiven = post.text, post.cats, post.forgiven
        self.judge_alone = judge_alone

    def cover(self, shown: list[Mark], hidden: list[Mark], doubt: float) -> list[Mark]:
        """Marks to add to those `shown`. The `hidden` ones were decoded, and missed a threshold."""
        added = self._find_missing(shown, hidden, doubt) if len(self.words) else []
        if not added:
            return []
        # Neighbours make one span, as they do when they are decoded together.
        return added + [
            Mark(end, start, 0.0)
            for (_, end), (start, _) in pairwise(join_marks(shown + added).tolist())
            if self.text[end:start] == " "
        ]

    def _find_missing(self, shown: list[Mark], hidden: list[Mark], doubt: float) -> list[Mark]:
        sentences = self._split(slice(0, len(self.words)), _SENTENCE_END)
        if not shown and not hidden:
            return self._mark_sentences(sentences)
        is_marked = cover_ranges(join_marks(shown + hidden), len(self.text))
        unmarked = share_covered(self.words, is_marked) == 0
        passages = [
            slice(sentence.start + first, sentence.start + stop)
            for sentence in sentences
            for first, stop in find_stretches(unmarked[sentence]).tolist()
        ]
        doubted = [passage for passage in passages if self._best(passage) >= doubt]
        # Calm clauses in the same passage would lower its score.
        doubted += [
            clause
            for passage in doubted
            for clause in self._split(passage, _CLAUSE_END)
            if clause != passage and self._best(clause) >= 2 * doubt
        ]
        restored = self._restore(sentences, passages, shown, hidden) if hidden else []
        return restored + self._mark_flagged(self._judge(doubted))

    def _split(self, passage: slice, pattern: regex.Pattern[str]) -> list[slice]:
        ends = [match.end() for match in pattern.finditer(self.text, *self._extent(passage))]
        inner = self.words[:, 0].searchsorted(np.array(ends, self.words.dtype))
        bounds = sorted({passage.start, *inner.clip(max=passage.stop).tolist(), passage.stop})
        return [
            slice(int(part[0]), int(part[-1]) + 1)
            for first, stop in pairwise(bounds)
            for part in np.array_split(range(first, stop), -((first - stop) // _MAX_SENTENCE_WORDS))
        ]

    def _best(self, passage: slice) -> float:
        return float(self.scores[passage].max())

    def _extent(self, passage: slice) -> tuple[int, int]:
        return int(self.words[passage.start, 0]), int(self.words[passage, 1].max())

    def _judge(self, passages: list[slice]) -> list[tuple[slice, Verdict]]:
        passages = sorted(passages, key=self._best, reverse=True)
        passages = passages[: _MIN_PASSAGES + len(self.text) // 100]
        verdicts = self.judge_alone([self.text[slice(*self._extent(p))] for p in passages])
        return list(zip(passages, verdicts, strict=False))

    def _mark_flagged(self, judged: list[tuple[slice, Verdict]]) -> list[Mark]:
        marks = []
        for passage, verdict in judged:
            offset, is_toxic = self._extent(passage)[0], verdict.cats.get(TOXIC, 0) >= POST_CUTOFF
            for span in verdict.spans:
                # A low threshold flags faint passages, which are not worth hiding whole.
                if is_toxic or span["score"] >= _CLEAR:
                    start, end = offset + span["start"], offset + span["end"]
                    marks += self._mark(start, end, span["score"], span["label"])
        return marks

    def _mark_sentences(self, sentences: list[slice]) -> list[Mark]:
        """No word stands out: the sentence that scores highest, and any other that is flagged."""
        judged = self._judge(sentences) if len(sentences) > 1 else []
        worst = max(sentences, key=self._best)
        if judged:
            worst = max(judged, key=lambda pair: pair[1].cats.get(TOXIC, 0))[0]
        kind = max(TYPES, key=lambda label: self.cats.get(label, 0))
        kind = kind if self.cats.get(kind, 0) >= POST_CUTOFF else UNTYPED
        return self._mark(*self._extent(worst), self._best(worst), kind) + self._mark_flagged(
            judged
        )

    def _restore(
        self, sentences: list[slice], passages: list[slice], shown: list[Mark], hidden: list[Mark]
    ) -> list[Mark]:
        """Each mark that is flagged alone with its sentence's unmarked words; or else the best."""
        edges = {sentence.start for sentence in sentences}
        starts = {passage.stop: passage.start for passage in passages if passage.stop not in edges}
        stops = {passage.start: passage.stop for passage in passages if passage.start not in edges}
        bounds = token_bounds(self.words, as_ranges([mark[:2] for mark in hidden])).tolist()
        marks = {
            (starts.get(first, first), stops.get(stop, stop)): mark
            for (first, stop), mark in zip(bounds, hidden, strict=True)
        }
        judged = self._judge([slice(*around) for around in marks])
        restored = [marks[around.start, around.stop] for around, v in judged if v.reasons]
        return restored if shown else [*restored, max(hidden, key=lambda mark: mark.score)]

    def _mark(self, start: int, end: int, score: float, label: str) -> list[Mark]:
        parts = [[start, end]]
        if self.forgiven is not None:
            parts = (start + find_stretches(~self.forgiven[start:end])).tolist()
        trimmed = [found.span() for part in parts if (found := _TRIMMED.search(self.text, *part))]
        return [Mark(first, stop, score, label) for first, stop in trimmed or parts]
