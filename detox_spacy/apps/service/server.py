"""The routes, and the server that runs them."""

import secrets
import socket
from collections.abc import Callable
from importlib.metadata import version
from importlib.resources import files
from typing import Any

import uvicorn
from fastapi import FastAPI, Request, Response
from fastapi.responses import HTMLResponse
from pydantic import BaseModel, ConfigDict, Field
from starlette.exceptions import HTTPException
from typing_extensions import TypedDict

from ...moderator import Moderator
from ...results import Result
from . import perspective
from .batcher import Batcher
from .errors import ApiError, json_response, read_body
from .guard import MAX_BODY_BYTES, Guard

_MAX_TEXTS = 100
_SHUTDOWN_SECONDS = 60


class AnalyzeRequest(BaseModel):
    """Either `text`, for one result, or `texts`, for a list of them in the same order."""

    model_config = ConfigDict(extra="forbid")

    text: str | None = None
    texts: list[str] | None = Field(None, max_length=_MAX_TEXTS)


class Results(TypedDict):
    results: list[Result]


def _describe_body(model: type[BaseModel]) -> dict[str, Any]:
    """FastAPI describes only the bodies that it parses itself."""
    schema = model.model_json_schema()
    parts = schema.pop("$defs", {})

    def inline(node: Any) -> Any:
        if isinstance(node, list):
            return list(map(inline, node))
        if not isinstance(node, dict):
            return node
        if "$ref" in node:
            return inline(parts[node["$ref"].rpartition("/")[2]])
        return {name: inline(value) for name, value in node.items()}

    content = {"application/json": {"schema": inline(schema)}}
    return {"requestBody": {"required": True, "content": content}}


def _add_own_routes(app: FastAPI, batcher: Batcher) -> None:
    page = files(__package__).joinpath("index.html").read_text(encoding="utf-8")

    @app.post(
        "/v1/analyze", response_model=Result | Results, openapi_extra=_describe_body(AnalyzeRequest)
    )
    async def analyze(request: Request) -> Response:
        """Find the toxic spans of one text or several. Offsets count Unicode code points."""
        body = await read_body(request, AnalyzeRequest)
        if (body.text is None) == (body.texts is None):
            raise ApiError("Send either text or texts.")
        texts = (body.texts or []) if body.text is None else [body.text]
        for i, text in enumerate(texts):
            if problem := batcher.moderator.find_problem(text):
                place = f"texts.{i}" if body.text is None else "text"
                raise ApiError(f"{place}: {problem}", kind="COMMENT_TOO_LONG")
        results = await batcher.analyze(texts)
        return json_response({"results": results} if body.text is None else results[0])

    @app.get("/healthz")
    async def healthz() -> dict[str, str]:
        """Answers once the pipeline is loaded, however busy it is."""
        return {"status": "ok"}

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


def _add_perspective_routes(app: FastAPI, batcher: Batcher, *, drop_unsupported: bool) -> None:
    @app.post(
        f"/{perspective.PATH}", openapi_extra=_describe_body(perspective.AnalyzeCommentRequest)
    )
    async def analyze_comment(request: Request) -> Response:
        """The Perspective API's method. Its `spanScores` count UTF-16 code units."""
        body = await read_body(request, perspective.AnalyzeCommentRequest)
        perspective.check_comment(body)
        if problem := batcher.moderator.find_problem(body.comment.text):
            raise ApiError(problem, kind="COMMENT_TOO_LONG")
        thresholds = perspective.choose_attributes(
            body, batcher.moderator.labels, drop_unsupported=drop_unsupported
        )
        (result,) = await batcher.analyze([body.comment.text])
        return json_response(perspective.make_response(body, thresholds, result))

    @app.get("/$discovery/rest", include_in_schema=False)
    async def discover(request: Request, version: str = "v1alpha1") -> Response:
        if version != "v1alpha1":
            raise ApiError("The only version is v1alpha1.", code=404)
        return json_response(perspective.discovery_document(str(request.base_url)))


def create_app(
    moderator: Moderator, *, key: str | None, max_requests: int, drop_unsupported: bool
) -> FastAPI:
    limits = (
        f"A body may have {MAX_BODY_BYTES:,} bytes, a batch {_MAX_TEXTS} texts, and a text "
        f"{moderator.max_length:,} characters. If the server has a key, send it as ?key= or as "
        "a bearer token. Errors have the shape of Google's APIs."
    )
    # FastAPI's documentation pages load scripts from other hosts.
    app = FastAPI(
        title="detox-spans",
        version=version("detox-spans"),
        description=limits,
        docs_url=None,
        redoc_url=None,
    )
    app.add_middleware(Guard, key=key, max_requests=max_requests)

    @app.exception_handler(ApiError)
    async def refuse(request: Request, error: ApiError) -> Response:
        return error.response()

    @app.exception_handler(HTTPException)
    async def refuse_route(request: Request, error: HTTPException) -> Response:
        response = ApiError(error.detail, code=error.status_code).response()
        response.headers.update(error.headers or {})
        return response

    batcher = Batcher(moderator)
    _add_own_routes(app, batcher)
    _add_perspective_routes(app, batcher, drop_unsupported=drop_unsupported)
    return app


def run(app: FastAPI, host: str, port: int, announce: Callable[[str], None]) -> None:
    """Serve until a signal, then let the requests in flight finish."""
    is_ipv6 = ":" in host
    family = socket.AF_INET6 if is_ipv6 else socket.AF_INET
    with socket.create_server((host, port), family=family, backlog=2048) as listener:
        # asyncio sets this only on sockets of its own, and without it each answer waits 40 ms.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        announce(f"http://{f'[{host}]' if is_ipv6 else host}:{listener.getsockname()[1]}")
        # An access log would hold the keys that come in the query.
        config = uvicorn.Config(
            app, access_log=False, log_level="warning", timeout_graceful_shutdown=_SHUTDOWN_SECONDS
        )
        uvicorn.Server(config).run([listener])
