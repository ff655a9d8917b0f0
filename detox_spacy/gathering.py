"""Makes one batch of the calls that threads make at the same time, which costs far less."""

import time
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Any, Generic, NamedTuple, TypeVar

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

# The longest that a call waits for a batch that it is not in.
_PATIENCE_SECONDS = 0.005


class _Reply(NamedTuple):
    """`outcomes` is empty if the batch failed. `away` has an entry for each caller yet to go on."""

    outcomes: list[Any]
    away: list[Any]


# None tells a caller that it may start a batch.
_Inbox = SimpleQueue[_Reply | None]


class Gatherer(Generic[Item]):
    """The callers do all of the work, and a lone one never waits.

    It has no thread or lock of its own, so it survives a fork. Whoever takes a call out of
    `_waiting` must answer it.
    """

    def __init__(self) -> None:
        self._waiting: dict[_Inbox, Item] = {}
        self._busy_until = 0.0

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return Gatherer, ()

    def call(self, work: Callable[[list[Item]], list[Outcome]], item: Item) -> Outcome:
        """What `work([item])[0]` gives or raises. Every caller must pass the same `work`."""
        inbox: _Inbox = SimpleQueue()
        self._waiting[inbox], reply = item, None
        if time.monotonic() < self._busy_until:
            with suppress(Empty):
                reply = inbox.get(timeout=_PATIENCE_SECONDS)
        if self._waiting.pop(inbox, None) is not None:
            self._run_batch(work, {inbox: item})
        while reply is None:
            reply = inbox.get()
        reply.away.pop()
        # The next batch waits for the last of this one's callers, as most come straight back.
        if not reply.away:
            self._busy_until = 0.0
            for first in list(self._waiting)[:1]:
                first.put(None)
        return (reply.outcomes or work([item]))[0]

    def _run_batch(
        self, work: Callable[[list[Item]], list[Any]], batch: dict[_Inbox, Item]
    ) -> None:
        self._busy_until = time.monotonic() + _PATIENCE_SECONDS
        outcomes = []
        try:
            for inbox in list(self._waiting):
                if (item := self._waiting.pop(inbox, None)) is not None:
                    batch[inbox] = item
            # Each caller then tries alone, so that an error reaches only its own.
            with suppress(Exception):
                outcomes = work(list(batch.values()))
        finally:
            away = list(batch)
            self._busy_until = time.monotonic() + _PATIENCE_SECONDS
            for place, inbox in enumerate(batch):
                inbox.put(_Reply(outcomes[place : place + 1], away))
