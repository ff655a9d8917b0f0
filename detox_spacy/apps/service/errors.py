"""Errors in the shape of Google's APIs, which every route uses."""

from typing import Any, NotRequired

from starlette.responses import Response
from typing_extensions import TypedDict

from ...tables.escaping import to_json

_DETAIL_TYPE = "type.googleapis.com/google.commentanalyzer.v1alpha1.Error"
_STATUSES = {
    401: "UNAUTHENTICATED",
    404: "NOT_FOUND",
    408: "DEADLINE_EXCEEDED",
    429: "RESOURCE_EXHAUSTED",
    500: "INTERNAL",
}
# Google's Python client cannot parse a challenge that has no realm.
_HEADERS = {401: {"WWW-Authenticate": 'Bearer realm="detox-spans"'}, 429: {"Retry-After": "1"}}
_CAUSES = {
    400: "The body is malformed, or asks for what the server does not give.",
    401: "The key is missing or wrong.",
    408: "The body took too long to arrive.",
    413: "The body is too large.",
    429: "The server is full. Retry-After says when to try again.",
    500: "The pipeline failed.",
}


class Error(TypedDict):
    code: int
    message: str
    status: str
    details: NotRequired[list[dict[str, Any]]]


class ErrorReply(TypedDict):
    error: Error


ERROR_REPLIES: dict[int | str, dict[str, Any]] = {
    code: {"model": ErrorReply, "description": cause} for code, cause in _CAUSES.items()
}


def json_response(content: Any, code: int = 200, headers: dict[str, str] | None = None) -> Response:
    return Response(to_json(content), code, headers or _HEADERS.get(code), "application/json")


class ApiError(Exception):
    def __init__(
        self, message: str, *, code: int = 400, kind: str = "INVALID_REQUEST", **detail: Any
    ) -> None:
        super().__init__(message)
        self.code = code
        self.detail = {"@type": _DETAIL_TYPE, "errorType": kind, **detail}

    def response(self) -> Response:
        status = _STATUSES.get(self.code, "INVALID_ARGUMENT")
        error = Error(code=self.code, message=str(self), status=status)
        if self.code == 400:
            error["details"] = [self.detail]
        return json_response(ErrorReply(error=error), self.code)
