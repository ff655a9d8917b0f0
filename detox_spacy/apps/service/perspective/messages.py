"""Perspective's requests, in the lenient JSON that Google's servers read."""

import re
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator
from pydantic.alias_generators import to_camel

from ..bodies import parse_body
from ..errors import ApiError

MAX_COMMENT_BYTES = 20_480
_MAX_NAMES = 100
# Room for the longest comment, however it is escaped.
_MAX_UNQUOTED_BYTES = 7 * MAX_COMMENT_BYTES
_STRING_OR_NAME = re.compile(rb'"(?:[^"\\]++|\\.)*+"?|([\w@]++)(\s*+:)?', re.DOTALL)


class _Message(BaseModel):
    """As in protobuf's JSON: either spelling of a name, and null for a field's default."""

    model_config = ConfigDict(alias_generator=to_camel, populate_by_name=True, extra="forbid")

    @model_validator(mode="before")
    @classmethod
    def _drop_nulls(cls, fields: Any) -> Any:
        if not isinstance(fields, dict):
            return fields
        return {name: value for name, value in fields.items() if value is not None}


def _as_list(codes: Any) -> Any:
    codes = [codes] if isinstance(codes, str) else codes
    return [code for code in codes if code != ""] if isinstance(codes, list) else codes


class TextEntry(_Message):
    text: str = ""
    type: str = "PLAIN_TEXT"


class AttributeParameters(_Message):
    score_threshold: float = Field(default=0.0, allow_inf_nan=False)
    score_type: str = "PROBABILITY"


class CommentRequest(_Message):
    comment: TextEntry = TextEntry()
    languages: Annotated[list[str], Field(max_length=_MAX_NAMES), BeforeValidator(_as_list)] = []
    client_token: str = ""
    # Accepted and unused: nothing is stored, and a comment is scored alone.
    context: dict[str, Any] = {}
    community_id: str = ""
    session_id: str = ""


class AnalyzeCommentRequest(CommentRequest):
    requested_attributes: dict[str, AttributeParameters | None] = Field({}, max_length=_MAX_NAMES)
    span_annotations: bool = False
    drop_unsupported_attributes: bool = False
    do_not_store: bool = False


class SuggestCommentScoreRequest(CommentRequest):
    attribute_scores: dict[str, dict[str, Any]] = {}


AnyRequest = TypeVar("AnyRequest", bound=CommentRequest)


def _quote_name(match: re.Match[bytes]) -> bytes:
    return b'"%s":' % match[1] if match[2] else match[0]


def read_request(content: bytes, model: type[AnyRequest]) -> AnyRequest:
    """Names need no quotes, as in Google's sample for curl."""
    try:
        request = parse_body(content, model)
    except ApiError:
        if len(content) > _MAX_UNQUOTED_BYTES:
            raise
        request = parse_body(_STRING_OR_NAME.sub(_quote_name, content), model)
    if not request.comment.text:
        raise ApiError("Comment must be non-empty.", kind="COMMENT_EMPTY")
    if len(request.comment.text.encode()) > MAX_COMMENT_BYTES:
        raise ApiError("Comment text too long.", kind="COMMENT_TOO_LONG")
    if request.comment.type not in ("PLAIN_TEXT", "TEXT_TYPE_UNSPECIFIED"):
        raise ApiError("Currently, only 'PLAIN_TEXT' comments are supported")
    return request
