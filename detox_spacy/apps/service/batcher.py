"""Runs the posts of waiting requests together, on one thread beside the event loop."""

import asyncio
import logging
from collections import deque
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from typing import Any, NamedTuple

from ...moderator import Moderator
from ...results import Result
from .errors import ApiError

# A few seconds of work each. A turn's limit keeps a short post from waiting for many long ones.
_MAX_WAITING_CHARACTERS = 2_000_000
_TURN_CHARACTERS = 20_000

logger = logging.getLogger(__name__)


class _Job(NamedTuple):
    texts: list[str]
    size: int
    results: asyncio.Future[list[Result]]


class Batcher:
    def __init__(self, moderator: Moderator) -> None:
        self.moderator = moderator
        self._waiting: deque[_Job] = deque()
        self._thread = ThreadPoolExecutor(1)
        self._task: asyncio.Task[None] | None = None

    async def analyze(self, texts: list[str]) -> list[Result]:
        job = _Job(texts, sum(map(len, texts)), asyncio.get_running_loop().create_future())
        if job.size + sum(other.size for other in self._waiting) > _MAX_WAITING_CHARACTERS:
            raise ApiError("Too much text is waiting. Try again shortly.", code=429)
        self._waiting.append(job)
        if self._task is None or self._task.done():
            self._task = asyncio.create_task(self._work())
        return await job.results

    async def _work(self) -> None:
        while self._waiting:
            jobs = [self._waiting.popleft()]
            size = jobs[0].size
            while self._waiting and (size := size + self._waiting[0].size) <= _TURN_CHARACTERS:
                jobs.append(self._waiting.popleft())
            await self._run(jobs)

    async def _run(self, jobs: list[_Job]) -> None:
        texts = [text for job in jobs for text in job.texts]
        posts: Iterator[Any] = self.moderator.pipe(texts)
        work = asyncio.get_running_loop().run_in_executor(self._thread, list, posts)
        await asyncio.wait([work])
        if error := work.exception():
            if len(jobs) > 1:
                # One request's post must not fail the others.
                for job in jobs:
                    await self._run([job])
            elif not jobs[0].results.done():
                # The message could quote the post.
                logger.error("The pipeline raised %s", type(error).__name__)
                jobs[0].results.set_exception(ApiError("The pipeline failed.", code=500))
            return
        results = iter(work.result())
        for job in jobs:
            own = list(islice(results, len(job.texts)))
            if not job.results.done():
                job.results.set_result(own)
