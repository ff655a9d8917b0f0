"""The result for one post, as the Moderator, the command line and the service all give it."""

from collections.abc import Mapping
from typing import Annotated, NamedTuple

from pydantic import Field
from typing_extensions import TypedDict

from .policy import verdict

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


class Found(NamedTuple):
    """A span of the original text, with its scores as the pipeline gave them."""

    start: int
    end: int
    text: str
    label: str
    score: float
    severity: float | None
    blocked: bool = False


class Judgement(NamedTuple):
    reasons: list[str]
    cats: Mapping[str, float]
    spans: list[Found]
    masked: str

    def to_result(self) -> Result:
        spans = [
            ToxicSpan(
                start=span.start,
                end=span.end,
                text=span.text,
                label=span.label,
                score=round(span.score, _DIGITS),
                severity=None if span.severity is None else round(span.severity, _DIGITS),
            )
            for span in self.spans
        ]
        return Result(
            toxic=bool(self.reasons),
            reasons=self.reasons,
            scores={label: round(float(score), _DIGITS) for label, score in self.cats.items()},
            spans=spans,
            masked=self.masked,
        )


def overall_score(result: Result) -> float:
    return verdict.overall_score(result["scores"], [Found(**span) for span in result["spans"]])


def split_at_spans(text: str, result: Result) -> list[tuple[str, ToxicSpan | None]]:
    """The text in order, each part with its span if it is one."""
    parts: list[tuple[str, ToxicSpan | None]] = []
    position = 0
    for span in result["spans"]:
        if span["start"] >= position:
            parts += [(text[position : span["start"]], None), (span["text"], span)]
            position = span["end"]
    return [*parts, (text[position:], None)]
