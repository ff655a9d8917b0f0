"""OpenAI's moderation protocol."""

import secrets
from typing import Any

from fastapi import FastAPI, Request, Response
from pydantic import BaseModel, Field, model_validator

from ...labels import IDENTITY_ATTACK, SEXUAL, THREAT, TOXIC
from ...moderator import Moderator
from ...policy.verdict import overall_score
from ...results import Foreign, Result
from .bodies import MAX_TEXTS, describe_body, parse_body
from .errors import ERROR_REPLIES, ApiError, json_response
from .scheduler import Scheduler, submit

# A category needs every one of its labels. This model does not judge those that have none.
_LABELS = {
    "harassment": (TOXIC,),
    "harassment/threatening": (TOXIC, THREAT),
    "hate": (IDENTITY_ATTACK,),
    "hate/threatening": (IDENTITY_ATTACK, THREAT),
    "illicit": (),
    "illicit/violent": (),
    "self-harm": (),
    "self-harm/instructions": (),
    "self-harm/intent": (),
    "sexual": (SEXUAL,),
    "sexual/minors": (),
    "violence": (THREAT,),
    "violence/graphic": (),
}


class Part(BaseModel):
    type: str
    text: str | None = None


class ModerationRequest(BaseModel):
    """A string or a list of text parts gets one result, and a list of strings one for each."""

    input: list[str | Part] = Field(
        min_length=1, max_length=MAX_TEXTS, description="A string counts as a list of one."
    )
    model: str | None = Field(None, description="Accepted and unused.")

    @model_validator(mode="before")
    @classmethod
    def _wrap_string(cls, fields: Any) -> Any:
        is_string = isinstance(fields, dict) and isinstance(fields.get("input"), str)
        return {**fields, "input": [fields["input"]]} if is_string else fields


def _read_texts(items: list[str | Part]) -> list[str]:
    texts = []
    for i, item in enumerate(items):
        if isinstance(item, Part) and item.type != "text":
            raise ApiError(f"input.{i}: this server reads only text, and not {item.type:.100}.")
        if (text := item.text if isinstance(item, Part) else item) is None:
            raise ApiError(f"input.{i}: a text part needs text.")
        texts.append(text)
    return ["\n".join(texts)] if any(isinstance(item, Part) for item in items) else texts


def _describe(result: Result) -> dict[str, Any]:
    scores = {TOXIC: overall_score(result["scores"], result["spans"]), **result["scores"]}
    reached = set(result["reasons"]) - {TOXIC}
    # Whatever else makes a post toxic has no category of its own.
    if set(result["reasons"]) - {SEXUAL}:
        reached.add(TOXIC)
    judged = {name: own for name, own in _LABELS.items() if own and scores.keys() >= set(own)}
    return {
        "flagged": result["toxic"],
        "categories": {name: name in judged and reached >= set(judged[name]) for name in _LABELS},
        "category_scores": {
            name: min((scores[label] for label in judged.get(name, ())), default=0.0)
            for name in _LABELS
        },
        "category_applied_input_types": {name: ["text"] * (name in judged) for name in _LABELS},
    }


def _flag_sexual_posts(moderator: Moderator) -> Moderator:
    """This protocol's clients expect that, though a policy does it only when asked."""
    if SEXUAL not in moderator.labels or SEXUAL in moderator.thresholds:
        return moderator
    return moderator.with_policy(thresholds={SEXUAL: moderator.threshold})


def add_routes(app: FastAPI, moderator: Moderator, scheduler: Scheduler) -> None:
    moderator = _flag_sexual_posts(moderator)

    @app.post(
        "/v1/moderations", responses=ERROR_REPLIES, openapi_extra=describe_body(ModerationRequest)
    )
    async def moderate(request: Request) -> Response:
        """OpenAI's method. A category that is not judged has no applied input types."""
        texts = _read_texts(parse_body(await request.body(), ModerationRequest).input)
        posts = [submit(moderator, text, f"input.{i}") for i, text in enumerate(texts)]
        results = []
        for i, outcome in enumerate(await scheduler.judge(posts)):
            # The protocol has no way to say that one post was not judged.
            if isinstance(outcome, Foreign):
                raise ApiError(f"input.{i}: {outcome}", kind="LANGUAGE_NOT_SUPPORTED_BY_ATTRIBUTE")
            results.append(_describe(outcome.to_result()))
        return json_response(
            {
                "id": f"modr-{secrets.token_hex(16)}",
                "model": "detox-spans",
                "results": results,
            }
        )
