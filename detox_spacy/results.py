"""The verdict on one post, and the plain data that every command and route gives for it."""

from collections.abc import Sequence
from typing import Annotated, NamedTuple

from pydantic import Field
from typing_extensions import TypedDict

from .arrays import Ranges

_DIGITS = 4
_OFFSET = "Counts Unicode code points from 0, as Python does; not bytes or UTF-16 code units."


class ToxicSpan(TypedDict):
    start: Annotated[int, Field(description=_OFFSET)]
    end: Annotated[int, Field(description=f"Exclusive. {_OFFSET}")]
    text: str
    label: Annotated[str, Field(description="insult, profanity, identity_attack, threat or other.")]
    score: float
    severity: Annotated[float | None, Field(description="The share of raters expected to mark it.")]


class Result(TypedDict):
    toxic: Annotated[bool, Field(description="Whether there is a reason.")]
    reasons: Annotated[
        list[str], Field(description="The labels whose threshold was reached, and block.")
    ]
    scores: Annotated[dict[str, float], Field(description="The post's probabilities.")]
    spans: list[ToxicSpan]
    masked: Annotated[str, Field(description="The text with * for each character of a span.")]


class Unjudged(TypedDict):
    toxic: None
    reasons: list[str]
    scores: dict[str, float]
    spans: list[ToxicSpan]
    masked: None
    error: Annotated[str, Field(description="Why the post was not judged.")]


class Foreign(str):
    """The problem with a post whose `language` no pipeline reads."""

    language: str

    @classmethod
    def of(cls, language: str, loaded: Sequence[str]) -> "Foreign":
        problem = cls(
            f"the post is in {language:.20}, and only {', '.join(loaded)} can be read. Load a "
            "pipeline for it, or set foreign to flag or pass."
        )
        problem.language = language
        return problem


class Verdict(NamedTuple):
    """A clean post has no reasons and no spans. Scores are unrounded.

    `marks` are the exact characters to hide. A span may hold more: markup, or the rest of a word.
    A moderator adds the `languages` that it read the post in, the likeliest first, and a clean
    post's `text`, which is slow to get from a Doc.
    """

    text: str
    cats: dict[str, float]
    reasons: list[str]
    spans: list[ToxicSpan]
    marks: Ranges
    languages: tuple[str, ...] = ()
    # Where several pipelines read the post, each one's own scores, in the order of `languages`.
    each_cats: tuple[dict[str, float], ...] = ()

    def to_result(self) -> Result:
        return Result(
            toxic=bool(self.reasons),
            reasons=self.reasons,
            scores={label: round(float(score), _DIGITS) for label, score in self.cats.items()},
            spans=list(map(_round, self.spans)),
            masked=hide(self.text, self.marks),
        )


def to_result(outcome: Verdict | str) -> Result | Unjudged:
    if isinstance(outcome, Verdict):
        return outcome.to_result()
    return Unjudged(toxic=None, reasons=[], scores={}, spans=[], masked=None, error=str(outcome))


def _round(span: ToxicSpan) -> ToxicSpan:
    severity = span["severity"] and round(span["severity"], _DIGITS)
    return {**span, "score": round(span["score"], _DIGITS), "severity": severity}


def hide(text: str, marks: Ranges, char: str = "*") -> str:
    shown = list(text) if len(marks) else []
    for start, end in marks.tolist():
        shown[start:end] = char * (end - start)
    return "".join(shown) or text


def split_at_spans(text: str, result: Result) -> list[tuple[str, ToxicSpan | None]]:
    """The text in order, each part with its span if it is one."""
    parts: list[tuple[str, ToxicSpan | None]] = []
    position = 0
    for span in result["spans"]:
        if span["start"] >= position:
            parts += [(text[position : span["start"]], None), (span["text"], span)]
            position = span["end"]
    return [*parts, (text[position:], None)]
