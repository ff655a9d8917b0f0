"""The result for one post, as the command line and the service both give it."""

from types import SimpleNamespace
from typing import Annotated, Any

from pydantic import Field
from typing_extensions import TypedDict

from ..policy import verdict

_OFFSET = "Counts Unicode code points from 0, as Python does; not bytes or UTF-16 code units."


class ToxicSpan(TypedDict):
    start: Annotated[int, Field(description=_OFFSET)]
    end: Annotated[int, Field(description=f"Exclusive. {_OFFSET}")]
    text: str
    label: Annotated[str, Field(description="insult, profanity, identity_attack, threat or other.")]
    score: float
    severity: Annotated[float | None, Field(description="The share of raters expected to mark it.")]


class Result(TypedDict):
    toxic: Annotated[bool, Field(description="Whether the post or a span reaches the threshold.")]
    scores: Annotated[dict[str, float], Field(description="The post's probabilities.")]
    spans: list[ToxicSpan]
    masked: Annotated[str, Field(description="The text with * for each character of a span.")]


def as_marks(spans: list[ToxicSpan]) -> list[Any]:
    return [SimpleNamespace(**span) for span in spans]


def overall_score(result: Result) -> float:
    return verdict.overall_score(result["scores"], as_marks(result["spans"]))


def split_at_spans(text: str, result: Result) -> list[tuple[str, ToxicSpan | None]]:
    """The text in order, each part with its span if it is one."""
    parts: list[tuple[str, ToxicSpan | None]] = []
    position = 0
    for span in result["spans"]:
        if span["start"] >= position:
            parts += [(text[position : span["start"]], None), (span["text"], span)]
            position = span["end"]
    return [*parts, (text[position:], None)]
