"""A pipeline and a policy: text in, result out."""

import math
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from copy import copy, deepcopy
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import spacy
from spacy.language import Language
from spacy.tokens import Doc

from .arrays import as_ranges
from .encoders.onnx import set_effort, set_threads
from .labels import OFFENSIVE, POST_ONLY, TOXIC, TYPES, label_to_type
from .policy.files import read_policy
from .policy.verdict import Policy
from .results import Found, Judgement, Result
from .scores import ScoredRanges
from .spans.mapper import find_mapper
from .spans.masking import hide
from .spans.offsets import SPANS_KEY, char_mask
from .text.markup import Reading, read_markup
from .textcat.stacker import Stacker

_BATCH_POSTS = 256
_BATCH_CHARACTERS = 200_000
# Forgetting after every batch would mean learning the common words again and again.
_MAX_NEW_STRINGS = 30_000

Item = TypeVar("Item")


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


class _SharedPipeline:
    """Lends a pipeline to one moderator at a time, and forgets the words that it has seen."""

    def __init__(self, nlp: Language) -> None:
        self.nlp, self.mapper = nlp, find_mapper(nlp)
        self._lock, self._zone, self._max_strings = threading.Lock(), ExitStack(), 0

    def __reduce__(self) -> tuple[type, tuple[Language]]:
        return type(self), (self.nlp,)

    @contextmanager
    def following(self, policy: Policy) -> Iterator[Language]:
        # A memory zone frees what every thread has made in it.
        with self._lock:
            if len(self.nlp.vocab.strings) > self._max_strings:
                self._zone.close()
                self._zone.enter_context(self.nlp.memory_zone())
                self._max_strings = len(self.nlp.vocab.strings) + _MAX_NEW_STRINGS
            if self.mapper:
                self.mapper.policy = policy
            yield self.nlp


