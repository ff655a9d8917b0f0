"""Where a step's PyTorch work runs: on a GPU, or shared among processes."""

from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from typing import TypeVar

from spacy.util import logger
from thinc.api import Ops, get_current_ops, require_gpu, set_gpu_allocator
from thinc.compat import has_cupy_gpu

from ..extras import import_train_extra

CPU = -1

Job = TypeVar("Job")


def use_gpu(gpu_id: int) -> None:
    """Send the pipelines that are loaded from now on to this GPU. A negative id does nothing."""
    if gpu_id < 0:
        return
    torch = import_train_extra("torch", purpose="Using a GPU")
    if gpu_id >= (found := torch.cuda.device_count()):
        raise ValueError(
            f"gpu_id is {gpu_id}, but PyTorch finds {found} CUDA GPUs, counted from 0. Check "
            "nvidia-smi and that PyTorch is a CUDA build, or set gpu_id to -1 for the CPU."
        )
    if not has_cupy_gpu:
        raise ValueError(
            f"gpu_id is {gpu_id}, but CuPy is missing or cannot reach the GPU. In the "
            'detox-spans folder, run: pip install ".[cuda]"'
        )
    require_gpu(gpu_id)
    # Two memory pools would each hold on to what the other needs.
    set_gpu_allocator("pytorch")


def check_gpu(gpu_id: int) -> None:
    """CuPy finds a GPU even where it cannot find the toolkit that compiles its kernels."""
    use_gpu(gpu_id)
    if gpu_id >= 0:
        run_kernels(get_current_ops(), f"cuda:{gpu_id}")


def run_kernels(ops: Ops, device: str) -> None:
    torch = import_train_extra("torch", purpose="Using a GPU")
    try:
        ones = ops.alloc2f(2, 2) + 1
        ops.to_numpy(ops.gemm(ones, ones))
        (torch.ones(2, 2, device=device) @ torch.ones(2, 2, device=device)).cpu()
    # CuPy's compiler, its driver and PyTorch share no narrower class of error.
    except Exception as error:
        raise ValueError(
            f"A small kernel failed on {device}: {error}\nPyTorch and CuPy need the same major "
            'version of CUDA: see "On a GPU" in docs/training.md.'
        ) from error


def _start_worker(workers: int, gpu_id: int, log_level: int) -> None:
    torch = import_train_extra("torch", purpose="Training")
    torch.set_num_threads(max(1, torch.get_num_threads() // workers))
    use_gpu(gpu_id)
    logger.setLevel(log_level)


def run_jobs(
    work: Callable[[Job], None], jobs: Iterable[Job], *, workers: int, gpu_id: int
) -> None:
    """With more than one worker, each is a new process with its share of the cores."""
    use_gpu(gpu_id)
    if workers == 1:
        for job in jobs:
            work(job)
        return
    setup = (workers, gpu_id, logger.level)
    with ProcessPoolExecutor(workers, get_context("spawn"), _start_worker, setup) as pool:
        list(pool.map(work, jobs))
