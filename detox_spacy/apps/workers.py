"""Processes that each hold a moderator, since Python runs one thread of a process at a time.

They only judge. Files, connections, limits and counts stay with the process that started them.
"""

import gc
import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from multiprocessing import get_context
from queue import SimpleQueue
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from ..moderator import Moderator

Outcome = TypeVar("Outcome")
Load = Callable[[], "Moderator"]
# Calls a function with a moderator, here or in a worker, and gives what it returns.
Run = Callable[[Callable[["Moderator"], Any]], Any]


def _work(connection: Any, load: Load) -> None:
    # These may go to a whole group of processes. The parent decides when its work is done.
    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), signal.SIG_IGN)
    moderator = None
    reply: tuple[Any, Exception | None]
    # The parent has ended.
    with suppress(EOFError, OSError):
        while True:
            task = connection.recv()
            try:
                if moderator is None:
                    moderator = load()
                    gc.freeze()
                reply = task(moderator), None
            except Exception as error:  # noqa: BLE001
                reply = None, error
            connection.send(reply)


def _do_nothing(_: "Moderator") -> None:
    pass


class _Worker:
    def __init__(self, load: Load) -> None:
        # A fork would inherit clients' connections, and other threads' locks.
        context = get_context("spawn")
        self.connection, theirs = context.Pipe()
        self.process = context.Process(target=_work, args=(theirs, load))
        with theirs:
            self.process.start()

    def end(self) -> None:
        self.process.kill()
        self.process.join()


class Workers:
    """Any number of threads may call `run`. A `ProcessPoolExecutor` would not outlive one death."""

    def __init__(self, load: Load) -> None:
        self._load = load
        self._all: list[_Worker] = []
        self._idle: SimpleQueue[int] = SimpleQueue()
        self._is_closed = False

    def start(self, count: int) -> None:
        """Returns once each has loaded its moderator."""
        for _ in range(count):
            self._all.append(worker := _Worker(self._load))
            worker.connection.send(_do_nothing)
        for place, worker in enumerate(self._all):
            try:
                _, error = worker.connection.recv()
            except (EOFError, OSError):
                raise _describe_death(worker) from None
            if error:
                raise error
            self._idle.put(place)

    def run(self, task: Callable[["Moderator"], Outcome]) -> Outcome:
        """`task` must pickle. If its worker dies, a new one tries it once more."""
        place = self._idle.get()
        try:
            for is_last_try in (False, True):
                worker = self._all[place]
                try:
                    worker.connection.send(task)
                    outcome, error = worker.connection.recv()
                    break
                except (EOFError, OSError):
                    death = _describe_death(worker)
                    if is_last_try or self._is_closed:
                        raise death from None
                    self._all[place] = _Worker(self._load)
                    # Another thread may have closed the rest meanwhile.
                    if self._is_closed:
                        self.close()
        finally:
            self._idle.put(place)
        if error:
            raise error
        return outcome

    def close(self) -> None:
        self._is_closed = True
        for worker in self._all:
            worker.end()


def _describe_death(worker: _Worker) -> ChildProcessError:
    worker.end()
    return ChildProcessError(
        f"A worker ended with status {worker.process.exitcode}. If memory ran out, use fewer."
    )


@contextmanager
def start_workers(load: Load, count: int) -> Iterator[Run]:
    workers = Workers(load)
    try:
        workers.start(count)
        yield workers.run
    finally:
        workers.close()


def run_here(moderator: "Moderator") -> Run:
    return lambda task: task(moderator)


def share_cores(workers: int) -> int:
    """The model's threads for each of this many processes."""
    from ..encoders.sessions import usable_cores

    return max(1, usable_cores() // workers)
