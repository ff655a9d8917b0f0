"""The result for one post, as the command line and the service both give it."""

import json
import math
import re
from typing import Annotated, Any

from pydantic import Field
from typing_extensions import TypedDict

_OFFSET = "Counts Unicode code points from 0, as Python does; not bytes or UTF-16 code units."
# Control characters, lone surrogates, and the marks that reorder a line.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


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


def overall_score(result: Result) -> float:
    """The highest threshold at which the post is toxic."""
    post = result["scores"].get("toxic", result["scores"].get("offensive", 0.0))
    return max([post, *(span["score"] for span in result["spans"])])


def split_at_spans(text: str, result: Result) -> list[tuple[str, ToxicSpan | None]]:
    """The text in order, each part with its span if it is one."""
    parts: list[tuple[str, ToxicSpan | None]] = []
    position = 0
    for span in result["spans"]:
        if span["start"] >= position:
            parts += [(text[position : span["start"]], None), (span["text"], span)]
            position = span["end"]
    return [*parts, (text[position:], None)]


def escape_controls(text: str, keep: str = "") -> str:
    """Write what could command a terminal as \\uXXXX, which is also JSON's escape."""
    return _UNSAFE.sub(lambda c: c[0] if c[0] in keep else f"\\u{ord(c[0]):04x}", text)


def _without_nan(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_nan(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_without_nan(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def to_json(value: Any) -> str:
    """One line of strict JSON that is safe to print. Dates and the like become strings."""
    try:
        return escape_controls(json.dumps(value, ensure_ascii=False, allow_nan=False, default=str))
    except ValueError:
        return to_json(_without_nan(value))
