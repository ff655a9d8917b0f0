"""Times each way in, in posts a second. Each starts in a new process, which has seen no post."""

import gc
import json
import os
import re
import subprocess
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from scan import scan
from service import serving
from systems import WARM_UP, load, ours, timed

from detox_spacy import Moderator
from detox_spacy.text.languages import load_detector

THREADS, CONNECTIONS = 8, 32
# Sends the lines of a file in turn, each as a request's body.
WRK_SCRIPT = """local requests, n = {}, 0
function init()
  for body in io.lines("bodies") do requests[#requests + 1] = wrk.format("POST", nil, nil, body) end
end
function request() n = n % #requests + 1; return requests[n] end
"""


@contextmanager
def on_cores(count: int) -> Iterator[None]:
    """Every process that starts meanwhile keeps to them too."""
    usable = os.sched_getaffinity(0)
    os.sched_setaffinity(0, sorted(usable)[:count])
    try:
        yield
    finally:
        os.sched_setaffinity(0, usable)


def afresh(measure: Callable[..., float], *arguments: Any) -> float:
    with ProcessPoolExecutor(1, get_context("fork")) as process:
        return process.submit(measure, *arguments).result()


def _rate(read: Callable[[list[str]], Any], posts: list[str]) -> float:
    read(WARM_UP)
    # Loading leaves a full collection due, which is no part of a post's cost.
    gc.collect()
    return len(posts) / timed(read, posts)[0]


def _load(pipeline: str, effort: str, **policy: Any) -> Moderator:
    load_detector()
    return Moderator(pipeline, effort=effort, **policy)


def time_nlp(posts: list[str], pipeline: str, effort: str) -> float:
    return _rate(load(ours(effort), pipeline), posts)


def time_pipe(posts: list[str], pipeline: str, effort: str, block: Any = ()) -> float:
    moderator = _load(pipeline, effort, block=block)
    return _rate(lambda texts: deque(moderator.pipe(texts), 0), posts)


def time_threads(posts: list[str], pipeline: str, effort: str) -> float:
    moderator = _load(pipeline, effort)

    def call_each(texts: list[str]) -> None:
        left = iter(texts)
        with ThreadPoolExecutor(THREADS) as pool:
            list(pool.map(lambda _: deque(map(moderator, left), 0), range(THREADS)))

    return _rate(call_each, posts)


def time_scan(posts: list[str], *options: str) -> float:
    return len(posts) / scan(posts, "posts.csv", *options)[0]


def time_service(posts: list[str], seconds: int, *options: str) -> float:
    with TemporaryDirectory() as folder, serving(*options) as (_, port):
        Path(folder, "bodies").write_text("".join(f"{json.dumps({'text': p})}\n" for p in posts))
        Path(folder, "post.lua").write_text(WRK_SCRIPT)
        url = f"http://127.0.0.1:{port}/v1/analyze"
        command = ["wrk", "-t1", f"-c{CONNECTIONS}", f"-d{seconds}s", "-s", "post.lua", url]
        report = subprocess.check_output([*command, "--timeout", "60s"], cwd=folder, text=True)
    if "Non-2xx" in report or "Socket errors" in report:
        raise SystemExit(f"Some requests failed:\n{report}")
    return float(re.findall(r"Requests/sec:\s*([\d.]+)", report)[0])
