"""`/v1/analyze`, which gives the moderator's own results."""

from fastapi import FastAPI, Request, Response
from pydantic import BaseModel, ConfigDict, Field
from typing_extensions import TypedDict

from ...moderator import Moderator
from ...results import Result
from .bodies import MAX_TEXTS, describe_body, parse_body
from .errors import ERROR_REPLIES, ApiError, json_response
from .intake import Intake
from .scheduler import Scheduler

_MAX_LABELS = 100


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
    results: list[Result]


def add_routes(app: FastAPI, intake: Intake, scheduler: Scheduler) -> None:
    @app.post(
        "/v1/analyze",
        response_model=Result | Results,
        responses=ERROR_REPLIES,
        openapi_extra=describe_body(AnalyzeRequest),
    )
    async def analyze(request: Request) -> Response:
        """Find the toxic spans of one text or several. Offsets count Unicode code points."""
        body = parse_body(await request.body(), AnalyzeRequest)
        if (body.text is None) == (body.texts is None):
            raise ApiError("Send either text or texts.")
        languages = [body.language] if body.language else []
        if intake.find_unread(languages):
            raise ApiError(
                f"language: this server reads {', '.join(intake.languages)}, "
                f"and not {body.language:.100}."
            )
        texts = {f"texts.{i}": text for i, text in enumerate(body.texts or [])}
        if body.text is not None:
            texts = {"text": body.text}
        posts = [intake.admit(text, place, languages) for place, text in texts.items()]
        results = await scheduler.judge(posts, body.amend)
        return json_response({"results": results} if body.text is None else results[0])