class Moderator:
    """Judges posts by a policy, and returns plain data. It is safe across threads, and pickles.

    `pipeline` is a name, a folder or a loaded pipeline. A loaded one is copied, so that the policy
    does not change it and its Docs outlive the words that the moderator forgets. `threads` is for
    ONNX Runtime; 0 leaves the pipeline's own setting, as no `effort` does.
    """

    def __init__(
        self,
        pipeline: str | Path | Language = "detox_spans",
        *,
        thresholds: Mapping[str, float] | None = None,
        ignore: Iterable[str] = (),
        allow: Iterable[str] = (),
        block: Iterable[str] = (),
        markup: str | None = None,
        skip: Iterable[str] = (),
        effort: str | None = None,
        threads: int = 0,
    ) -> None:
        self._nlp = (
            deepcopy(pipeline) if isinstance(pipeline, Language) else load_pipeline(pipeline)
        )
        if threads:
            set_threads(self._nlp, threads)
        self._shared = _SharedPipeline(self._nlp)
        mapper, probe = self._shared.mapper, self._nlp("Hello")
        self._spans_key = mapper.spans_key if mapper else SPANS_KEY
        if not probe.cats.keys() & {TOXIC, OFFENSIVE} and self._spans_key not in probe.spans:
            raise ValueError(f"{pipeline} gives neither toxic spans nor a toxic score.")
        self.labels = list(probe.cats)
        pieces = ScoredRanges.from_doc(probe, mapper.scores_from).scores if mapper else {}
        types = [*(k for k in TYPES if k in probe.cats), *filter(None, map(label_to_type, pieces))]
        own = mapper.policy if mapper else Policy()
        for _, pipe in self._nlp.pipeline:
            if isinstance(pipe, Stacker) and pipe.label == OFFENSIVE:
                own = replace(own, offensive_threshold=pipe.threshold)
        self._all_types, self._policy = list(dict.fromkeys(types)), own
        self._amend(
            thresholds=thresholds,
            ignore=ignore,
            allow=allow,
            block=block,
            markup=markup,
            skip=skip,
            effort=effort,
        )
        policy = self._policy
        if policy.effort:
            set_effort(self._nlp, policy.effort)
        if not mapper and (policy.allow.entries or policy.block.entries or policy.ignore):
            raise ValueError(f"{pipeline} has no detox_span_mapper to apply word lists or ignore.")

    def _amend(self, **settings: Any) -> None:
        labels = [*self._all_types, *(label for label in POST_ONLY if label in self.labels)]
        self._policy = self._policy.amended(labels, **settings)
        self.types = [kind for kind in self._all_types if kind not in self._policy.ignore]
        self.threshold = self._policy.main_threshold(dict.fromkeys(self.labels, 0.0))

    @classmethod
    def from_file(cls, path: str | Path, **overrides: Any) -> "Moderator":
        """Read the arguments from a TOML file. `overrides` replace the file's."""
        return cls(**{**read_policy(Path(path)), **overrides})

    def with_policy(
        self, *, thresholds: Mapping[str, float] | None = None, ignore: Iterable[str] = ()
    ) -> "Moderator":
        """A moderator that shares this one's pipeline, and so costs next to nothing to make.

        Each of `thresholds` replaces that label's, and `ignore` adds to the ignored types.
        """
        amended = copy(self)
        amended._amend(thresholds=thresholds, ignore=ignore)
        return amended

    @property
    def language(self) -> str:
        """The pipeline's language code, such as "en"."""
        return self._nlp.lang or "xx"

    @property
    def thresholds(self) -> dict[str, float]:
        """The threshold for each of a result's scores that can be a reason."""
        return self._policy.thresholds_for(dict.fromkeys(self.labels, 0.0))

    @property
    def max_length(self) -> int:
        return self._nlp.max_length

    def __call__(self, text: str) -> Result:
        """A missing or over-long post raises ValueError."""
        if problem := self.find_problem(text):
            raise ValueError(problem[0].upper() + problem[1:])
        return self._judge([text])[0].to_result()

    def pipe(self, texts: Iterable[Any]) -> Iterator[dict[str, Any]]:
        """A result for each post, in order. One that cannot be read has an `error`."""
        if isinstance(texts, str):
            raise TypeError("pipe takes many posts. For one, call the moderator itself.")
        return (
            {
                "toxic": None,
                "reasons": [],
                "scores": {},
                "spans": [],
                "masked": None,
                "error": found,
            }
            if isinstance(found, str)
            else dict(found.to_result())
            for found in self.judge(texts)
        )

    def find_problem(self, text: Any) -> str | None:
        return find_problem(text, self.max_length)

    def judge(self, texts: Iterable[Any]) -> Iterator[Judgement | str]:
        """For each post, its unrounded result or its problem."""
        for batch in in_batches(texts, lambda text: text):
            problems = list(map(self.find_problem, batch))
            posts = [text for text, problem in zip(batch, problems, strict=True) if not problem]
            judgements = iter(self._judge(posts))
            yield from (problem or next(judgements) for problem in problems)

    def _judge(self, texts: list[str]) -> list[Judgement]:
        markup, skip = self._policy.markup, self._policy.skip
        readings = [read_markup(text, markup, skip) if markup or skip else None for text in texts]
        read = (r.view.text if r else str(text) for text, r in zip(texts, readings, strict=True))
        with self._shared.following(self._policy) as nlp:
            docs = nlp.pipe(read, batch_size=_BATCH_POSTS)
            return list(map(self._describe, map(str, texts), readings, docs))

    def _describe(self, text: str, reading: Reading | None, doc: Doc) -> Judgement:
        reasons, spans = self._policy.judge(doc.cats, self._read_spans(text, reading, doc))
        masked = text
        if spans:
            marked = char_mask(doc, self._spans_key)
            masked = hide(text, reading.to_original(marked) if reading else marked)
        # The group refers back to the Doc, which can now be freed at once.
        doc.spans.clear()
        return Judgement(reasons, doc.cats, spans, masked)

    def _read_spans(self, text: str, reading: Reading | None, doc: Doc) -> list[Found]:
        if not (group := doc.spans.get(self._spans_key)):
            return []
        ranges = as_ranges([(span.start_char, span.end_char) for span in group])
        if reading:
            ranges = reading.view.to_original(ranges)
        scores = np.asarray(group.attrs.get("scores", [1.0] * len(group)), float).tolist()
        blocked = group.attrs.get("blocked", [False] * len(group))
        rows = zip(group, ranges.tolist(), scores, blocked, strict=True)
        return sorted(
            Found(start, end, text[start:end], span.label_, score, span._.severity, is_blocked)
            for span, (start, end), score, is_blocked in rows
            if start < end
        )
