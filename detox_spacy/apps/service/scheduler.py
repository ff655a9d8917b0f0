"""Decides whose posts run next, so that short requests do not wait behind long ones.

A post cannot be interrupted, and the longest take seconds. So there are two lanes, each with its
own thread.
"""

import asyncio
import heapq
import logging
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple, cast

from ...moderator import Moderator
from ...policy.verdict import FOREIGN
from ...results import Foreign, Verdict
from .errors import ApiError
from .metrics import Metrics

_SHORT_CHARACTERS = 5_000
_MAX_WAITING_CHARACTERS = 2_000_000
# A turn's posts run together. A request that comes meanwhile waits for all of them.
_TURN_CHARACTERS = 10_000
# Even an empty post costs about as much as this many characters.
_POST_CHARACTERS = 30

logger = logging.getLogger(__name__)

# A post with any other problem is refused before it waits.
Outcome = Verdict | Foreign


class Submission(NamedTuple):
    """A post, and who is to judge it."""

    moderator: Moderator
    text: str
    language: str | None = None

    @property
    def cost(self) -> int:
        return len(self.text) + _POST_CHARACTERS


def submit(moderator: Moderator, text: str, place: str, language: str | None = None) -> Submission:
    """`place` names the text in an error."""
    if problem := moderator.find_problem(text):
        raise ApiError(f"{place}: {problem}", kind="COMMENT_TOO_LONG")
    return Submission(moderator, text, language)


@dataclass(eq=False)
class _Job:
    posts: Sequence[Submission]
    answer: asyncio.Future[list[Outcome]]
    results: dict[int, Outcome] = field(default_factory=dict)


class _Entry(NamedTuple):
    due: int
    arrival: int
    job: _Job
    place: int

    @property
    def post(self) -> Submission:
        return self.job.posts[self.place]


def _judge(posts: list[Submission]) -> list[Outcome]:
    texts = defaultdict(list)
    for moderator, text, language in posts:
        texts[moderator, language].append(text)
    results = {key: key[0].judge(own, language=key[1]) for key, own in texts.items()}
    return [cast(Outcome, next(results[post.moderator, post.language])) for post in posts]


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

    async def judge(self, posts: Sequence[Submission]) -> list[Outcome]:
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

    def _deliver(self, entry: _Entry, result: Outcome) -> None:
        if isinstance(result, Foreign) or FOREIGN in result.reasons:
            self._metrics.foreign_posts.inc()
        if isinstance(result, Verdict):
            self._metrics.posts.labels("toxic" if result.reasons else "clean").inc()
        job = entry.job
        job.results[entry.place] = result
        if len(job.results) == len(job.posts) and not job.answer.done():
            job.answer.set_result([job.results[place] for place in range(len(job.posts))])


class Scheduler:
    def __init__(self, *, max_requests: int, metrics: Metrics) -> None:
        self._short = _Lane("short", max_requests, metrics)
        # Long requests leave some of the turns to short ones.
        self._long = _Lane("long", max_requests - max_requests // 4, metrics)

    async def judge(self, posts: Sequence[Submission]) -> list[Outcome]:
        if not posts:
            return []
        is_short = sum(post.cost for post in posts) <= _SHORT_CHARACTERS
        return await (self._short if is_short else self._long).judge(posts)
