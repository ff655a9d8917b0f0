"""`detox-spans serve`."""

import os
import re
from contextlib import ExitStack
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ...extras import import_extra
from ..workers import share_cores, start_workers
from .options import (
    Allow,
    Block,
    Effort,
    ForeignPosts,
    PipelineNames,
    PolicyFile,
    Threshold,
    WorkerCount,
    make_settings,
)
from .terminal import ending_cleanly, print_notice

if TYPE_CHECKING:
    from ...moderator import Moderator

_KEY_VARIABLE = "DETOX_SPANS_API_KEY"
_ORIGIN = r"https?://[\w.:\[\]-]+"


def _read_origin(typed: str) -> str:
    """In the form that a browser sends."""
    if not re.fullmatch(_ORIGIN, origin := typed.lower().rstrip("/")):
        raise ValueError(f"--cors takes an origin such as https://example.com, not {typed!r}.")
    return origin


def _read_key() -> str | None:
    key = os.environ.get(_KEY_VARIABLE)
    if key is not None and not key.strip():
        raise ValueError(f"{_KEY_VARIABLE} is set but empty. Give it a key, or unset it.")
    return key


def _load(settings: dict[str, Any], threads: int) -> "Moderator":
    from ...moderator import Moderator
    from ...text.languages import load_detector

    # No request should wait for it.
    if settings.get("foreign") != "pass":
        load_detector()
    return Moderator(**settings, threads=threads)


def serve(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
    public_url: Annotated[
        str | None, typer.Option(help="The URL by which clients reach it through a proxy.")
    ] = None,
    cors: Annotated[
        list[str] | None, typer.Option(help="An origin whose pages may call it. May be repeated.")
    ] = None,
    drop_unsupported: Annotated[
        bool,
        typer.Option(
            "--drop-unsupported",
            help="Leave out Perspective attributes that have no score here; do not refuse them.",
        ),
    ] = False,
    max_requests: Annotated[
        int, typer.Option(min=1, help="Requests in flight, beyond which the answer is 429.")
    ] = 128,
    grace: Annotated[
        int, typer.Option(min=1, help="The most seconds from SIGTERM to the process's end.")
    ] = 60,
    workers: WorkerCount = 1,
    threads: Annotated[
        int,
        typer.Option(min=0, help="Each worker's model threads.", show_default="its share of cores"),
    ] = 0,
    threshold: Threshold = None,
    allow: Allow = None,
    block: Block = None,
    effort: Effort = None,
    policy: PolicyFile = None,
    pipeline: PipelineNames = None,
    foreign: ForeignPosts = None,
) -> None:
    """Serve the pipeline over HTTP. If DETOX_SPANS_API_KEY is set, requests need that key."""
    with ending_cleanly(), ExitStack() as stack:
        import_part = partial(import_extra, extra="serve", purpose="The service")
        service = import_part("detox_spacy.apps.service.app")
        server = import_part("detox_spacy.apps.service.server")
        from ...moderator import Moderator

        key, origins = _read_key(), list(map(_read_origin, cors or []))
        if public_url is not None and not re.fullmatch(rf"{_ORIGIN}(/[^\s?#]*)?", public_url):
            raise ValueError(
                f"--public-url takes a URL such as https://example.com/detox, not {public_url!r}."
            )
        settings = make_settings(policy, pipeline, threshold, allow, block, effort, foreign)
        if workers == 1:
            moderator, run = _load(settings, threads), None
        else:
            moderator = Moderator(**settings)
            load = partial(_load, settings, threads or share_cores(workers))
            # With one more, neither lane can take them all.
            run = stack.enter_context(start_workers(load, workers + 1))
        app = service.create_app(
            moderator,
            key=key,
            max_requests=max_requests,
            drop_unsupported=drop_unsupported,
            public_url=public_url,
            origins=origins,
            run=run,
            workers=workers,
        )
        access = "a key is required" if key else f"no key is required; {_KEY_VARIABLE} sets one"
        server.run(
            app,
            host,
            port,
            grace=grace,
            announce=lambda url: print_notice(f"Serving on {url} ({access})"),
        )
