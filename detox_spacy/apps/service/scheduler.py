"""Decides whose posts run next, so that short requests do not wait behind long ones.

A post cannot be interrupted, and the longest take seconds. So there are two lanes, each with its
own thread, or one for each worker.
"""

import asyncio
import heapq
import logging
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from typing import NamedTuple, cast

from ...moderator import Amendment, Moderator
from ...policy.verdict import FOREIGN
from ...results import Foreign, Verdict
from ..workers import Run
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


def submit(moderator: Moderator, text: str, place: str, language: str | None = None) -> Submission:
    """`place` names the text in an error."""
    if problem := moderator.find_problem(text):
        raise ApiError(f"{place}: {problem}", kind="COMMENT_TOO_LONG")
    return Submission(moderator, text, language)


@dataclass(eq=False, slots=True)
class _Job:
    size: int
    answer: asyncio.Future[list[Outcome]]
    results: dict[int, Outcome] = field(default_factory=dict)


class _Entry(NamedTuple):
    due: int
    arrival: int
    cost: int
    post: Submission
    job: _Job
    place: int


# A submission in the form that a worker is sent.
_Post = tuple[Amendment, str | None, str]


def _judge(posts: list[_Post], moderator: Moderator) -> list[Outcome]:
    texts = defaultdict(list)
    for amendment, language, text in posts:
        texts[amendment, language].append(text)
    results = {
        (amendment, language): moderator.amended(amendment).judge(own, language=language)
        for (amendment, language), own in texts.items()
    }
    return [cast(Outcome, next(results[amendment, language])) for amendment, language, _ in posts]


class _Lane:
    """Fair queueing: a post is due when its own request has had that many characters read."""

    def __init__(self, name: str, run: Run, workers: int, max_jobs: int, metrics: Metrics) -> None:
        self._run, self._workers, self._max_jobs, self._metrics = run, workers, max_jobs, metrics
        self._n_jobs = self._n_characters = 0
        self._waiting: list[_Entry] = []
        self._clock, self._arrivals = 0, count()
        self._threads = ThreadPoolExecutor(workers)
        self._tasks: set[asyncio.Task[None] | None] = set()
        metrics.waiting.labels(name).set_function(lambda: self._n_characters)

    async def judge(self, posts: Sequence[Submission], characters: int) -> list[Outcome]:
        is_full = self._n_jobs >= self._max_jobs
        if is_full or characters + self._n_characters > _MAX_WAITING_CHARACTERS:
            raise ApiError("Too much text is waiting. Try again shortly.", code=429)
        job, due = _Job(len(posts), asyncio.get_running_loop().create_future()), self._clock
        for place, post in enumerate(posts):
            due += (cost := len(post.text) + _POST_CHARACTERS)
            heapq.heappush(self._waiting, _Entry(due, next(self._arrivals), cost, post, job, place))
        while len(self._tasks) < self._workers:
            self._tasks.add(asyncio.create_task(self._work()))
        self._n_jobs += 1
        self._n_characters += characters
        try:
            return await job.answer
        finally:
            self._n_jobs -= 1
            self._n_characters -= characters
            # The client has gone, or a post has failed.
            if len(job.results) < job.size:
                self._waiting = sorted(entry for entry in self._waiting if entry.job is not job)

    async def _work(self) -> None:
        try:
            while self._waiting:
                turn = [heapq.heappop(self._waiting)]
                cost = turn[0].cost
                while self._waiting and (cost := cost + self._waiting[0].cost) <= _TURN_CHARACTERS:
                    turn.append(heapq.heappop(self._waiting))
                self._clock = max(self._clock, turn[-1].due)
                await self._take(turn)
        finally:
            self._tasks.remove(asyncio.current_task())

    async def _take(self, turn: list[_Entry]) -> None:
        if not (turn := [entry for entry in turn if not entry.job.answer.done()]):
            return
        posts = [(e.post.moderator.amendment, e.post.language, e.post.text) for e in turn]
        try:
            loop, task = asyncio.get_running_loop(), partial(_judge, posts)
            results = await loop.run_in_executor(self._threads, self._run, task)
        except Exception as error:  # noqa: BLE001
            if len(turn) > 1:
                # One request's post must not fail the others.
                for entry in turn:
                    await self._take([entry])
            elif not turn[0].job.answer.done():
                # The message could quote the post.
                logger.error("The pipeline raised %s", type(error).__name__)
                turn[0].job.answer.set_exception(ApiError("The pipeline failed.", code=500))
            return
        self._count(results)
        for entry, result in zip(turn, results, strict=True):
            job = entry.job
            job.results[entry.place] = result
            if len(job.results) == job.size and not job.answer.done():
                job.answer.set_result([job.results[place] for place in range(job.size)])

    def _count(self, results: list[Outcome]) -> None:
        reasons = [result.reasons for result in results if isinstance(result, Verdict)]
        n_flagged_foreign = sum(FOREIGN in own for own in reasons)
        self._metrics.foreign_posts.inc(len(results) - len(reasons) + n_flagged_foreign)
        n_clean = reasons.count([])
        self._metrics.posts.labels("clean").inc(n_clean)
        self._metrics.posts.labels("toxic").inc(len(reasons) - n_clean)


class Scheduler:
    def __init__(self, run: Run, *, workers: int, max_requests: int, metrics: Metrics) -> None:
        self._short = _Lane("short", run, workers, max_requests, metrics)
        # Long requests leave some of the turns to short ones.
        self._long = _Lane("long", run, workers, max_requests - max_requests // 4, metrics)

    async def judge(self, posts: Sequence[Submission]) -> list[Outcome]:
        if not posts:
            return []
        characters = sum([len(post.text) for post in posts])
        is_short = characters + _POST_CHARACTERS * len(posts) <= _SHORT_CHARACTERS
        return await (self._short if is_short else self._long).judge(posts, characters)
