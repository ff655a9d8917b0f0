"""Which attributes of a comment are scored, and the answer that holds them."""

from collections import Counter
from collections.abc import Collection
from itertools import accumulate
from typing import Any

from ....labels import TOXIC
from ....results import Verdict
from ..errors import ApiError
from .attributes import label_of
from .messages import AnalyzeCommentRequest, AttributeParameters

# Each name repeats the spans, so many would make a small request's answer huge.
_MAX_NAMES_OF_A_SCORE = 4


def choose_attributes(
    request: AnalyzeCommentRequest,
    labels: Collection[str],
    unread: list[str],
    *,
    drop_unsupported: bool,
) -> dict[str, float]:
    """The attributes to score, with their thresholds. `unread` languages have no pipeline."""
    if not request.requested_attributes:
        raise ApiError("Missing requested_attributes", kind="NO_REQUESTED_ATTRIBUTES")
    chosen = {}
    for name, given in request.requested_attributes.items():
        parameters = given or AttributeParameters()
        if (label := label_of(name)) not in (TOXIC, *labels):
            if not (drop_unsupported or request.drop_unsupported_attributes):
                cause = f". The pipeline gives no {label} score." if label else ""
                raise ApiError(f"Unknown requested attribute: {name:.100}{cause}")
        elif unread:
            if not request.drop_unsupported_attributes:
                raise ApiError(
                    f"Attribute {name} does not support request languages: {', '.join(unread)}",
                    kind="LANGUAGE_NOT_SUPPORTED_BY_ATTRIBUTE",
                    languageNotSupportedByAttributeError={
                        "requestedLanguages" if request.languages else "detectedLanguages": unread,
                        "attribute": name,
                    },
                )
        elif parameters.score_type not in ("PROBABILITY", "SCORE_TYPE_UNSPECIFIED"):
            raise ApiError(
                f"Requested score type {parameters.score_type:.100} is not supported by "
                f"attribute {name}"
            )
        else:
            chosen[name] = parameters.score_threshold
    if any(n > _MAX_NAMES_OF_A_SCORE for n in Counter(map(label_of, chosen)).values()):
        raise ApiError(f"Ask for an attribute by at most {_MAX_NAMES_OF_A_SCORE} of its names.")
    return chosen


def _score(value: float) -> dict[str, Any]:
    return {"value": value, "type": "PROBABILITY"}


def score_attributes(
    request: AnalyzeCommentRequest, thresholds: dict[str, float], verdict: Verdict
) -> dict[str, Any]:
    units = [0, *accumulate(1 + (ord(char) > 0xFFFF) for char in request.comment.text)]
    scores = {}
    for name, threshold in thresholds.items():
        label = label_of(name)
        summary = verdict.cats[label]
        if summary < threshold:
            continue
        spans = [(0, len(request.comment.text), summary)]
        if request.span_annotations:
            spans = [
                (span["start"], span["end"], span["score"])
                for span in verdict.spans
                if label in (TOXIC, span["label"]) and span["score"] >= threshold
            ]
        scores[name] = {
            "spanScores": [
                {"begin": units[start], "end": units[end], "score": _score(score)}
                for start, end, score in spans
            ],
            "summaryScore": _score(summary),
        }
    return scores
