"""Checks a POST's key, its turn and its size before any of it is parsed."""

import asyncio
import zlib
from collections import Counter
from contextlib import suppress
from functools import partial

from starlette.requests import ClientDisconnect, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from .connections import ON_LEAVING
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


def _check_size(n_bytes: int) -> None:
    if n_bytes > MAX_BODY_BYTES:
        raise ApiError(f"The body is over {MAX_BODY_BYTES:,} bytes.", code=413)


async def _read_limited(scope: Scope, receive: Receive) -> bytes:
    headers, body, has_more = dict(scope["headers"]), bytearray(), True
    _check_size(int(headers.get(b"content-length", 0)))
    while has_more:
        if (message := await receive())["type"] == "http.disconnect":
            raise ClientDisconnect
        body += message["body"]
        has_more = message["more_body"]
        _check_size(len(body))
    is_packed = headers.get(b"content-encoding", b"").lower() in (b"gzip", b"x-gzip")
    return _unpack(bytes(body)) if is_packed else bytes(body)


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
            await self._admit(scope, receive, send)
        except ClientDisconnect:
            pass
        except ApiError as error:
            await error.response()(scope, receive, send)

    async def _admit(self, scope: Scope, receive: Receive, send: Send) -> None:
        keys = keys_of(Request(scope)) if self.lock.needs_key else []
        has_key = self.lock.opens_to(keys)
        if not has_key and scope["path"] != self.checks_own_keys:
            self.lock.check(keys)
        if self._in_flight[has_key] >= self.max_requests:
            raise ApiError("Too many requests are in flight. Try again shortly.", code=429)
        self._in_flight[has_key] += 1
        try:
            await self._answer_while_wanted(scope, receive, send)
        finally:
            self._in_flight[has_key] -= 1

    async def _answer_while_wanted(self, scope: Scope, receive: Receive, send: Send) -> None:
        body = None

        async def replay() -> Message:
            return {"type": "http.request", "body": body}

        try:
            async with asyncio.timeout(_UPLOAD_SECONDS) as deadline:
                body = await _read_limited(scope, receive)
                deadline.reschedule(None)
                scope[ON_LEAVING] = partial(deadline.reschedule, 0)
                await self.app(scope, replay, send)
        except TimeoutError:
            if body is None:
                late = f"The body took over {_UPLOAD_SECONDS} s to arrive."
                raise ApiError(late, code=408) from None
        finally:
            scope.pop(ON_LEAVING, None)
