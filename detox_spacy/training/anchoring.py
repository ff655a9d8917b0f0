"""Two ways to keep a model that is being tuned from forgetting what it knew."""

from collections.abc import Iterator
from functools import cached_property
from itertools import cycle, islice
from pathlib import Path
from typing import Any, cast

import spacy
from spacy.language import Language
from spacy.training import Example
from spacy.util import load_model_from_config, registry

from ..arrays import sigmoid
from ..corpora.pool import Pool
from ..encoders.onnx import set_effort
from ..extras import import_train_extra
from ..labels import FULL
from ..spans.gold import GOLD
from ..spans.starting import find_pipeline
from ..spans.tagger import Tagger

_MAX_REHEARSED = 100_000


@registry.callbacks("detox.Rehearsal.v1")
class Rehearsal:
    """Adds `size` posts to each step, with the scores that `pipeline` gives them as targets.

    `posts` is a table with a column "text". Without it, or without a pipeline, nothing is added.
    """

    def __init__(self, *, pipeline: str | None, posts: str | None, size: int = 16) -> None:
        self.pipeline, self.posts, self.size = pipeline, posts, size

    @cached_property
    def _teacher(self) -> Tagger:
        folder = find_pipeline(str(self.pipeline))
        is_tagger = not (folder / "config.cfg").exists()
        set_effort(nlp := spacy.load(folder.parent if is_tagger else folder), FULL)
        tagger = cast(Tagger, nlp.get_pipe(folder.name if is_tagger else "detox_tagger"))
        # The targets are for the model's own outputs, which are calibrated afterwards.
        tagger.calibrator, tagger.post_calibrators = sigmoid, {}
        return tagger

    @cached_property
    def _texts(self) -> Iterator[str]:
        return cycle(Pool(Path(str(self.posts))).sample(_MAX_REHEARSED, without=(), seed=0))

    def __call__(self, nlp: Language, progress: dict[str, Any]) -> None:
        if not (self.pipeline and self.posts):
            return
        docs = [nlp.make_doc(text) for text in islice(self._texts, self.size)]
        for doc, record in zip(docs, self._teacher.predict(docs), strict=True):
            record.to_doc(doc, GOLD)
            doc.cats = record.cats
        nlp.update([Example(doc, doc) for doc in docs], sgd=cast(Any, False))


@registry.callbacks("detox.PullBack.v1")
class PullBack:
    """Saves a tagger whose encoder is `share` of the way back to its weights after the first step.

    That is the weight averaging of Wortsman et al. (2022). Training goes on from the tuned weights.
    """

    def __init__(self, *, share: float, component: str = "detox_tagger") -> None:
        if not 0 <= share < 1:
            raise ValueError(f"share must be at least 0 and below 1, not {share}.")
        self.share, self.component = share, component
        self._first: list[Any] = []

    def _read_weights(self, nlp: Language) -> list[Any]:
        pytorch = import_train_extra("detox_spacy.encoders.pytorch", purpose="Pulling back")
        encoder = cast(Tagger, nlp.get_pipe(self.component)).model.get_ref("encoder")
        return [own.data for own in pytorch.get_transformer(encoder).transformer.parameters()]

    def __call__(self, nlp: Language) -> Language:
        if not self.share:
            return nlp
        self._first = self._first or [weights.clone() for weights in self._read_weights(nlp)]
        copy = load_model_from_config(nlp.config).from_bytes(nlp.to_bytes())
        for tuned, first in zip(self._read_weights(copy), self._first, strict=True):
            tuned.lerp_(first, self.share)
        return copy
