"""`detox-spans serve`."""

import os
from typing import Annotated

import typer

from ...extras import import_extra
from .options import Allow, Block, Pipeline, PolicyFile, Threshold, make_settings
from .terminal import ending_cleanly, print_notice

_KEY_VARIABLE = "DETOX_SPANS_API_KEY"


def serve(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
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
    threshold: Threshold = None,
    allow: Allow = None,
    block: Block = None,
    policy: PolicyFile = None,
    pipeline: Pipeline = None,
) -> None:
    """Serve the pipeline over HTTP. If DETOX_SPANS_API_KEY is set, requests need that key."""
    with ending_cleanly():
        service = import_extra("detox_spacy.apps.service.server", "serve", purpose="The service")
        from ...moderator import Moderator

        key = os.environ.get(_KEY_VARIABLE)
        if key is not None and not key.strip():
            raise ValueError(f"{_KEY_VARIABLE} is set but empty. Give it a key, or unset it.")
        app = service.create_app(
            Moderator(**make_settings(policy, pipeline, threshold, allow, block)),
            key=key,
            max_requests=max_requests,
            drop_unsupported=drop_unsupported,
        )
        access = "a key is required" if key else f"no key is required; {_KEY_VARIABLE} sets one"
        service.run(app, host, port, lambda url: print_notice(f"Serving on {url} ({access})"))
