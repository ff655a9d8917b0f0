"""`/v1/analyze`, which gives the moderator's own results."""

import json
from contextlib import suppress
from functools import lru_cache

from fastapi import FastAPI, Request, Response
from pydantic import BaseModel, ConfigDict, Field, SkipValidation
from typing_extensions import TypedDict

from ...moderator import Moderator
from ...results import Foreign, Result, Unjudged, to_result
from .bodies import MAX_TEXTS, describe_body, parse_body
from .errors import ERROR_REPLIES, ApiError, json_response
from .scheduler import Outcome, Scheduler, submit

_MAX_LABELS = 100
HEADERS = _LANGUAGES, _THRESHOLDS, _FOREIGN = ("Read-Languages", "Thresholds", "Foreign-Language")


class AnalyzeRequest(BaseModel):
    """Either `text`, for one result, or `texts`, for a list of them in the same order."""

    model_config = ConfigDict(extra="forbid", strict=True)

    text: str | None = None
    texts: list[SkipValidation[str]] | None = Field(
        None,
        max_length=MAX_TEXTS,
        description="One that cannot be judged gets an error of its own.",
    )
    thresholds: dict[str, float] | None = Field(
        None, max_length=_MAX_LABELS, description="Each replaces the server's for that label."
    )
    ignore: list[str] | None = Field(
        None, max_length=_MAX_LABELS, description="Types to ignore, beside the server's."
    )
    language: str | None = Field(None, description="Picks the pipeline, as in en or es-MX.")

    def amend(self, moderator: Moderator) -> Moderator:
        if not self.thresholds and not self.ignore:
            return moderator
        try:
            return moderator.with_policy(thresholds=self.thresholds, ignore=self.ignore or ())
        except ValueError as error:
            raise ApiError(str(error)) from None


class Results(TypedDict):
    results: list[Result | Unjudged]


def _read_request(content: bytes) -> AnalyzeRequest:
    try:
        return parse_body(content, AnalyzeRequest)
    except ApiError:
        # Pydantic's parser refuses a whole batch for one post that is not Unicode.
        with suppress(ValueError, RecursionError):
            fields = json.loads(content.decode(errors="surrogateescape"))
            if (request := AnalyzeRequest.model_validate(fields)).texts:
                return request
        raise


@lru_cache(maxsize=64)
def _write_thresholds(*thresholds: tuple[str, float]) -> str:
    return json.dumps(dict(thresholds))


def _describe(outcome: Outcome, moderator: Moderator) -> dict[str, str]:
    """What the page at / shows beside a result, as headers."""
    if isinstance(outcome, Foreign):
        return {_FOREIGN: outcome.language}
    thresholds = _write_thresholds(*moderator.thresholds.items())
    return {_LANGUAGES: ", ".join(outcome.languages), _THRESHOLDS: thresholds}


def add_routes(app: FastAPI, moderator: Moderator, scheduler: Scheduler) -> None:
    @app.post(
        "/v1/analyze",
        response_model=Result | Unjudged | Results,
        responses=ERROR_REPLIES,
        openapi_extra=describe_body(AnalyzeRequest),
    )
    async def analyze(request: Request) -> Response:
        """Find the toxic spans of one text or several. Offsets count Unicode code points."""
        body = _read_request(await request.body())
        if (body.text is None) == (body.texts is None):
            raise ApiError("Send either text or texts.")
        if body.language and not moderator.reads(body.language):
            raise ApiError(
                f"language: this server reads {', '.join(moderator.languages)}, "
                f"and not {body.language:.100}."
            )
        amended = body.amend(moderator)
        if body.text is not None:
            (outcome,) = await scheduler.judge([submit(amended, body.text, "text", body.language)])
            return json_response(to_result(outcome), headers=_describe(outcome, amended))
        checked = [(text, amended.find_problem(text)) for text in body.texts or []]
        posts = [submit(amended, text, "texts", body.language) for text, bad in checked if not bad]
        outcomes = iter(await scheduler.judge(posts))
        return json_response({"results": [to_result(bad or next(outcomes)) for _, bad in checked]})
