"""What one connection may cost: how long it may idle or stall, and how much it may send ahead."""

import asyncio
import time
from collections import OrderedDict, deque
from typing import Any, cast

import httptools
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol, RequestResponseCycle

# Discourse reuses a connection for 60 seconds and never retries. Many proxies idle for as long.
_IDLE_SECONDS = 75
_STALLED_SECONDS = 10
_MAX_HEAD_BYTES = 65_536
_MAX_UNANSWERED = 32
# A request's scope may hold a function under this key, to be called if its client goes. ASGI's own
# way to learn that takes a task for each request.
ON_LEAVING = "detox.on_leaving"


class _Line:
    """Connections that wait on their clients. The first is closed if time or room runs out."""

    def __init__(self, seconds: float, room: int) -> None:
        self._seconds, self._room = seconds, room
        self._deadlines: OrderedDict[asyncio.Transport, float] = OrderedDict()

    def add(self, transport: asyncio.Transport) -> None:
        self._deadlines[transport] = time.monotonic() + self._seconds
        if len(self._deadlines) > self._room:
            self._close_first()

    def remove(self, transport: asyncio.Transport) -> None:
        self._deadlines.pop(transport, None)

    def close_overdue(self) -> None:
        now = time.monotonic()
        while next(iter(self._deadlines.values()), now) < now:
            self._close_first()

    def _close_first(self) -> None:
        self._deadlines.popitem(last=False)[0].abort()


class Lines:
    """Each has its own room, so silent clients cannot push out one that is between requests."""

    def __init__(self, room: int) -> None:
        self.idle, self.stalled = _Line(_IDLE_SECONDS, room), _Line(_STALLED_SECONDS, room)

    def close_overdue(self) -> None:
        self.idle.close_overdue()
        self.stalled.close_overdue()


class Connection(HttpToolsProtocol):
    """uvicorn's fast protocol, with the limits that it lacks."""

    def __init__(self, *args: Any, lines: Lines, **settings: Any) -> None:
        super().__init__(*args, **settings)
        self._lines = lines
        self._line: _Line | None = None
        self._unanswered: deque[RequestResponseCycle] = deque()
        self._is_between_requests = False
        self._head_bytes = 0

    def _join(self, line: _Line | None) -> None:
        if line is not self._line:
            if self._line:
                self._line.remove(self.transport)
            self._line = line
            if line:
                line.add(self.transport)

    def _find_line(self) -> None:
        if self.flow.write_paused:
            self._join(self._lines.stalled)
        elif self._unanswered:
            self._join(None)
        else:
            self._join(self._lines.idle if self._is_between_requests else self._lines.stalled)

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._find_line()

    def connection_lost(self, exc: Exception | None) -> None:
        # uvicorn tells only the last request.
        for cycle in self._unanswered:
            cycle.disconnected = True
            cycle.message_event.set()
            if notify := cast(dict, cycle.scope).get(ON_LEAVING):
                notify()
        super().connection_lost(exc)
        self._join(None)

    def data_received(self, data: bytes) -> None:
        self._head_bytes += len(data)
        while data:
            try:
                self.parser.feed_data(data)
                break
            except httptools.HttpParserUpgrade as upgrade:
                data = self._decline_upgrade() + data[upgrade.args[0] :]
            except httptools.HttpParserError:
                self.send_400_response("Invalid HTTP request received.")
                break
        if self._head_bytes > _MAX_HEAD_BYTES and not self.transport.is_closing():
            self.send_400_response(f"The headers are over {_MAX_HEAD_BYTES:,} bytes.")
        self._find_line()

    def _decline_upgrade(self) -> bytes:
        """The same head without the offer. Java's client offers HTTP/2, and its body is skipped."""
        method, version = self.parser.get_method(), self.parser.get_http_version().encode()
        headers = (b"%b: %b\r\n" % header for header in self.headers if header[0] != b"upgrade")
        self.parser = httptools.HttpRequestParser(self)
        return b"%b %b HTTP/%b\r\n%b\r\n" % (method, self.url, version, b"".join(headers))

    def on_message_begin(self) -> None:
        self._is_between_requests = False
        super().on_message_begin()

    def on_headers_complete(self) -> None:
        self._head_bytes = 0
        if len(self._unanswered) >= _MAX_UNANSWERED or self.parser.get_method() == b"CONNECT":
            raise httptools.HttpParserError
        if not self.parser.should_upgrade():
            super().on_headers_complete()
            self._unanswered.append(self.cycle)

    def on_body(self, body: bytes) -> None:
        self._head_bytes = 0
        super().on_body(body)

    def on_message_complete(self) -> None:
        if not self.parser.should_upgrade():
            self._is_between_requests = True
            super().on_message_complete()
            # A large body pauses reading, and only reading shows that the client has gone.
            if len(self._unanswered) == 1:
                self.flow.resume_reading()

    def on_response_complete(self) -> None:
        self._unanswered.popleft()
        super().on_response_complete()
        self._find_line()

    def pause_writing(self) -> None:
        super().pause_writing()
        self._find_line()

    def resume_writing(self) -> None:
        super().resume_writing()
        self._find_line()

    def timeout_keep_alive_handler(self) -> None:
        """The lines do this."""
