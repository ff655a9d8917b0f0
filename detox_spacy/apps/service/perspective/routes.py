"""Perspective's two methods, called alone or in a batch, and its discovery document."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple, TypeVar

from fastapi import FastAPI, Request, Response

from ....moderator import Moderator
from ....results import Foreign
from ..bodies import describe_body
from ..errors import ERROR_REPLIES, ApiError, json_response
from ..keys import Lock, find_keys, keys_of
from ..scheduler import Outcome, Scheduler, Submission, submit
from .comments import choose_attributes, score_attributes
from .discovery import ANALYZE_PATH, BATCH_PATH, SUGGEST_PATH, VERSION, discovery_document
from .fields import Paths, parse_fields, select
from .messages import AnalyzeCommentRequest, SuggestCommentScoreRequest, read_request
from .multipart import Call, join_answers, read_calls
from .scale import Scale, rescale

_ANALYZE_FIELDS = ("attributeScores", "languages", "clientToken", "detectedLanguages")
_SUGGEST_FIELDS = ("clientToken", "detectedLanguages", "requestedLanguages")

Item = TypeVar("Item")


class _Plan(NamedTuple):
    """The post that a call needs judged, if any, and how to answer it."""

    post: Submission | None
    answer: Callable[[Outcome | None], Response]


async def _yielding(items: Iterable[Item]) -> AsyncIterator[Item]:
    """Lets other requests in between a batch's calls."""
    for item in items:
        yield item
        await asyncio.sleep(0)


def _respond(fields: dict[str, Any], wanted: Paths) -> Response:
    # Protobuf's JSON leaves out an empty field, but clients index attributeScores unchecked.
    kept = {name: value for name, value in fields.items() if value or name == "attributeScores"}
    return json_response(select(kept, wanted))


@dataclass(frozen=True)
class _Methods:
    moderator: Moderator
    scheduler: Scheduler
    scales: Mapping[str, Scale]
    drop_unsupported: bool

    def plan_analysis(self, content: bytes, query: Mapping[str, str]) -> _Plan:
        request = read_request(content, AnalyzeCommentRequest)
        wanted = parse_fields(query.get("fields", ""), _ANALYZE_FIELDS)
        moderator = self.moderator
        named = list(filter(moderator.reads, request.languages))
        post = submit(moderator, request.comment.text, "comment.text", next(iter(named), None))
        choose = partial(choose_attributes, request, drop_unsupported=self.drop_unsupported)
        thresholds = choose(moderator.labels, [] if named else request.languages)

        def answer(outcome: Outcome | None) -> Response:
            scores, languages = {}, named or request.languages
            try:
                if isinstance(outcome, Foreign):
                    choose(moderator.labels, languages := [outcome.language])
                elif outcome:
                    # The pipeline that read the comment may lack a score that another has.
                    chosen = choose(outcome.cats, [])
                    scores = score_attributes(request, chosen, rescale(outcome, self.scales))
                    languages = named or list(outcome.languages)
            except ApiError as error:
                return error.response()
            values = (scores, languages, request.client_token, languages)
            return _respond(dict(zip(_ANALYZE_FIELDS, values, strict=True)), wanted)

        return _Plan(post if thresholds else None, answer)

    def plan_suggestion(self, content: bytes, query: Mapping[str, str]) -> _Plan:
        request = read_request(content, SuggestCommentScoreRequest)
        wanted = parse_fields(query.get("fields", ""), _SUGGEST_FIELDS)
        fields = {"clientToken": request.client_token, "requestedLanguages": request.languages}
        return _Plan(None, lambda _: _respond(fields, wanted))

    def plan_call(self, call: Call) -> _Plan:
        """A call's error is its own, and not its batch's."""
        methods = {ANALYZE_PATH: self.plan_analysis, SUGGEST_PATH: self.plan_suggestion}
        try:
            if call.method != "POST" or call.path not in methods:
                raise ApiError(f"A batch may only POST to {' or '.join(methods)}.", code=404)
            return methods[call.path](call.body, call.query)
        except ApiError as error:
            refusal = error.response()
            return _Plan(None, lambda _: refusal)

    async def run(self, *plans: _Plan) -> list[Response]:
        results = iter(await self.scheduler.judge([plan.post for plan in plans if plan.post]))
        return [
            plan.answer(next(results) if plan.post else None) async for plan in _yielding(plans)
        ]


def add_routes(
    app: FastAPI,
    moderator: Moderator,
    scheduler: Scheduler,
    *,
    lock: Lock,
    drop_unsupported: bool,
    public_url: str | None,
) -> None:
    scales = {code: Scale.from_meta(meta) for code, meta in moderator.metas.items()}
    methods = _Methods(moderator, scheduler, scales, drop_unsupported)

    @app.post(
        ANALYZE_PATH, responses=ERROR_REPLIES, openapi_extra=describe_body(AnalyzeCommentRequest)
    )
    async def analyze_comment(request: Request) -> Response:
        """The Perspective API's method. Its `spanScores` count UTF-16 code units."""
        plan = methods.plan_analysis(await request.body(), request.query_params)
        return (await methods.run(plan))[0]

    @app.post(
        SUGGEST_PATH,
        responses=ERROR_REPLIES,
        openapi_extra=describe_body(SuggestCommentScoreRequest),
    )
    async def suggest_score(request: Request) -> Response:
        """Acknowledges a suggested score, and stores nothing."""
        return methods.plan_suggestion(await request.body(), request.query_params).answer(None)

    @app.post(BATCH_PATH, responses=ERROR_REPLIES)
    async def batch(request: Request) -> Response:
        """Calls to the Perspective API's methods, as multipart/mixed."""
        calls = read_calls(request.headers.get("content-type", ""), await request.body())
        # Google's client puts the key in each call, and not on the batch.
        if not lock.opens_to(outer := keys_of(request)):
            for call in calls:
                lock.check([*outer, *find_keys(call.query, call.headers)])
        plans = [methods.plan_call(call) async for call in _yielding(calls)]
        return join_answers(zip(calls, await methods.run(*plans), strict=True))

    @app.get("/$discovery/rest", include_in_schema=False)
    async def discover(request: Request, version: str = VERSION) -> Response:
        if version != VERSION:
            raise ApiError(f"The only version is {VERSION}.", code=404)
        root = public_url or str(request.base_url)
        return json_response(discovery_document(f"{root.rstrip('/')}/"))
