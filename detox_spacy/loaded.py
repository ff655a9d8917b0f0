"""One loaded pipeline: texts and a policy in, verdicts out."""

from collections.abc import Iterator
from copy import copy, deepcopy

from spacy.language import Language
from spacy.tokens import Doc

from .arrays import as_ranges
from .labels import OFFENSIVE, TOXIC, TYPES, label_to_type
from .policy.verdict import BLOCK, Defaults, Policy
from .results import Verdict
from .scores import ScoredRanges
from .spans.annotations import read_spans
from .spans.forgiving import Rescorer
from .spans.mapper import find_mapper
from .spans.offsets import SPANS_KEY, get_ranges
from .text.languages import Vocabulary
from .textcat.stacker import Stacker

# Forgetting after every batch would mean learning the common words again and again.
_MAX_NEW_STRINGS = 100_000


class LoadedPipeline:
    """Any number of threads may run it at once, each by its own policy. `source` names it."""

    def __init__(self, nlp: Language, source: str) -> None:
        self.nlp, self.source = nlp, source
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

    def read_vocabulary(self) -> Vocabulary:
        """A tagger keeps lists of its language's words, for undoing disguises."""
        lists = [getattr(pipe, "cfg", {}).get("words", {}) for _, pipe in self.nlp.pipeline]
        rude, common = (" ".join(own.get(kind, "") for own in lists) for kind in ("rude", "common"))
        return Vocabulary.of(self.nlp.Defaults.stop_words, rude.split(), common.split())

    def judge(self, texts: list[str], policy: Policy) -> Iterator[Verdict]:
        if len(self._current.vocab.strings) > len(self.nlp.vocab.strings) + _MAX_NEW_STRINGS:
            self._forget()
        nlp, mapper = self._current, self.mapper
        if mapper is None:
            yield from (self._judge_doc(doc, policy) for doc in nlp.pipe(texts))
            return
        rest = nlp.pipe_names[[pipe for _, pipe in nlp.pipeline].index(mapper) :]
        for doc in nlp.pipe(texts, batch_size=len(texts) or 1, disable=rest):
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
