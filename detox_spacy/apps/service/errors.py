"""Errors in the shape of Google's APIs, which every route uses."""

from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from starlette.requests import Request
from starlette.responses import Response

from ...tables.escaping import to_json

_DETAIL_TYPE = "type.googleapis.com/google.commentanalyzer.v1alpha1.Error"
_STATUSES = {
    401: "UNAUTHENTICATED",
    404: "NOT_FOUND",
    408: "DEADLINE_EXCEEDED",
    429: "RESOURCE_EXHAUSTED",
    500: "INTERNAL",
}
_HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 429: {"Retry-After": "1"}}

Body = TypeVar("Body", bound=BaseModel)


def json_response(content: Any, code: int = 200) -> Response:
    return Response(to_json(content), code, _HEADERS.get(code), "application/json")


class ApiError(Exception):
    def __init__(
        self, message: str, *, code: int = 400, kind: str = "INVALID_REQUEST", **detail: Any
    ) -> None:
        super().__init__(message)
        self.code = code
        self.detail = {"@type": _DETAIL_TYPE, "errorType": kind, **detail}

    def response(self) -> Response:
        status = _STATUSES.get(self.code, "INVALID_ARGUMENT")
        error = {"code": self.code, "message": str(self), "status": status}
        details = {"details": [self.detail]} if self.code == 400 else {}
        return json_response({"error": error | details}, self.code)


async def read_body(request: Request, model: type[Body]) -> Body:
    """Whatever the content type, as Perspective's clients often send none."""
    try:
        return model.model_validate_json(await request.body())
    except ValidationError as error:
        first = error.errors(include_input=False)[0]
        place = ".".join(map(str, first["loc"]))
        raise ApiError(f"{place:.200}: {first['msg']}" if place else first["msg"]) from None
