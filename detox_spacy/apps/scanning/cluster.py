"""A scan on Ray Data. The rows' other fields never leave this process, so they keep their types."""

import json
import logging
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from typing import Any

import numpy as np

from ...extras import import_extra
from ...moderator import Moderator
from ...policy.files import with_absolute_paths
from ...tables.sources import Source
from .batches import analyze_cells
from .records import Scanned, read_batches

# A cluster that this command starts should neither listen nor speak beyond this machine.
LOCAL_ENVIRONMENT = {
    # Despite its name, this keeps Ray on loopback on Linux too.
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
    "RAY_USAGE_STATS_ENABLED": "0",
    # Ray asks cloud metadata services where it is, even with usage statistics off. A proxy of no
    # known kind makes those requests fail before they open a socket.
    "http_proxy": "none://localhost",
    "no_proxy": "localhost,127.0.0.1",
    # At Ray's usual low priority, any other busy process starves the workers.
    "RAY_worker_niceness": "0",
}


class _Actor:
    def __init__(self, settings: dict[str, Any], language: str | None) -> None:
        self.moderator, self.language = Moderator(**settings, threads=1), language

    def __call__(self, batch: dict[str, Any]) -> dict[str, Any]:
        answers = analyze_cells(self.moderator, map(json.loads, batch["post"]), self.language)
        return {"answer": np.array(list(map(json.dumps, answers)), object)}


@contextmanager
def connected(address: str) -> Iterator[Any]:
    if address == "local":
        os.environ.update(LOCAL_ENVIRONMENT)
    ray = import_extra("ray", "ray", purpose="--ray")
    import_extra("ray.data", "ray", purpose="--ray")
    quiet = {"logging_level": logging.ERROR, "log_to_driver": False}
    # Ray prints its news, such as a worker's death, where the rows may be going.
    with redirect_stdout(sys.stderr):
        ray.init(address, **quiet, **({"include_dashboard": False} if address == "local" else {}))
        logging.getLogger("ray.data").setLevel(logging.CRITICAL)
        try:
            yield ray
        except ray.exceptions.RayError as error:
            cause = str(error).strip().splitlines()[-1]
            raise ValueError(f"The scan failed on Ray: {cause}") from error
        finally:
            ray.shutdown()


def _to_block(posts: Iterable[str | None]) -> Any:
    # As JSON, since Arrow holds no lone surrogates.
    cells = [json.dumps(post) for post in posts]
    return import_extra("pyarrow", "ray", purpose="--ray").table({"post": cells})


def scan_on_ray(
    ray: Any, sources: Sequence[Source], settings: dict[str, Any], language: str | None
) -> Iterator[Scanned]:
    """The posts travel through Ray's object store, so the nodes need the pipeline but no files."""
    context = ray.data.DataContext.get_current()
    context.execution_options.preserve_order = True
    context.enable_progress_bars = False
    blocks = [
        ray.put(_to_block(post for _, post in batch))
        for source in sources
        for batch in read_batches(source)
    ]
    if not blocks:
        return
    actors = max(1, min(len(blocks), int(ray.available_resources().get("CPU", 1))))
    scored = ray.data.from_arrow_refs(blocks).map_batches(
        _Actor,
        fn_constructor_args=(with_absolute_paths(settings), language),
        batch_size=None,
        compute=ray.data.ActorPoolStrategy(size=actors),
        num_cpus=1,
    )
    rows = ((source, row) for source in sources for row in source.rows())
    for (source, row), record in zip(rows, scored.iter_rows(), strict=True):
        yield Scanned(source, row, json.loads(record["answer"]))
