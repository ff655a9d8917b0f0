"""Runs batches side by side. On a CPU, that is faster than sharing each product between cores."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import torch


@contextmanager
def share_cores(device: torch.device, most: int) -> Iterator[ThreadPoolExecutor]:
    """Up to `most` threads, each with its part of PyTorch's cores. A GPU gets one."""
    cores = torch.get_num_threads()
    workers = min(cores, most) if device.type == "cpu" else 1
    try:
        with ThreadPoolExecutor(workers, "", torch.set_num_threads, (cores // workers,)) as pool:
            yield pool
    finally:
        torch.set_num_threads(cores)
