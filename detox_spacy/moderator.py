"""A pipeline and a policy: text in, result out."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from copy import copy, deepcopy
from pathlib import Path
from typing import Any, TypeVar

import spacy
from spacy.language import Language
from spacy.tokens import Doc

from .arrays import as_ranges, cover_ranges, find_stretches
from .encoders.onnx import set_effort, set_threads
from .labels import EFFORTS, OFFENSIVE, POST_ONLY, TOXIC, TYPES, label_to_type
from .policy.files import read_policy
from .policy.names import read_choice
from .policy.verdict import BLOCK, Defaults, Policy
from .results import Result, ToxicSpan, Verdict
from .scores import ScoredRanges
from .spans.annotations import read_spans
from .spans.forgiving import Rescorer
from .spans.mapper import find_mapper
from .spans.offsets import SPANS_KEY, get_ranges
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


class _Pipeline:
    """A loaded pipeline, which any number of threads may run at once, each by its own policy."""

    def __init__(self, source: str | Path | Language, effort: str | None, threads: int) -> None:
        self.nlp = nlp = deepcopy(source) if isinstance(source, Language) else load_pipeline(source)
        if threads:
            set_threads(nlp, threads)
        if effort is not None:
            set_effort(nlp, read_choice("effort", effort, EFFORTS))
        self.mapper, probe = (mapper := find_mapper(nlp)), nlp("Hello")
        self.spans_key = mapper.spans_key if mapper else SPANS_KEY
        if not probe.cats.keys() & {TOXIC, OFFENSIVE} and self.spans_key not in probe.spans:
            raise ValueError(f"{source} gives neither toxic spans nor a toxic score.")
        self.labels = list(probe.cats)
        pieces = ScoredRanges.from_doc(probe, mapper.scores_from).scores if mapper else {}
        types = [*(k for k in TYPES if k in probe.cats), *filter(None, map(label_to_type, pieces))]
        self.types = list(dict.fromkeys(types))
        self.defaults = Defaults(span=mapper.threshold) if mapper else Defaults()
        for _, pipe in nlp.pipeline:
            if isinstance(pipe, Stacker) and pipe.label == OFFENSIVE:
                self.defaults = self.defaults._replace(offensive=pipe.threshold)
        self._forget()

    def _forget(self) -> None:
        """spaCy keeps every word that it sees, so posts go into a vocabulary that is thrown away.

        A memory zone would free the words of other threads' Docs too.
        """
        fresh = copy(self.nlp)
        fresh.vocab, fresh.tokenizer = deepcopy((self.nlp.vocab, self.nlp.tokenizer))
        self._current = fresh

    def judge(self, texts: list[str], policy: Policy) -> list[Verdict]:
        if not policy.markup and not policy.skip:
            return list(self._run(texts, policy))
        readings = [read_markup(text, policy.markup, policy.skip) for text in texts]
        verdicts = self._run([reading.view.text for reading in readings], policy)
        return list(map(_to_original, verdicts, readings, texts))

    def _run(self, texts: list[str], policy: Policy) -> Iterator[Verdict]:
        if len(self._current.vocab.strings) > len(self.nlp.vocab.strings) + _MAX_NEW_STRINGS:
            self._forget()
        nlp, mapper = self._current, self.mapper
        if mapper is None:
            yield from (self._judge_doc(doc, policy) for doc in nlp.pipe(texts))
            return
        rest = nlp.pipe_names[[pipe for _, pipe in nlp.pipeline].index(mapper) :]
        for doc in nlp.pipe(texts, batch_size=_BATCH_POSTS, disable=rest):
            verdict = mapper.judge(doc, policy, Rescorer(nlp, mapper.scores_from))
            # Other components may add scores or spans to the mapper's.
            if doc.cats or rest[1:]:
                mapper.set_annotations([doc], [verdict])
                doc = nlp(doc, disable=nlp.pipe_names[: -len(rest)] + rest[:1])
                verdict = self._judge_doc(doc, policy, is_blocked=BLOCK in verdict.reasons)
            yield verdict

    def _judge_doc(self, doc: Doc, policy: Policy, *, is_blocked: bool = False) -> Verdict:
        spans = read_spans(doc, self.spans_key)
        spans = [s for s in spans if is_blocked or policy.shows(s, doc.cats, self.defaults)]
        reasons = policy.find_reasons(doc.cats, spans, self.defaults) + [BLOCK] * is_blocked
        spans = spans if reasons else []
        marks = get_ranges(doc, self.spans_key) if spans else as_ranges([])
        return Verdict(doc.text, doc.cats, reasons, spans, marks)


def _to_original(verdict: Verdict, reading: Reading, text: str) -> Verdict:
    """From the text that a reader sees to the post with its markup."""
    if not verdict.spans:
        return verdict._replace(text=text)
    ranges = reading.view.to_original(as_ranges([(s["start"], s["end"]) for s in verdict.spans]))
    spans: list[ToxicSpan] = [
        {**span, "start": start, "end": end, "text": text[start:end]}
        for span, (start, end) in zip(verdict.spans, ranges.tolist(), strict=True)
        if start < end
    ]
    marked = reading.to_original(cover_ranges(verdict.marks, len(verdict.text)))
    return verdict._replace(text=text, spans=spans, marks=find_stretches(marked))


class Moderator:
    """Judges posts by a policy, and returns plain data. It is safe across threads, and pickles.

    `pipeline` is a name, a folder or a loaded pipeline. A loaded one is copied, so that `effort`
    and `threads` do not change it. `threads` is for ONNX Runtime; 0 leaves the pipeline's own
    setting, as no `effort` does.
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
        self._pipeline = loaded = _Pipeline(pipeline, effort, threads)
        self._policy = loaded.mapper.policy if loaded.mapper else Policy()
        self.labels = loaded.labels
        self._amend(
            thresholds=thresholds, ignore=ignore, allow=allow, block=block, markup=markup, skip=skip
        )
        policy = self._policy
        if not loaded.mapper and (policy.allow.entries or policy.block.entries or policy.ignore):
            raise ValueError(f"{pipeline} has no detox_span_mapper to apply word lists or ignore.")

    def _amend(self, **settings: Any) -> None:
        types = self._pipeline.types
        labels = [*types, *(label for label in POST_ONLY if label in self.labels)]
        self._policy = self._policy.amended(labels, **settings)
        self.types = [kind for kind in types if kind not in self._policy.ignore]
        main = OFFENSIVE if OFFENSIVE in self.labels and TOXIC not in self.labels else TOXIC
        self.threshold = self._threshold(main) or 0.0
        # The threshold for each of a result's scores that can be a reason.
        self.thresholds = {k: t for k in self.labels if (t := self._threshold(k)) is not None}

    def _threshold(self, label: str) -> float | None:
        return self._policy.threshold(label, self.labels, self._pipeline.defaults)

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
        return self._pipeline.nlp.lang or "xx"

    @property
    def max_length(self) -> int:
        return self._pipeline.nlp.max_length

    def __call__(self, text: str) -> Result:
        """A missing or over-long post raises ValueError."""
        if problem := self.find_problem(text):
            raise ValueError(problem[0].upper() + problem[1:])
        return self._pipeline.judge([str(text)], self._policy)[0].to_result()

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

    def judge(self, texts: Iterable[Any]) -> Iterator[Verdict | str]:
        """For each post, its verdict or its problem."""
        for batch in in_batches(texts, lambda text: text):
            problems = list(map(self.find_problem, batch))
            posts = [
                str(text) for text, problem in zip(batch, problems, strict=True) if not problem
            ]
            verdicts = iter(self._pipeline.judge(posts, self._policy))
            yield from (problem or next(verdicts) for problem in problems)
