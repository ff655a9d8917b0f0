"""The socket and the process: how long a connection may idle, and how the service stops."""

import asyncio
import os
import signal
import socket
from collections.abc import Callable

import uvicorn
from starlette.types import ASGIApp
from uvicorn.protocols.http.h11_impl import H11Protocol

_IDLE_SECONDS = 10
# For uvicorn to notice the signal, and for the process to end.
_STOPPING_SECONDS = 1


class _Connection(H11Protocol):
    """uvicorn's own limit starts only after an answer, and the next byte lifts it."""

    _idle_timer: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._restart_timer()

    def on_response_complete(self) -> None:
        self._restart_timer()
        super().on_response_complete()

    def connection_lost(self, exc: Exception | None) -> None:
        self._stop_timer()
        super().connection_lost(exc)

    def _stop_timer(self) -> None:
        if self._idle_timer:
            self._idle_timer.cancel()

    def _restart_timer(self) -> None:
        self._stop_timer()
        self._idle_timer = self.loop.call_later(_IDLE_SECONDS, self._end_if_idle)

    def _end_if_idle(self) -> None:
        if self.cycle and not self.cycle.response_complete and not self.flow.write_paused:
            self._restart_timer()
        else:
            self.transport.abort()


def _end_process(*_: object) -> None:
    """A normal exit would wait for the threads that are still reading posts."""
    os._exit(128 + signal.SIGTERM)


class Server(uvicorn.Server):
    def __init__(self, app: ASGIApp, *, grace: float) -> None:
        # An access log would hold the keys that come in the query.
        config = uvicorn.Config(
            app, http=_Connection, ws="none", lifespan="off", access_log=False, log_level="warning"
        )
        super().__init__(config)
        self.grace = grace

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        asyncio.get_running_loop().call_later(self.grace - _STOPPING_SECONDS, _end_process)
        await super().shutdown(sockets)


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    listener = socket.create_server((host, port), family=family, backlog=2048)
    # asyncio sets this only on sockets of its own, and without it each answer waits 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def run(
    app: ASGIApp, host: str, port: int, *, grace: float, announce: Callable[[str], None]
) -> None:
    """Serve until a signal, then let the requests in flight finish within `grace` seconds."""
    with listen(host, port) as listener:
        # uvicorn raises the signal again once it has stopped.
        signal.signal(signal.SIGTERM, _end_process)
        announce(f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}")
        Server(app, grace=grace).run([listener])
