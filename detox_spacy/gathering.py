"""Makes one batch of the calls that threads make at the same time, which costs far less."""

import time
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Any, Generic, NamedTuple, TypeVar

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

# The longest that a call waits for a batch that it is not in.
_PATIENCE_SECONDS = 0.02
# While one batch is inside the model, which frees the GIL, Python can work on the other.
_BATCHES_AT_ONCE = 2
# A batch this old is stuck, or its threads were lost in a fork.
_STALE_SECONDS = 1.0


class _Reply(NamedTuple):
    """`outcomes` is empty if the batch failed. `away` has an entry for each caller yet to go on."""

    outcomes: list[Any]
    away: list[Any]
    leader: object


# None tells a caller that it may start a batch.
_Inbox = SimpleQueue[_Reply | None]


class Gatherer(Generic[Item]):
    """The callers do all of the work, and a lone one never waits.

    It has no thread or lock of its own, so it survives a fork. Whoever takes a call out of
    `_waiting` must answer it.
    """

    def __init__(self) -> None:
        self._waiting: dict[_Inbox, Item] = {}
        # When each batch began. It runs until the last of its callers has gone on.
        self._running: dict[object, float] = {}

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return Gatherer, ()

    def call(self, work: Callable[[list[Item]], list[Outcome]], item: Item) -> Outcome:
        """What `work([item])[0]` gives or raises. Every caller must pass the same `work`."""
        inbox: _Inbox = SimpleQueue()
        self._waiting[inbox], reply = item, None
        if self._count_running():
            with suppress(Empty):
                reply = inbox.get(timeout=_PATIENCE_SECONDS)
        if self._waiting.pop(inbox, None) is not None:
            self._lead(work, inbox, item)
        while reply is None:
            reply = inbox.get()
        reply.away.pop()
        # Most callers come straight back, and so the next batch finds them all waiting.
        if not reply.away:
            self._running.pop(reply.leader, None)
            self._wake_next()
        return (reply.outcomes or work([item]))[0]

    def _count_running(self) -> int:
        oldest = time.monotonic() - _STALE_SECONDS
        return sum([start > oldest for start in list(self._running.values())])

    def _wake_next(self) -> None:
        if (waiting := list(self._waiting)) and self._count_running() < _BATCHES_AT_ONCE:
            waiting[0].put(None)

    def _lead(self, work: Callable[[list[Item]], list[Any]], leader: _Inbox, own: Item) -> None:
        batch, outcomes, waiting = {leader: own}, [], list(self._waiting)
        share = len(waiting) // max(1, _BATCHES_AT_ONCE - self._count_running())
        try:
            self._running[leader] = time.monotonic()
            for inbox in waiting[:share]:
                if (item := self._waiting.pop(inbox, None)) is not None:
                    batch[inbox] = item
            self._wake_next()
            # Each caller then tries alone, so that an error reaches only its own.
            with suppress(Exception):
                outcomes = work(list(batch.values()))
        except BaseException:
            self._running.pop(leader, None)
            raise
        finally:
            away = list(batch)
            for place, inbox in enumerate(batch):
                inbox.put(_Reply(outcomes[place : place + 1], away, leader))
