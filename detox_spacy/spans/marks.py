"""From scored pieces to marks, which are the characters to hide, and from marks to spans."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
import regex
from spacy.tokens import Doc

from ..arrays import Bools, Floats, Ranges, as_ranges, cover_ranges, find_highest, find_stretches
from ..labels import POST_CUTOFF, SEVERITY, TOXIC, UNTYPED, label_to_type
from ..results import ToxicSpan
from ..scores import ScoredRanges
from .offsets import share_covered, token_bounds, token_ranges, widen_to_words

_WORDLIKE = regex.compile(r"[\p{Alphabetic}\p{N}\p{Regional_Indicator}]")
_WORD_OR_EMOJI = regex.compile(rf"{_WORDLIKE.pattern}|\p{{Extended_Pictographic}}")


class Mark(NamedTuple):
    """One without a `label` takes its type from its pieces."""

    start: int
    end: int
    score: float
    label: str = ""


class ScoredPost(NamedTuple):
    """What a decoder chooses from. The `forgiven` characters, if any, are never marked."""

    text: str
    cats: dict[str, float]
    words: Ranges
    scores: Floats
    as_post: Floats
    forgiven: Bools | None

    def find_free(self) -> Bools:
        """Whether each word may be marked."""
        if self.forgiven is None:
            return np.ones(len(self.words), bool)
        return share_covered(self.words, self.forgiven) == 0


def score_words(doc: Doc, pieces: Ranges, scores: Floats) -> tuple[Ranges, Floats]:
    """Give each token that has pieces the highest of their scores, in each column."""
    words = token_ranges(doc, skip_space=True)
    best = find_highest(token_bounds(words, pieces), scores, len(words), otherwise=-1)
    has_pieces = best[:, 0] != -1
    return words[has_pieces], best[has_pieces]


def find_runs(ranges: Ranges, chosen: Bools, text: str | None = None) -> list[list[int]]:
    """The indices of chosen neighbours. Given the text, only spaces may lie between two."""
    runs: list[list[int]] = []
    for i in np.flatnonzero(chosen).tolist():
        follows = bool(runs) and runs[-1][-1] == i - 1
        if follows and (text is None or not text[ranges[i - 1, 1] : ranges[i, 0]].strip(" ")):
            runs[-1].append(i)
        else:
            runs.append([i])
    return runs


def trim_runs(
    runs: list[list[int]], ranges: Ranges, pieces: Ranges, text: str, *, keep_emoji: bool = False
) -> list[list[int]]:
    """Drop punctuation from the ends of each run. The $$ of a$$ is in a piece with a letter."""
    wordlike = _WORD_OR_EMOJI if keep_emoji else _WORDLIKE
    in_word = np.zeros(len(text), dtype=bool)
    chosen = ranges[[i for run in runs for i in run]]
    for first, stop in token_bounds(pieces, chosen).tolist():
        for start, end in pieces[first:stop].tolist():
            if wordlike.search(text, start, end):
                in_word[start:end] = True
    trimmed = []
    for run in runs:
        if words := [i for i in run if in_word[slice(*ranges[i])].any()]:
            trimmed.append(list(range(words[0], words[-1] + 1)))
    return trimmed


def group_marks(doc: Doc, text: str, marks: Iterable[Mark]) -> list[list[Mark]]:
    """Those that touch, or share a word, make one span."""
    marks = sorted(marks)
    words = widen_to_words(doc, text, as_ranges([mark[:2] for mark in marks])).tolist()
    groups: list[list[Mark]] = []
    end = word_end = -1
    for mark, word in zip(marks, words, strict=True):
        if mark.start > end and word[0] >= word_end:
            groups.append([])
        groups[-1].append(mark)
        end, word_end = max(end, mark.end), max(word_end, word[1])
    return groups


def join_marks(marks: Sequence[Mark]) -> Ranges:
    """Their characters, as ranges in order that do not touch."""
    ranges = as_ranges([mark[:2] for mark in marks])
    return find_stretches(cover_ranges(ranges, ranges.max())) if marks else ranges


def describe(
    doc: Doc, text: str, groups: Sequence[list[Mark]], record: ScoredRanges
) -> list[ToxicSpan]:
    """A span of whole words for each group, with the type that its most toxic pieces favour."""
    types = {label: kind for label in record.scores if (kind := label_to_type(label))}
    extents = as_ranges([(group[0].start, max(mark.end for mark in group)) for group in groups])
    words, bounds = widen_to_words(doc, text, extents), token_bounds(record.ranges, extents)
    spans = []
    for group, (start, end), rows in zip(groups, words.tolist(), bounds.tolist(), strict=True):
        pieces = {label: scores[slice(*rows)] for label, scores in record.scores.items()}
        _, _, score, given = max(group, key=lambda mark: mark.score)
        kind = given or UNTYPED
        # The model has no opinion on the type of a listed word that it finds harmless.
        if types and not given and pieces[TOXIC].max(initial=0) >= min(score, POST_CUTOFF):
            kind = types[max(types, key=lambda label: pieces[label] @ pieces[TOXIC])]
        severity = float(pieces[SEVERITY].max(initial=0)) if SEVERITY in pieces else None
        place = text[start:end]
        spans.append(
            ToxicSpan(start=start, end=end, text=place, label=kind, score=score, severity=severity)
        )
    return spans
