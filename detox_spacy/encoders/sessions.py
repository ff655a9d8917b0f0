"""ONNX Runtime sessions, and the threads that call them.

A session has no threads of its own, so it survives a fork, and no result depends on their number.
"""

import importlib
import os
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from types import ModuleType
from typing import Any, TypeVar

Job = TypeVar("Job")
Outcome = TypeVar("Outcome")

# The threads that are inside the runtime, and what keeps others out during a fork.
_running: set[int] = set()
_forking = threading.Lock()


def _wait_for_calls() -> None:
    """The runtime has locks of its own, which a fork in mid-call would leave held for ever."""
    _forking.acquire()
    while _running:
        time.sleep(0.001)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_wait_for_calls, after_in_parent=_forking.release, after_in_child=_forking.release
    )


def _between_forks(run: Callable[[Job], Outcome], job: Job) -> Outcome:
    try:
        with _forking:
            _running.add(threading.get_ident())
        return run(job)
    finally:
        _running.discard(threading.get_ident())


def import_onnxruntime(module: str = "onnxruntime") -> ModuleType:
    # Official builds send usage data unless this is set before they start.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    return importlib.import_module(module)


def usable_cores() -> int:
    """Within a container's CPU quota. Every spaCy program imports this module, so joblib waits."""
    return importlib.import_module("joblib").cpu_count()


def open_session(graph: bytes) -> Any:
    runtime = import_onnxruntime()
    # A process that forked while another thread was importing joblib would hang on that import.
    usable_cores()
    options = runtime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    return runtime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])


@cache
def _keep_helpers(process_id: int) -> ThreadPoolExecutor:
    """Starting threads for each batch costs as much as a short post. A fork has none of them."""
    return ThreadPoolExecutor(2 * (os.cpu_count() or 1))


def run_all(run: Callable[[Job], Outcome], jobs: Sequence[Job], threads: int) -> list[Outcome]:
    """0 threads is one for each usable core. The caller is one, so busy helpers delay nobody."""
    run = partial(_between_forks, run)
    if len(jobs) <= 1 or (threads := min(threads or usable_cores(), len(jobs))) == 1:
        return list(map(run, jobs))
    places, outcomes = iter(range(len(jobs))), {}

    def take_jobs() -> None:
        for place in places:
            outcomes[place] = run(jobs[place])

    helpers = [_keep_helpers(os.getpid()).submit(take_jobs) for _ in range(threads - 1)]
    try:
        take_jobs()
    finally:
        # After an error or Ctrl-C, the helpers must find nothing left.
        list(places)
    for helper in helpers:
        if not helper.cancel():
            helper.result()
    return [outcomes[place] for place in range(len(jobs))]
