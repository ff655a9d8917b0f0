"""Puts the routes together, behind the guard."""

import secrets
from collections.abc import Sequence
from importlib.metadata import version
from importlib.resources import files

from fastapi import FastAPI, Request, Response
from fastapi.middleware.cors import CORSMiddleware
from fastapi.responses import HTMLResponse
from fastapi.routing import APIRoute
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Receive, Scope, Send

from ...moderator import Moderator
from ..workers import Run, run_here
from . import analysis, moderations
from .bodies import MAX_TEXTS
from .errors import ERROR_REPLIES, ApiError
from .guard import MAX_BODY_BYTES, Guard
from .keys import Lock, keys_of
from .metrics import Measuring, Metrics
from .perspective import routes as perspective
from .perspective.discovery import BATCH_PATH
from .scheduler import Scheduler


def _add_page(app: FastAPI) -> None:
    page = files(__package__).joinpath("index.html").read_text(encoding="utf-8")

    @app.get("/", include_in_schema=False)
    async def index() -> Response:
        nonce = secrets.token_urlsafe()
        policy = (
            "default-src 'none'; style-src 'unsafe-inline'; connect-src 'self'; "
            f"script-src 'nonce-{nonce}'; frame-ancestors 'none'"
        )
        return HTMLResponse(
            page.replace("NONCE", nonce), headers={"Content-Security-Policy": policy}
        )


def _add_monitoring(app: FastAPI, metrics: Metrics, lock: Lock) -> None:
    @app.head("/healthz", include_in_schema=False)
    @app.get("/healthz")
    async def healthz() -> dict[str, str]:
        """Answers once the pipeline is loaded, however busy it is."""
        return {"status": "ok"}

    @app.get("/metrics", response_class=Response, responses={401: ERROR_REPLIES[401]})
    async def read_metrics(request: Request) -> Response:
        """In Prometheus's text format."""
        lock.check(keys_of(request))
        return Response(generate_latest(metrics.registry), media_type=CONTENT_TYPE_LATEST)


def _add_error_replies(app: FastAPI) -> None:
    @app.exception_handler(ApiError)
    async def refuse(request: Request, error: ApiError) -> Response:
        return error.response()

    @app.exception_handler(HTTPException)
    async def refuse_route(request: Request, error: HTTPException) -> Response:
        response = ApiError(error.detail, code=error.status_code).response()
        response.headers.update(error.headers or {})
        return response


def _call_posts_directly(app: FastAPI) -> ASGIApp:
    """Each takes a request and gives a response. FastAPI's way there costs as much as a post."""
    routes = (route for route in app.routes if isinstance(route, APIRoute))
    endpoints = {route.path: route.endpoint for route in routes if route.methods == {"POST"}}

    async def answer(scope: Scope, receive: Receive, send: Send) -> None:
        endpoint = endpoints.get(scope["path"]) if scope["method"] == "POST" else None
        respond = await endpoint(Request(scope, receive)) if endpoint else app
        await respond(scope, receive, send)

    return answer


def create_app(
    moderator: Moderator,
    *,
    max_requests: int,
    key: str | None = None,
    drop_unsupported: bool = False,
    public_url: str | None = None,
    origins: Sequence[str] = (),
    run: Run | None = None,
    workers: int = 1,
) -> ASGIApp:
    """`run` reaches copies of the moderator, of which each lane uses `workers` at once."""
    limits = (
        f"A body may have {MAX_BODY_BYTES:,} bytes, a batch {MAX_TEXTS} texts, and a text "
        f"{moderator.max_length:,} characters. If the server has a key, send it as "
        "?key= or as a bearer token. Errors have the shape of Google's APIs."
    )
    # FastAPI's documentation pages load scripts from other hosts.
    app = FastAPI(
        title="detox-spans",
        version=version("detox-spans"),
        description=limits,
        servers=[{"url": public_url}] if public_url else None,
        docs_url=None,
        redoc_url=None,
    )
    lock, metrics = Lock(key), Metrics()
    scheduler = Scheduler(
        run or run_here(moderator), workers=workers, max_requests=max_requests, metrics=metrics
    )
    analysis.add_routes(app, moderator, scheduler)
    perspective.add_routes(
        app,
        moderator,
        scheduler,
        lock=lock,
        drop_unsupported=drop_unsupported,
        public_url=public_url,
    )
    moderations.add_routes(app, moderator, scheduler)
    _add_page(app)
    _add_monitoring(app, metrics, lock)
    _add_error_replies(app)
    guarded = Guard(
        _call_posts_directly(app), lock=lock, max_requests=max_requests, checks_own_keys=BATCH_PATH
    )
    routes = {getattr(route, "path", "") for route in app.routes}
    measured = Measuring(guarded, metrics=metrics, routes=routes)
    if not origins:
        return measured
    return CORSMiddleware(
        measured,
        allow_origins=origins,
        allow_methods=["GET", "POST"],
        allow_headers=["*"],
        expose_headers=["Retry-After", *analysis.HEADERS],
    )
