"""Decides whose posts run next, so that short requests do not wait behind long ones.

A post cannot be interrupted, and the longest take seconds. So there are two lanes, each with its
own thread.
"""

import asyncio
import heapq
import logging
from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple, cast

from ...moderator import Moderator
from ...results import Result
from .errors import ApiError
from .metrics import Metrics

_SHORT_CHARACTERS = 5_000
_MAX_WAITING_CHARACTERS = 2_000_000
# A turn's posts run together. A request that comes meanwhile waits for all of them.
_TURN_CHARACTERS = 10_000
# Even an empty post costs about as much as this many characters.
_POST_CHARACTERS = 30

logger = logging.getLogger(__name__)


class Submission(NamedTuple):
    """A post, and who is to judge it."""

    moderator: Moderator
    text: str

    @property
    def cost(self) -> int:
        return len(self.text) + _POST_CHARACTERS


@dataclass(eq=False)
class _Job:
    posts: Sequence[Submission]
    answer: asyncio.Future[list[Result]]
    results: dict[int, Result] = field(default_factory=dict)


class _Entry(NamedTuple):
    due: int
    arrival: int
    job: _Job
    place: int

    @property
    def post(self) -> Submission:
        return self.job.posts[self.place]


def _judge(posts: list[Submission]) -> list[Result]:
    texts = defaultdict(list)
    for moderator, text in posts:
        texts[moderator].append(text)
    results = {moderator: moderator.pipe(own) for moderator, own in texts.items()}
    return [cast(Result, next(results[post.moderator])) for post in posts]


class _Lane:
    """Fair queueing: a post is due when its own request has had that many characters read."""

    def __init__(self, name: str, max_jobs: int, metrics: Metrics) -> None:
        self._max_jobs = max_jobs
        self._metrics = metrics
        self._sizes: dict[_Job, int] = {}
        self._waiting: list[_Entry] = []
        self._clock, self._arrivals = 0, count()
        self._thread = ThreadPoolExecutor(1)
        self._task: asyncio.Task[None] | None = None
        metrics.waiting.labels(name).set_function(lambda: sum(self._sizes.values()))

    async def judge(self, posts: Sequence[Submission]) -> list[Result]:
        size = sum(len(post.text) for post in posts)
        is_full = len(self._sizes) >= self._max_jobs
        if is_full or size + sum(self._sizes.values()) > _MAX_WAITING_CHARACTERS:
            raise ApiError("Too much text is waiting. Try again shortly.", code=429)
        job, due = _Job(posts, asyncio.get_running_loop().create_future()), self._clock
        self._sizes[job] = size
        for place, post in enumerate(posts):
            due += post.cost
            heapq.heappush(self._waiting, _Entry(due, next(self._arrivals), job, place))
        if self._task is None or self._task.done():
            self._task = asyncio.create_task(self._work())
        try:
            return await job.answer
        finally:
            del self._sizes[job]
            # The client has gone, or a post has failed.
            if len(job.results) < len(posts):
                self._waiting = sorted(entry for entry in self._waiting if entry.job is not job)

    async def _work(self) -> None:
        while self._waiting:
            turn = [heapq.heappop(self._waiting)]
            cost = turn[0].post.cost
            while self._waiting and (cost := cost + self._waiting[0].post.cost) <= _TURN_CHARACTERS:
                turn.append(heapq.heappop(self._waiting))
            self._clock = max(self._clock, turn[-1].due)
            await self._run(turn)

    async def _run(self, turn: list[_Entry]) -> None:
        if not (turn := [entry for entry in turn if not entry.job.answer.done()]):
            return
        posts = [entry.post for entry in turn]
        work = asyncio.get_running_loop().run_in_executor(self._thread, _judge, posts)
        await asyncio.wait([work])
        if not (error := work.exception()):
            for entry, result in zip(turn, work.result(), strict=True):
                self._deliver(entry, result)
        elif len(turn) > 1:
            # One request's post must not fail the others.
            for entry in turn:
                await self._run([entry])
        elif not turn[0].job.answer.done():
            # The message could quote the post.
            logger.error("The pipeline raised %s", type(error).__name__)
            turn[0].job.answer.set_exception(ApiError("The pipeline failed.", code=500))

    def _deliver(self, entry: _Entry, result: Result) -> None:
        self._metrics.posts.labels("toxic" if result["toxic"] else "clean").inc()
        job = entry.job
        job.results[entry.place] = result
        if len(job.results) == len(job.posts) and not job.answer.done():
            job.answer.set_result([job.results[place] for place in range(len(job.posts))])


class Scheduler:
    def __init__(self, *, max_requests: int, metrics: Metrics) -> None:
        self._short = _Lane("short", max_requests, metrics)
        # Long requests leave some of the turns to short ones.
        self._long = _Lane("long", max_requests - max_requests // 4, metrics)

    async def judge(
        self,
        posts: Sequence[Submission],
        amend: Callable[[Moderator], Moderator] = lambda same: same,
    ) -> list[Result]:
        """`amend` gives a moderator the request's own policy."""
        if not posts:
            return []
        is_short = sum(post.cost for post in posts) <= _SHORT_CHARACTERS
        judges = {named: amend(named) for named in {post.moderator for post in posts}}
        lane = self._short if is_short else self._long
        return await lane.judge([Submission(judges[named], text) for named, text in posts])
