"""The socket and the process: how many connections it holds, and how the service stops."""

import asyncio
import gc
import os
import signal
import socket
import sys
from collections.abc import Callable
from functools import partial
from typing import Any

import uvicorn
from starlette.types import ASGIApp

from .connections import Connection, Lines

_OPEN_FILES = 12_288
# For uvicorn to notice the signal, and for the process to end.
_STOPPING_SECONDS = 1


def _claim_open_files() -> int:
    """How many the process may have. The usual limit is only 1,024, and may be raised."""
    if sys.platform == "win32":
        # All that select() takes.
        return 512
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = _OPEN_FILES if hard == resource.RLIM_INFINITY else min(_OPEN_FILES, hard)
    if 0 <= soft < wanted:
        try:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
        except (ValueError, OSError):
            return soft
    return wanted


def _end_process(*_: object) -> None:
    """A normal exit would wait for the threads that are still reading posts."""
    os._exit(128 + signal.SIGTERM)


class Server(uvicorn.Server):
    def __init__(self, app: ASGIApp, *, grace: float) -> None:
        # The last third is for the requests in flight, and the process's own files.
        self._lines = Lines(room=_claim_open_files() // 3)
        protocol: Any = partial(Connection, lines=self._lines)
        config = uvicorn.Config(
            app,
            http=protocol,
            ws="none",
            lifespan="off",
            # It would hold the keys that come in the query.
            access_log=False,
            log_level="warning",
        )
        super().__init__(config)
        self.grace = grace

    async def on_tick(self, counter: int) -> bool:
        self._lines.close_overdue()
        return await super().on_tick(counter)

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
        # No request should wait while the collector looks through all that is loaded.
        gc.freeze()
        announce(f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}")
        Server(app, grace=grace).run([listener])
