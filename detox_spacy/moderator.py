"""Pipelines and a policy: text in, result out."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from copy import copy, deepcopy
from pathlib import Path
from typing import Any, TypeVar

import spacy
from spacy.language import Language

from .arrays import as_ranges, cover_ranges, find_stretches
from .encoders.onnx import set_effort, set_threads
from .gathering import Gatherer
from .labels import EFFORTS, OFFENSIVE, POST_ONLY, TOXIC, UNTYPED
from .loaded import LoadedPipeline
from .policy.files import read_policy
from .policy.names import read_choice, read_names
from .policy.verdict import FLAG, FOREIGN, PASS, Policy, find_worst
from .results import Foreign, Result, ToxicSpan, Unjudged, Verdict, to_result
from .text.languages import ANY_LANGUAGE, Languages
from .text.markup import Rendering, read_markup

_BATCH_POSTS = 256
_BATCH_CHARACTERS = 200_000
# A longer post gains little from a batch, and would hold up the others in it.
_GATHERED_CHARACTERS = 1_000

Item = TypeVar("Item")
# A pipeline's name, its folder, or the pipeline itself.
Source = str | Path | Language
# A text, and its language if that is named.
_Post = tuple[str, str | None]
# All that `with_policy` can change: the thresholds, and the ignored types.
Amendment = tuple[frozenset[tuple[str, float]], frozenset[str]]


def in_batches(items: Iterable[Item], text_of: Callable[[Item], Any]) -> Iterator[list[Item]]:
    """Batches that are small enough to hold at once, however long the posts."""
    batch: list[Item] = []
    characters = 0
    for item in items:
        batch.append(item)
        characters += len(text) if isinstance(text := text_of(item), str) else 0
        if len(batch) == _BATCH_POSTS or characters >= _BATCH_CHARACTERS:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch


def find_problem(text: Any, max_length: int) -> str | None:
    """Why this cannot be judged, if it cannot."""
    if not isinstance(text, str):
        kind = type(text).__name__
        if kind in ("NoneType", "NAType") or (isinstance(text, float) and math.isnan(text)):
            return "the post is missing."
        return f"the post must be text, not {kind}."
    if len(text) > max_length:
        return f"the post has {len(text):,} characters; the limit is {max_length:,}."
    try:
        text.encode()
    except UnicodeEncodeError:
        return "the post is not Unicode text: it has a lone surrogate or an undecoded byte."
    return None


def load_pipeline(name: str | Path) -> Language:
    try:
        return spacy.load(name)
    except (OSError, ImportError):
        raise
    # A damaged file fails in whichever of many libraries reads it.
    except Exception as error:
        raise ValueError(f"The pipeline {name} cannot be loaded: {error}") from error


def _load(source: Source, effort: str | None, threads: int) -> LoadedPipeline:
    nlp = deepcopy(source) if isinstance(source, Language) else load_pipeline(source)
    if threads:
        set_threads(nlp, threads)
    if effort is not None:
        set_effort(nlp, read_choice("effort", effort, EFFORTS))
    return LoadedPipeline(nlp, str(source))


class Moderator:
    """Judges posts by a policy, and returns plain data. It is safe across threads, and pickles.

    `pipeline` is a name, a folder or a loaded pipeline, or a list with one for each language. A
    loaded one is copied, so that `effort` and `threads` do not change it. `threads` is for ONNX
    Runtime; 0 leaves the pipeline's own setting, as no `effort` does.
    """

    def __init__(
        self,
        pipeline: Source | Sequence[Source] = "detox_spans",
        *,
        thresholds: Mapping[str, float] | None = None,
        ignore: Iterable[str] = (),
        allow: Iterable[str] = (),
        block: Iterable[str] = (),
        markup: str | None = None,
        skip: Iterable[str] = (),
        foreign: str | None = None,
        effort: str | None = None,
        threads: int = 0,
    ) -> None:
        sources = [pipeline] if isinstance(pipeline, Source) else pipeline
        if not (loaded := [_load(source, effort, threads) for source in sources]):
            raise ValueError("Give at least one pipeline.")
        # Of two for one language the later counts, as with any repeated option.
        self._pipelines = {one.nlp.lang or ANY_LANGUAGE: one for one in loaded}
        pipelines = self._pipelines.items()
        self._languages = Languages({code: one.read_vocabulary() for code, one in pipelines})
        self.languages = list(self._pipelines)
        self.language = self.languages[0]
        self.labels = list(dict.fromkeys(label for _, one in pipelines for label in one.labels))
        self.metas = {code: one.nlp.meta for code, one in pipelines}
        self.max_length = min(one.nlp.max_length for _, one in pipelines)
        # Each pipeline has word lists of its own, which match by its language's spelling.
        self._policies = {
            code: one.mapper.policy if one.mapper else Policy() for code, one in pipelines
        }
        lists = {"ignore": ignore, "allow": allow, "block": block, "skip": skip}
        self._amend(lists, thresholds=thresholds, markup=markup, foreign=foreign)

    def _amend(self, lists: Mapping[str, Iterable[str]], **settings: Any) -> None:
        settings |= {name: read_names(name, names) for name, names in lists.items()}
        types = list(dict.fromkeys(kind for one in self._pipelines.values() for kind in one.types))
        labels = [*types, *(label for label in POST_ONLY if label in self.labels)]
        self._policies = {code: p.amended(labels, **settings) for code, p in self._policies.items()}
        self._policy = policy = self._policies[self.language]
        self.amendment: Amendment = frozenset(policy.thresholds.items()), policy.ignore
        self._gatherer: Gatherer[_Post] = Gatherer()
        for one in self._pipelines.values():
            if not one.mapper and (settings.get("allow") or settings.get("block") or policy.ignore):
                raise ValueError(
                    f"{one.source} has no detox_span_mapper to apply word lists or ignore."
                )
        self.types = [kind for kind in types if kind not in policy.ignore]
        main = OFFENSIVE if OFFENSIVE in self.labels and TOXIC not in self.labels else TOXIC
        self.threshold = self._threshold(main) or 0.0
        # The threshold for each of a result's scores that can be a reason.
        self.thresholds = {k: t for k in self.labels if (t := self._threshold(k)) is not None}

    def _threshold(self, label: str) -> float | None:
        return self._policy.threshold(label, self.labels, self._pipelines[self.language].defaults)

    @classmethod
    def from_file(cls, path: str | Path, **overrides: Any) -> "Moderator":
        """Read the arguments from a TOML file. `overrides` replace the file's."""
        return cls(**{**read_policy(Path(path)), **overrides})

    def with_policy(
        self, *, thresholds: Mapping[str, float] | None = None, ignore: Iterable[str] = ()
    ) -> "Moderator":
        """A moderator that shares this one's pipelines, and so costs next to nothing to make.

        Each of `thresholds` replaces that label's, and `ignore` adds to the ignored types.
        """
        amended = copy(self)
        amended._amend({"ignore": ignore}, thresholds=thresholds)
        return amended

    def amended(self, amendment: Amendment) -> "Moderator":
        """With the `amendment` of a moderator that `with_policy` made from a copy of this one."""
        if amendment == self.amendment:
            return self
        return self.with_policy(thresholds=dict(amendment[0]), ignore=amendment[1])

    def __call__(self, text: str, *, language: str | None = None) -> Result | Unjudged:
        """A missing or over-long post raises ValueError. A named `language` is not detected."""
        if problem := self.find_problem(text):
            raise ValueError(problem[0].upper() + problem[1:])
        post = str(text), language
        if len(text) > _GATHERED_CHARACTERS:
            return to_result(self._judge([post])[0])
        return to_result(self._gatherer.call(self._judge, post))

    def pipe(
        self, texts: Iterable[Any], *, language: str | None = None
    ) -> Iterator[Result | Unjudged]:
        """A result for each post, in order. One that cannot be read has an `error`."""
        if isinstance(texts, str | bytes):
            raise TypeError("pipe takes many posts. For one, call the moderator itself.")
        if isinstance(texts, Mapping) or hasattr(type(texts), "columns"):
            raise TypeError(
                f"pipe takes posts, not a whole {type(texts).__name__}. Pass the column that "
                'holds them, as in posts["text"], or a dict\'s values().'
            )
        return map(to_result, self.judge(texts, language=language))

    def reads(self, language: str) -> bool:
        """Whether a pipeline reads the language with this code, such as es or es-MX."""
        return self._languages.reads(language)

    def find_problem(self, text: Any) -> str | None:
        return find_problem(text, self.max_length)

    def judge(
        self, texts: Iterable[Any], *, language: str | None = None
    ) -> Iterator[Verdict | str]:
        """For each post, its verdict or why it has none."""
        for batch in in_batches(texts, lambda text: text):
            problems = list(map(self.find_problem, batch))
            checked = zip(batch, problems, strict=True)
            verdicts = iter(
                self._judge([(str(text), language) for text, bad in checked if not bad])
            )
            yield from (problem or next(verdicts) for problem in problems)

    def _judge(self, named: list[_Post]) -> list[Verdict | str]:
        posts = [post for post, _ in named]
        markup, skip, foreign = self._policy.markup, self._policy.skip, self._policy.foreign
        renderings = [read_markup(post, markup, skip) if markup or skip else None for post in posts]
        texts = [r.view.text if r else post for post, r in zip(posts, renderings, strict=True)]
        routes = [
            self._languages.route(text, language, detect=foreign != PASS)
            for text, (_, language) in zip(texts, named, strict=True)
        ]
        streams = {
            code: pipeline.judge(
                [
                    text
                    for text, route in zip(texts, routes, strict=True)
                    if code in route.languages
                ],
                self._policies[code],
            )
            for code, pipeline in self._pipelines.items()
        }
        outcomes: list[Verdict | str] = []
        for post, rendering, text, route in zip(posts, renderings, texts, routes, strict=True):
            verdict = find_worst(text, [next(streams[code]) for code in route.languages])
            verdict = verdict._replace(languages=route.languages)
            if route.foreign and foreign == FLAG:
                verdict = _flag_as_foreign(verdict)
            if route.foreign and foreign != PASS and not verdict.reasons:
                outcomes.append(Foreign.of(route.foreign, self.languages))
            else:
                outcomes.append(_to_original(verdict, rendering, post) if rendering else verdict)
        return outcomes


def _flag_as_foreign(verdict: Verdict) -> Verdict:
    """Nothing shows which part is harmless, so all of it is the span."""
    text = verdict.text
    whole = ToxicSpan(start=0, end=len(text), text=text, label=UNTYPED, score=1.0, severity=None)
    return verdict._replace(
        cats={**verdict.cats, TOXIC: 1.0},
        reasons=[*verdict.reasons, FOREIGN],
        spans=[whole] if text else [],
        marks=as_ranges([(0, len(text))]),
    )


def _to_original(verdict: Verdict, rendering: Rendering, text: str) -> Verdict:
    """From the text that a reader sees to the post with its markup."""
    if not verdict.spans:
        return verdict._replace(text=text)
    ranges = rendering.view.to_original(as_ranges([(s["start"], s["end"]) for s in verdict.spans]))
    spans: list[ToxicSpan] = [
        {**span, "start": start, "end": end, "text": text[start:end]}
        for span, (start, end) in zip(verdict.spans, ranges.tolist(), strict=True)
        if start < end
    ]
    marked = rendering.to_original(cover_ranges(verdict.marks, len(verdict.text)))
    return verdict._replace(text=text, spans=spans, marks=find_stretches(marked))
