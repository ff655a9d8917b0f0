"""Checks a POST's key, its turn and its size before any of it is parsed."""

import asyncio
import zlib
from collections import Counter
from contextlib import suppress

from starlette.requests import ClientDisconnect, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from .errors import ApiError
from .keys import Lock, keys_of

MAX_BODY_BYTES = 1_000_000
# A client that sends slowly must not keep its turn for ever.
_UPLOAD_SECONDS = 10


def _unpack(body: bytes) -> bytes:
    """Google's Java client gzips its bodies. Nothing past the limit is unpacked."""
    unpacker = zlib.decompressobj(wbits=zlib.MAX_WBITS | 16)
    with suppress(zlib.error):
        if len(body := unpacker.decompress(body, MAX_BODY_BYTES + 1)) > MAX_BODY_BYTES:
            raise ApiError(f"The body unpacks to over {MAX_BODY_BYTES:,} bytes.", code=413)
        if unpacker.eof and not unpacker.unused_data:
            return body
    raise ApiError("Content-Encoding says gzip, but the body is not one whole gzip stream.")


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
    is_packed = request.headers.get("content-encoding", "").lower() in ("gzip", "x-gzip")
    return _unpack(bytes(body)) if is_packed else bytes(body)


async def _expire_on_disconnect(receive: Receive, deadline: asyncio.Timeout) -> None:
    """After a body, the only message left to receive is that the client has gone."""
    await receive()
    deadline.reschedule(0)


class Guard:
    """The route at `checks_own_keys` finds them in the body, so it may be sent one with no key."""

    def __init__(
        self, app: ASGIApp, *, lock: Lock, max_requests: int, checks_own_keys: str
    ) -> None:
        self.app = app
        self.lock = lock
        self.max_requests = max_requests
        self.checks_own_keys = checks_own_keys
        # Requests that have shown no key count apart, and so cannot shut out those that have.
        self._in_flight: Counter[bool] = Counter()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["method"] != "POST":
            await self.app(scope, receive, send)
            return
        try:
            with suppress(ClientDisconnect, TimeoutError):
                await self._admit(Request(scope, receive), send)
        except ApiError as error:
            await error.response()(scope, receive, send)

    async def _admit(self, request: Request, send: Send) -> None:
        keys = keys_of(request)
        has_key = self.lock.opens_to(keys)
        if not has_key and request.scope["path"] != self.checks_own_keys:
            self.lock.check(keys)
        if self._in_flight[has_key] >= self.max_requests:
            raise ApiError("Too many requests are in flight. Try again shortly.", code=429)
        self._in_flight[has_key] += 1
        try:
            await self._answer_while_wanted(request, await _read_limited(request), send)
        finally:
            self._in_flight[has_key] -= 1

    async def _answer_while_wanted(self, request: Request, body: bytes, send: Send) -> None:
        async def replay() -> Message:
            return {"type": "http.request", "body": body}

        async with asyncio.timeout(None) as deadline:
            watcher = asyncio.create_task(_expire_on_disconnect(request.receive, deadline))
            try:
                await self.app(request.scope, replay, send)
            finally:
                watcher.cancel()
