"""The Perspective API's comments:analyze method, and its discovery document."""

from collections.abc import Collection
from itertools import accumulate
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, model_validator
from pydantic.alias_generators import to_camel

from ...results import Result, overall_score
from .errors import ApiError

PATH = "v1alpha1/comments:analyze"
MAX_COMMENT_BYTES = 20_480
_LABELS = {
    "TOXICITY": "toxic",
    "INSULT": "insult",
    "PROFANITY": "profanity",
    "THREAT": "threat",
    "IDENTITY_ATTACK": "identity_attack",
}


class _Message(BaseModel):
    """As in protobuf's JSON: either spelling of a name, and null for a field's default."""

    model_config = ConfigDict(alias_generator=to_camel, populate_by_name=True, extra="forbid")

    @model_validator(mode="before")
    @classmethod
    def _drop_nulls(cls, fields: Any) -> Any:
        if not isinstance(fields, dict):
            return fields
        return {name: value for name, value in fields.items() if value is not None}


class TextEntry(_Message):
    text: str = ""
    type: str = "PLAIN_TEXT"


class AttributeParameters(_Message):
    score_threshold: float = Field(default=0.0, allow_inf_nan=False)
    score_type: str = "PROBABILITY"


class AnalyzeCommentRequest(_Message):
    comment: TextEntry = TextEntry()
    requested_attributes: dict[str, AttributeParameters | None] = {}
    languages: list[str] | str = []
    span_annotations: bool = False
    drop_unsupported_attributes: bool = False
    client_token: str = ""
    # Accepted and unused: nothing is stored, and a comment is scored alone.
    do_not_store: bool = False
    context: dict[str, Any] = {}
    community_id: str = ""
    session_id: str = ""

    @property
    def language_codes(self) -> list[str]:
        codes = [self.languages] if isinstance(self.languages, str) else self.languages
        return list(filter(None, codes)) or ["en"]


def check_comment(request: AnalyzeCommentRequest) -> None:
    if not request.comment.text:
        raise ApiError("Comment must be non-empty.", kind="COMMENT_EMPTY")
    if len(request.comment.text.encode()) > MAX_COMMENT_BYTES:
        raise ApiError("Comment text too long.", kind="COMMENT_TOO_LONG")
    if request.comment.type not in ("PLAIN_TEXT", "TEXT_TYPE_UNSPECIFIED"):
        raise ApiError("Currently, only 'PLAIN_TEXT' comments are supported")
    if not request.requested_attributes:
        raise ApiError("Missing requested_attributes", kind="NO_REQUESTED_ATTRIBUTES")


def choose_attributes(
    request: AnalyzeCommentRequest, labels: Collection[str], *, drop_unsupported: bool
) -> dict[str, float]:
    """The attributes to score, with their thresholds."""
    foreign = [code for code in request.language_codes if code.lower().split("-")[0] != "en"]
    chosen = {}
    for name, given in request.requested_attributes.items():
        parameters = given or AttributeParameters()
        if _LABELS.get(name) not in ("toxic", *labels):
            if not (drop_unsupported or request.drop_unsupported_attributes):
                raise ApiError(f"Unknown requested attribute: {name:.100}")
        elif foreign:
            if not request.drop_unsupported_attributes:
                raise ApiError(
                    f"Attribute {name} does not support request languages: {', '.join(foreign)}",
                    kind="LANGUAGE_NOT_SUPPORTED_BY_ATTRIBUTE",
                    languageNotSupportedByAttributeError={
                        "requestedLanguages": foreign,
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
    return chosen


def _score(value: float) -> dict[str, Any]:
    return {"value": value, "type": "PROBABILITY"}


def make_response(
    request: AnalyzeCommentRequest, thresholds: dict[str, float], result: Result
) -> dict[str, Any]:
    units = [0, *accumulate(1 + (ord(char) > 0xFFFF) for char in request.comment.text)]
    scores = {}
    for name, threshold in thresholds.items():
        label = _LABELS[name]
        summary = result["scores"].get(label, overall_score(result))
        if summary < threshold:
            continue
        spans = [(0, len(request.comment.text), summary)]
        if request.span_annotations:
            spans = [
                (span["start"], span["end"], span["score"])
                for span in result["spans"]
                if label in ("toxic", span["label"]) and span["score"] >= threshold
            ]
        scores[name] = {
            "spanScores": [
                {"begin": units[start], "end": units[end], "score": _score(score)}
                for start, end, score in spans
            ],
            "summaryScore": _score(summary),
        }
    # Protobuf's JSON leaves out an empty field.
    response = {
        "attributeScores": scores,
        "languages": request.language_codes,
        "clientToken": request.client_token,
        "detectedLanguages": request.language_codes,
    }
    return {name: value for name, value in response.items() if value}


def discovery_document(root_url: str) -> dict[str, Any]:
    """What Google's client libraries need to build `comments().analyze`."""
    bodies = {"request": "AnalyzeCommentRequest", "response": "AnalyzeCommentResponse"}
    method = {
        "id": "commentanalyzer.comments.analyze",
        "path": PATH,
        "flatPath": PATH,
        "httpMethod": "POST",
        "description": "Scores a comment for the requested attributes.",
        "parameters": {},
        "parameterOrder": [],
        **{role: {"$ref": name} for role, name in bodies.items()},
    }
    query = {"key": "string", "alt": "string", "quotaUser": "string", "prettyPrint": "boolean"}
    return {
        "kind": "discovery#restDescription",
        "discoveryVersion": "v1",
        "id": "commentanalyzer:v1alpha1",
        "name": "commentanalyzer",
        "version": "v1alpha1",
        "title": "detox-spans, in the form of the Perspective API",
        "protocol": "rest",
        "rootUrl": root_url,
        "baseUrl": root_url,
        "servicePath": "",
        "basePath": "",
        "parameters": {name: {"type": kind, "location": "query"} for name, kind in query.items()},
        "schemas": {
            name: {"id": name, "type": "object", "additionalProperties": {"type": "any"}}
            for name in bodies.values()
        },
        "resources": {"comments": {"methods": {"analyze": method}}},
    }
