"""Checks a POST's key, its turn and its size before any of it is parsed."""

import asyncio
import hashlib
import hmac

from starlette.requests import ClientDisconnect, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from .errors import ApiError

MAX_BODY_BYTES = 1_000_000
# A client that sends slowly must not keep its turn for ever.
_UPLOAD_SECONDS = 10


def _digest(key: str) -> bytes:
    """Digests have one length, so comparing them does not give the key's away."""
    return hashlib.sha256(key.strip().encode(errors="replace")).digest()


async def _read_limited(request: Request) -> bytes:
    too_large = ApiError(f"The body is over {MAX_BODY_BYTES:,} bytes.", code=413)
    if int(request.headers.get("content-length", 0)) > MAX_BODY_BYTES:
        raise too_large
    body = bytearray()
    try:
        async with asyncio.timeout(_UPLOAD_SECONDS):
            async for chunk in request.stream():
                body += chunk
                if len(body) > MAX_BODY_BYTES:
                    raise too_large
    except TimeoutError:
        raise ApiError(f"The body took over {_UPLOAD_SECONDS} s to arrive.", code=408) from None
    return bytes(body)


class Guard:
    def __init__(self, app: ASGIApp, *, key: str | None, max_requests: int) -> None:
        self.app = app
        self.key = _digest(key) if key else None
        self.free_turns = max_requests

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["method"] != "POST":
            await self.app(scope, receive, send)
            return
        request = Request(scope, receive)
        try:
            self._check_key(request)
            await self._take_turn(request, send)
        except ApiError as error:
            await error.response()(scope, receive, send)
        except ClientDisconnect:
            return

    def _check_key(self, request: Request) -> None:
        if self.key is None:
            return
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        offered = (
            request.query_params.get("key", ""),
            request.headers.get("x-goog-api-key", ""),
            token if scheme.lower() == "bearer" else "",
        )
        if not any(hmac.compare_digest(_digest(key), self.key) for key in offered):
            raise ApiError("The API key is missing or not valid.", code=401)

    async def _take_turn(self, request: Request, send: Send) -> None:
        if not self.free_turns:
            raise ApiError("Too many requests are in flight. Try again shortly.", code=429)
        self.free_turns -= 1
        try:
            body = await _read_limited(request)

            async def replay() -> Message:
                return {"type": "http.request", "body": body}

            await self.app(request.scope, replay, send)
        finally:
            self.free_turns += 1
