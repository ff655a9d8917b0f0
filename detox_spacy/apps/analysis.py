"""A pipeline with a moderator's settings, which turns posts into plain results."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from typing import Any, NamedTuple, TypeVar

import spacy
from spacy.tokens import Doc

from ..encoders.onnx import OnnxShim
from ..labels import TOXIC
from ..policy.verdict import Policy
from ..policy.word_lists import WordList
from ..spans.mapper import find_mapper
from ..spans.masking import mask
from ..spans.offsets import SPANS_KEY
from ..textcat.stacker import Stacker
from .results import Result, ToxicSpan, as_marks

_BATCH_POSTS = 256
_BATCH_CHARACTERS = 200_000
# Forgetting after every batch would mean learning the common words again and again.
_MAX_NEW_STRINGS = 30_000

Item = TypeVar("Item")


class Settings(NamedTuple):
    """`threads` is for ONNX Runtime; 0 leaves the pipeline's own setting."""

    pipeline: str = "detox_spans"
    threshold: float | None = None
    allow: Sequence[str] = ()
    block: Sequence[str] = ()
    threads: int = 0


def in_batches(items: Iterable[Item], length: Callable[[Item], int]) -> Iterator[list[Item]]:
    """Batches that are small enough to hold at once, however long the posts."""
    batch: list[Item] = []
    characters = 0
    for item in items:
        batch.append(item)
        characters += length(item)
        if len(batch) == _BATCH_POSTS or characters >= _BATCH_CHARACTERS:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch


class Analyzer:
    """Its memory stays flat however many posts it reads. Use it from one thread at a time."""

    def __init__(self, settings: Settings) -> None:
        self.nlp = spacy.load(settings.pipeline)
        mapper = find_mapper(self.nlp)
        self.spans_key = mapper.spans_key if mapper else SPANS_KEY
        if (settings.allow or settings.block) and not mapper:
            raise ValueError(f"{settings.pipeline} has no detox_span_mapper to apply word lists.")
        own = mapper.policy if mapper else Policy()
        for _, pipe in self.nlp.pipeline:
            if isinstance(pipe, Stacker):
                own = replace(own, offensive_threshold=pipe.threshold)
        self.policy = replace(
            own,
            thresholds={} if settings.threshold is None else {TOXIC: settings.threshold},
            allow=WordList([*own.allow.entries, *settings.allow], "allow"),
            block=WordList([*own.block.entries, *settings.block], "block"),
        )
        if mapper:
            mapper.policy = self.policy
        for shim in self._onnx_shims():
            shim.threads = settings.threads or shim.threads
        probe = self.nlp("Hello")
        if not probe.cats.keys() & {"toxic", "offensive"} and self.spans_key not in probe.spans:
            raise ValueError(f"{settings.pipeline} gives neither toxic spans nor a toxic score.")
        self.labels = list(probe.cats)
        self._zone = ExitStack()
        self._max_strings = 0
        self.digits = 4

    def _onnx_shims(self) -> list[OnnxShim]:
        models: list[Any] = [getattr(pipe, "model", None) for _, pipe in self.nlp.pipeline]
        layers = (layer for model in models if hasattr(model, "walk") for layer in model.walk())
        return [shim for layer in layers for shim in layer.shims if isinstance(shim, OnnxShim)]

    def find_problem(self, text: str) -> str | None:
        """Why the pipeline would refuse this text, if it would."""
        if len(text) > (limit := self.nlp.max_length):
            return f"the post has {len(text):,} characters; the limit is {limit:,}."
        try:
            text.encode()
        except UnicodeEncodeError:
            return "the post is not Unicode text: it has a lone surrogate or an undecoded byte."
        return None

    def __call__(self, texts: Iterable[str]) -> Iterator[Result]:
        for batch in in_batches(texts, len):
            if len(self.nlp.vocab.strings) > self._max_strings:
                self._zone.close()
                self._zone.enter_context(self.nlp.memory_zone())
                self._max_strings = len(self.nlp.vocab.strings) + _MAX_NEW_STRINGS
            docs = self.nlp.pipe(batch, batch_size=len(batch))
            yield from [self._describe(*pair) for pair in zip(docs, batch, strict=True)]

    def _describe(self, doc: Doc, text: str) -> Result:
        spans = []
        if group := doc.spans.get(self.spans_key):
            scores = group.attrs.get("scores", [1.0] * len(group))
            for span, score in zip(group, scores, strict=True):
                severity = span._.severity
                spans.append(
                    ToxicSpan(
                        start=span.start_char,
                        end=span.end_char,
                        text=span.text,
                        label=span.label_,
                        score=round(float(score), self.digits),
                        severity=None if severity is None else round(severity, self.digits),
                    )
                )
        return Result(
            toxic=bool(self.policy.judge(doc.cats, as_marks(spans))[0]),
            scores={label: round(float(score), self.digits) for label, score in doc.cats.items()},
            spans=sorted(spans, key=lambda span: span["start"]),
            masked=mask(doc, spans_key=self.spans_key) if spans else text,
        )
