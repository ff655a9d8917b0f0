"""Running a pipeline over the same posts with other settings, without its encoders' cost."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.training import Corpus, Example
from spacy.util import minibatch

from ..spans.mapper import SpanMapper, find_mapper
from ..spans.models import RangeLogits
from ..spans.tagger import Tagger
from .evaluation.spans import with_gold_spans

PYTORCH_TAGGER, SCREEN_TAGGER = "detox.TransformerTagger.v1", "detox.ScreenTagger.v1"


def find_taggers(nlp: Language, architecture: str = PYTORCH_TAGGER) -> list[str]:
    models = {name: nlp.get_pipe_config(name).get("model", {}) for name in nlp.component_names}
    return [name for name, model in models.items() if model.get("@architectures") == architecture]


def read_examples(nlp: Language, path: Path) -> list[Example]:
    if not path.exists():
        raise ValueError(f"{path} does not exist. Run the convert step first.")
    examples = list(Corpus(path)(nlp))
    if not examples:
        raise ValueError(f"{path} holds no posts.")
    return examples


def require_mapper(nlp: Language) -> SpanMapper:
    if (mapper := find_mapper(nlp)) is None:
        raise ValueError(f"This step needs a detox_span_mapper, and found {nlp.pipe_names}.")
    return mapper


def read_span_examples(nlp: Language, path: Path) -> list[Example]:
    """The corpus's posts that have gold spans, or an empty group, under the mapper's key."""
    key = require_mapper(nlp).spans_key
    examples = with_gold_spans(read_examples(nlp, path), key)
    if not examples:
        raise ValueError(f"No post in {path} has doc.spans['{key}'].")
    return examples


class Replay:
    """Keeps each tagger's logits, so only the first `run` calls its model."""

    def __init__(self, nlp: Language, examples: Sequence[Example]) -> None:
        self.nlp = nlp
        self.examples = examples
        self.outputs: dict[str, RangeLogits] = {}

    def run(self) -> Sequence[Example]:
        docs = [example.predicted for example in self.examples]
        for name, pipe in self.nlp.pipeline:
            if isinstance(pipe, Tagger):
                pipe.set_annotations(docs, pipe.make_records(self.predict(pipe)))
            else:
                with self.nlp.select_pipes(enable=name):
                    list(self.nlp.pipe(docs))
        return self.examples

    def predict(self, tagger: Tagger) -> RangeLogits:
        if tagger.name not in self.outputs:
            self.outputs[tagger.name] = self._run_model(tagger)
        return self.outputs[tagger.name]

    def _run_model(self, tagger: Tagger) -> RangeLogits:
        batches = minibatch((example.predicted for example in self.examples), self.nlp.batch_size)
        outputs = [tagger.model.predict(batch) for batch in batches]
        # A batch in which the model had nothing to read gives no columns to join.
        logits = [tagger.model.ops.to_numpy(output.logits) for output in outputs]
        joined: Any = np.concatenate([rows.reshape(-1, tagger.n_columns) for rows in logits])
        return RangeLogits([rows for output in outputs for rows in output.ranges], joined)
