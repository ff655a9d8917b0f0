"""Google's batches: HTTP requests as the parts of one multipart body, and their answers."""

import re
import secrets
from collections.abc import Iterable
from email.message import Message
from http import HTTPStatus
from typing import NamedTuple

from starlette.datastructures import QueryParams
from starlette.responses import Response

from ..errors import ApiError

MAX_CALLS = 1_000
_MAX_HEAD_BYTES = 8_000
_BLANK_LINE = re.compile(rb"\r?\n\r?\n")
_REQUEST_LINE = re.compile(r"(\w+) (?:https?://[^/\s]*)?([^?\s]*)\??(\S*)")
# It goes back into a header.
_SAFE_ID = re.compile(r"<?([ -;=?-~]*)>?")


class Call(NamedTuple):
    content_id: str
    method: str
    path: str
    query: QueryParams
    headers: dict[str, str]
    body: bytes


def _split_head(message: bytes) -> tuple[str, dict[str, str], bytes]:
    """The first line, the headers after it, and the body."""
    head, *body = _BLANK_LINE.split(message, maxsplit=1)
    if len(head) > _MAX_HEAD_BYTES:
        raise ApiError(f"The headers of a batch's part are over {_MAX_HEAD_BYTES:,} bytes.")
    first, *lines = re.split(r"\r?\n", re.sub(r"\r?\n(?=[ \t])", "", head.decode("latin-1")))
    headers = (line.partition(":") for line in lines)
    return first, {name.lower(): value.strip() for name, _, value in headers}, b"".join(body)


def _read_call(part: bytes) -> Call:
    _, outer, request = _split_head(part)
    line, headers, body = _split_head(request)
    if not (start := _REQUEST_LINE.match(line)):
        raise ApiError("Each part of a batch must be an HTTP request.")
    if not (content_id := _SAFE_ID.fullmatch(outer.get("content-id", ""))):
        raise ApiError("A Content-ID must be printable ASCII.")
    method, path, query = start.groups()
    return Call(content_id[1], method, path, QueryParams(query), headers, body)


def read_calls(content_type: str, body: bytes) -> list[Call]:
    """The email package would parse line by line, while every other request waits."""
    message = Message()
    message["Content-Type"] = content_type
    if not (boundary := message.get_boundary()):
        raise ApiError("A batch must be multipart/mixed, with a boundary.")
    _, *parts = (b"\n" + body).split(b"\n--" + boundary.encode(errors="replace"), MAX_CALLS + 1)
    if len(parts) < 2 or not parts.pop().startswith(b"--"):
        raise ApiError(f"A batch must have from 1 to {MAX_CALLS:,} parts, and a closing boundary.")
    return list(map(_read_call, parts))


def join_answers(answers: Iterable[tuple[Call, Response]]) -> Response:
    boundary = f"batch_{secrets.token_hex()}"
    parts = []
    for call, answer in answers:
        lines = [
            f"--{boundary}",
            "Content-Type: application/http",
            *([f"Content-ID: <response-{call.content_id}>"] if call.content_id else []),
            "",
            f"HTTP/1.1 {answer.status_code} {HTTPStatus(answer.status_code).phrase}",
            *(f"{name}: {value}" for name, value in answer.headers.items()),
            "",
            bytes(answer.body).decode(),
        ]
        parts.append("\r\n".join(lines))
    body = "\r\n".join([*parts, f"--{boundary}--", ""])
    return Response(body, media_type=f"multipart/mixed; boundary={boundary}")
