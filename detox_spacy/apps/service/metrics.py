"""Prometheus metrics. Each label takes values of the server's own, and never a client's text."""

import time
from collections.abc import Collection
from functools import cache

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector
from starlette.types import ASGIApp, Message, Receive, Scope, Send

# As nginx logs a request whose client left before the answer.
_CLIENT_LEFT = 499
_SECONDS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 0.8, 1.5, 3, 10, 30, 60)


class Metrics:
    def __init__(self) -> None:
        self.registry = own = CollectorRegistry()
        ProcessCollector(registry=own)
        self.requests = Counter(
            "detox_requests", "Requests that have ended.", ["route", "status"], registry=own
        )
        self.seconds = Histogram(
            "detox_request_seconds", "Time to answer.", ["route"], buckets=_SECONDS, registry=own
        )
        self.posts = Counter("detox_posts", "Posts judged.", ["verdict"], registry=own)
        self.foreign_posts = Counter(
            "detox_foreign_posts", "Posts in a language that no pipeline reads.", registry=own
        )
        self.waiting = Gauge(
            "detox_waiting_characters", "Text of unanswered requests.", ["lane"], registry=own
        )


class Measuring:
    def __init__(self, app: ASGIApp, *, metrics: Metrics, routes: Collection[str]) -> None:
        self.app = app
        self.routes = routes
        # Finding a series takes longer than counting in it.
        self._requests, self._seconds = (
            cache(metrics.requests.labels),
            cache(metrics.seconds.labels),
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        route = scope["path"] if scope["path"] in self.routes else "other"
        start, status = time.perf_counter(), _CLIENT_LEFT

        async def note_status(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        try:
            await self.app(scope, receive, note_status)
        except Exception:
            status = 500
            raise
        finally:
            self._requests(route, status).inc()
            self._seconds(route).observe(time.perf_counter() - start)
