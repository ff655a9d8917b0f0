"""`/v1/analyze`, which gives the moderator's own results."""

from fastapi import FastAPI, Request, Response
from pydantic import BaseModel, ConfigDict, Field
from typing_extensions import TypedDict

from ...moderator import Moderator
from ...results import Result, Unjudged, Verdict, to_result
from .bodies import MAX_TEXTS, describe_body, parse_body
from .errors import ERROR_REPLIES, ApiError, json_response
from .scheduler import Scheduler, submit

_MAX_LABELS = 100
LANGUAGES_HEADER = "Read-Languages"


class AnalyzeRequest(BaseModel):
    """Either `text`, for one result, or `texts`, for a list of them in the same order."""

    model_config = ConfigDict(extra="forbid", strict=True)

    text: str | None = None
    texts: list[str] | None = Field(None, max_length=MAX_TEXTS)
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


def add_routes(app: FastAPI, moderator: Moderator, scheduler: Scheduler) -> None:
    @app.post(
        "/v1/analyze",
        response_model=Result | Unjudged | Results,
        responses=ERROR_REPLIES,
        openapi_extra=describe_body(AnalyzeRequest),
    )
    async def analyze(request: Request) -> Response:
        """Find the toxic spans of one text or several. Offsets count Unicode code points."""
        body = parse_body(await request.body(), AnalyzeRequest)
        if (body.text is None) == (body.texts is None):
            raise ApiError("Send either text or texts.")
        if body.language and not moderator.reads(body.language):
            raise ApiError(
                f"language: this server reads {', '.join(moderator.languages)}, "
                f"and not {body.language:.100}."
            )
        texts = {f"texts.{i}": text for i, text in enumerate(body.texts or [])}
        if body.text is not None:
            texts = {"text": body.text}
        amended = body.amend(moderator)
        posts = [submit(amended, text, place, body.language) for place, text in texts.items()]
        outcomes = await scheduler.judge(posts)
        if body.text is None:
            return json_response({"results": list(map(to_result, outcomes))})
        response = json_response(to_result(outcome := outcomes[0]))
        if isinstance(outcome, Verdict):
            response.headers[LANGUAGES_HEADER] = ", ".join(outcome.languages)
        return response
