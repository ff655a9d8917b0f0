"""ONNX Runtime sessions, and the threads that call them.

A session has no threads of its own, so it survives a fork, and no result depends on their number.
"""

import importlib
import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from types import ModuleType
from typing import Any, TypeVar

from .cores import usable_cores

Job = TypeVar("Job")
Outcome = TypeVar("Outcome")


def import_onnxruntime(module: str = "onnxruntime") -> ModuleType:
    # Official builds send usage data unless this is set before they start.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    return importlib.import_module(module)


def open_session(graph: bytes) -> Any:
    runtime = import_onnxruntime()
    options = runtime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    return runtime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])


def run_all(run: Callable[[Job], Outcome], jobs: Sequence[Job], threads: int) -> list[Outcome]:
    """0 threads is one for each usable core."""
    if len(jobs) <= 1 or (threads := min(threads or usable_cores(), len(jobs))) == 1:
        return list(map(run, jobs))
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(run, jobs))
