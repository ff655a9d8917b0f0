"""From scored pieces to typed runs of tokens."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import regex
from spacy.tokens import Doc

from ..arrays import Bools, Floats, Ranges, as_ranges
from ..labels import POST_CUTOFF, SEVERITY, TOXIC, UNTYPED, label_to_type
from ..scores import ScoredRanges
from .offsets import token_bounds, token_ranges, widen_to_tokens

_WORDLIKE = regex.compile(r"[\p{Alphabetic}\p{N}\p{Regional_Indicator}]")
_WORD_OR_EMOJI = regex.compile(rf"{_WORDLIKE.pattern}|\p{{Extended_Pictographic}}")


@dataclass
class Candidate:
    """The tokens of a span, the exact character ranges in it, and its highest score."""

    start: int
    end: int
    ranges: list[list[int]]
    score: float
    label: str = UNTYPED
    severity: float | None = None
    blocked: bool = False


def score_words(doc: Doc, pieces: Ranges, scores: Floats) -> tuple[Ranges, Floats]:
    """Give each token that has pieces the highest of their scores."""
    words = token_ranges(doc, skip_space=True)
    best = [-1.0] * len(words)
    bounds = token_bounds(words, pieces).tolist()
    for (first, stop), score in zip(bounds, scores.tolist(), strict=True):
        for i in range(first, stop):
            best[i] = max(best[i], score)
    word_scores = np.array(best, dtype=np.float32)
    return words[word_scores >= 0], word_scores[word_scores >= 0]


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
    for start, end in pieces.tolist():
        if wordlike.search(text, start, end):
            in_word[start:end] = True
    trimmed = []
    for run in runs:
        if words := [i for i in run if in_word[slice(*ranges[i])].any()]:
            trimmed.append(list(range(words[0], words[-1] + 1)))
    return trimmed


def make_candidates(
    doc: Doc, runs: Iterable[list[int]], ranges: Ranges, scores: Floats, *, fill_gaps: bool
) -> list[Candidate]:
    bounds = token_bounds(token_ranges(doc), ranges).tolist()
    parts = runs if fill_gaps else ([i] for run in runs for i in run)
    return merge(
        Candidate(
            bounds[part[0]][0],
            max(bounds[i][1] for i in part),
            [[int(ranges[part[0], 0]), int(ranges[part, 1].max())]],
            float(scores[part].max()),
        )
        for part in parts
    )


def make_blocked(doc: Doc, ranges: Ranges) -> list[Candidate]:
    """A certain candidate of whole tokens for each range."""
    bounds, words = token_bounds(token_ranges(doc), ranges), widen_to_tokens(doc, ranges)
    pairs = zip(bounds.tolist(), words.tolist(), strict=True)
    return [Candidate(first, stop, [pair], 1.0, blocked=True) for (first, stop), pair in pairs]


def describe(
    spans: Sequence[Candidate], record: ScoredRanges, without: Collection[str] = ()
) -> None:
    """Give each span the type that its most toxic pieces favour, and their highest severity."""
    types = {label: kind for label in record.scores if (kind := label_to_type(label))}
    extents = as_ranges([(span.ranges[0][0], span.ranges[-1][1]) for span in spans])
    for span, bounds in zip(spans, token_bounds(record.ranges, extents).tolist(), strict=True):
        pieces = {label: scores[slice(*bounds)] for label, scores in record.scores.items()}
        span.label = UNTYPED
        # The model has no opinion on the type of a listed word that it finds harmless.
        if types and pieces[TOXIC].max(initial=0) >= min(span.score, POST_CUTOFF):
            span.label = types[max(types, key=lambda label: pieces[label] @ pieces[TOXIC])]
        if span.label in without:
            span.label = UNTYPED
        if SEVERITY in pieces:
            span.severity = float(pieces[SEVERITY].max(initial=0))


def merge(candidates: Iterable[Candidate]) -> list[Candidate]:
    """Join the candidates that touch, or share a token."""
    merged: list[Candidate] = []
    for span in sorted(candidates, key=lambda span: span.ranges[0]):
        last = merged[-1] if merged else None
        if last is None or (span.ranges[0][0] > last.ranges[-1][1] and span.start >= last.end):
            merged.append(span)
            continue
        for start, end in span.ranges:
            if start <= last.ranges[-1][1]:
                last.ranges[-1][1] = max(last.ranges[-1][1], end)
            else:
                last.ranges.append([start, end])
        last.end, last.score = max(last.end, span.end), max(last.score, span.score)
        last.blocked |= span.blocked
    return merged
