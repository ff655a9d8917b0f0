"""What the page shows of one row."""

from collections.abc import Mapping
from typing import Any

from ...labels import OFFENSIVE, TOXIC
from ...results import Result, split_at_spans
from ...tables.escaping import to_json
from ..scanning.records import Scanned
from .details import read_details

# A row that was refused for its length may be of any size.
_MAX_UNJUDGED_LENGTH = 100_000


def read_text(scanned: Scanned) -> str:
    """The post, or else whatever the row has."""
    text = scanned.source.try_post(scanned.row)
    return (scanned.row.raw or to_json(scanned.row.cells)) if text is None else text


def _best_span(result: Result, label: str = TOXIC) -> float:
    spans = (span for span in result["spans"] if label in (TOXIC, span["label"]))
    return max((span["score"] for span in spans), default=0.0)


def _post_score(result: Result) -> float:
    """The one in the output file. A pipeline without post scores has its best span's."""
    score = result["scores"].get(TOXIC, result["scores"].get(OFFENSIVE))
    return _best_span(result) if score is None else score


def shown_score(result: Result, threshold: float) -> float:
    """The post's own, unless it took a word's to reach the threshold."""
    score = _post_score(result)
    word = _best_span(result) if result["spans"] else 0.0
    return word if score < threshold <= word else score


def _describe_result(text: str, result: Result, threshold: float) -> dict[str, Any]:
    parts = [
        [part, span["label"], span["score"]] if span else [part]
        for part, span in split_at_spans(text, result)
        if part
    ]
    # A type may have a threshold of its own, so its score is shown with it.
    by_type = {
        label: max(score, _best_span(result, label))
        for label, score in result["scores"].items()
        if label not in (TOXIC, OFFENSIVE)
    }
    return {
        "parts": parts,
        "score": shown_score(result, threshold),
        "post_score": _post_score(result),
        "reasons": [[reason, by_type.get(reason)] for reason in result["reasons"]],
    }


def _describe_unjudged(text: str, cause: str) -> dict[str, Any]:
    if len(text) > _MAX_UNJUDGED_LENGTH:
        cause += f" This page has its first {_MAX_UNJUDGED_LENGTH:,} characters."
    return {"parts": [[text[:_MAX_UNJUDGED_LENGTH]]], "score": "", "unjudged": cause}


def describe(scanned: Scanned, threshold: float, columns: Mapping[str, str]) -> dict[str, Any]:
    text, row = read_text(scanned), scanned.row
    if isinstance(scanned.outcome, str):
        verdict = _describe_unjudged(text, str(scanned.error).removeprefix(f"{row.place}: "))
    else:
        verdict = _describe_result(text, scanned.outcome, threshold)
    return {**verdict, "place": row.row_place or row.place, **read_details(row, columns)}
