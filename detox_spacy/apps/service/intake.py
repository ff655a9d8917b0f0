"""Gives each text of a request to the pipeline for its language."""

from collections.abc import Sequence

from ..languages import Pipelines
from .errors import ApiError
from .metrics import Metrics
from .scheduler import Submission


class Intake:
    def __init__(self, pipelines: Pipelines, metrics: Metrics) -> None:
        self._pipelines = pipelines
        self._metrics = metrics
        self.languages = pipelines.languages

    def find_unread(self, codes: Sequence[str]) -> list[str]:
        return [code for code in codes if self._pipelines.choose("", [code]) is None]

    def detect(self, text: str) -> str:
        return self._pipelines.detect(text) or self._pipelines.first.language

    def admit(self, text: str, place: str, languages: Sequence[str] = ()) -> Submission:
        """`place` names the text in an error."""
        moderator = self._pipelines.choose(text, languages)
        # Clients take a refusal for a pass, and detection can be wrong: the post is still judged.
        if moderator is None:
            self._metrics.foreign_posts.inc()
            moderator = self._pipelines.first
        if problem := moderator.find_problem(text):
            raise ApiError(f"{place}: {problem}", kind="COMMENT_TOO_LONG")
        return Submission(moderator, text)
