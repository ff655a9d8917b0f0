"""`detox_tagger`: scores each wordpiece of a post."""

import warnings
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example, validate_get_examples
from spacy.vocab import Vocab
from thinc.api import Model

from ..arrays import Floats, Ranges
from ..formats import check_version
from ..scores import TOXIC, ScoredRanges
from .calibration import Calibrator
from .losses import Loss
from .models import RangeLogits
from .offsets import SPANS_KEY, char_mask, share_covered

FORMAT_VERSION = 1


class Tagger(TrainablePipe):
    """Stores a `ScoredRanges` on each Doc, under the component's name."""

    def __init__(
        self,
        vocab: Vocab,
        model: Model[list[Doc], RangeLogits],
        name: str = "detox_tagger",
        *,
        loss: Loss,
        calibrator: Calibrator,
        spans_key: str = SPANS_KEY,
    ) -> None:
        self.vocab = vocab
        self.model = model
        self.name = name
        # from_disk overwrites cfg, so settings that the config may override live outside it.
        self.cfg = {"version": FORMAT_VERSION}
        self.loss = loss
        self.calibrator = calibrator
        self.spans_key = spans_key
        self.scorer = None

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None
    ) -> None:
        validate_get_examples(get_examples, "Tagger.initialize")
        self.model.initialize(X=[example.predicted for example in islice(get_examples(), 10)])

    def predict(self, docs: Iterable[Doc]) -> list[ScoredRanges]:
        output = self.model.predict(list(docs))
        return self.make_records(output.ranges, self.model.ops.to_numpy(output.logits)[:, 0])

    def make_records(self, ranges: Sequence[Ranges], logits: Floats) -> list[ScoredRanges]:
        scores = self.calibrator(logits)
        bounds = np.cumsum([0, *map(len, ranges)])
        return [
            ScoredRanges(ranges=rows, scores={TOXIC: scores[bounds[i] : bounds[i + 1]]})
            for i, rows in enumerate(ranges)
        ]

    def set_annotations(self, docs: Iterable[Doc], scores: Sequence[ScoredRanges]) -> None:
        for doc, record in zip(docs, scores, strict=True):
            record.to_doc(doc, self.name)

    def get_targets(self, examples: Iterable[Example], ranges: Sequence[Ranges]) -> Floats:
        """1 for a piece that is at least half in a gold span, 0 for another, NaN if unlabelled."""
        targets = []
        for example, rows in zip(examples, ranges, strict=True):
            if self.spans_key in example.reference.spans:
                gold = char_mask(example.reference, self.spans_key)
                targets.append(share_covered(rows, gold) >= 0.5)
            else:
                warnings.warn(
                    f"'{self.name}' skips examples without doc.spans['{self.spans_key}']. Give "
                    "a clean post an empty group, or set spans_key to your corpus's key.",
                    stacklevel=2,
                )
                targets.append(np.full(len(rows), np.nan))
        return np.concatenate(targets).astype(np.float32)

    def get_loss(self, examples: Iterable[Example], scores: RangeLogits) -> tuple[float, Any]:
        targets = self.get_targets(examples, scores.ranges)
        labelled = ~np.isnan(targets)
        logits = self.model.ops.to_numpy(scores.logits)
        d_logits = np.zeros_like(logits)
        loss = 0.0
        if labelled.any():
            d_logits[labelled, 0], loss = self.loss(logits[labelled, 0], targets[labelled])
        return loss, self.model.ops.asarray2f(d_logits)

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> "Tagger":
        super().from_bytes(bytes_data, exclude=exclude)
        check_version(self.cfg, FORMAT_VERSION, f"The saved '{self.name}'")
        return self

    def from_disk(self, path: Any, *, exclude: Iterable[str] = ()) -> "Tagger":
        super().from_disk(path, exclude=exclude)
        check_version(self.cfg, FORMAT_VERSION, f"The saved '{self.name}'")
        return self


@Language.factory(
    "detox_tagger",
    default_config={
        "model": {
            "@architectures": "detox.TransformerTagger.v1",
            "name": "sentence-transformers/all-MiniLM-L6-v2",
        },
        "loss": {"@losses": "detox.CrossEntropyLoss.v1"},
        "calibrator": {"@misc": "detox.PlattCalibrator.v1"},
        "spans_key": SPANS_KEY,
    },
)
def make_tagger(
    nlp: Language, name: str, *, model: Model, loss: Callable, calibrator: Callable, spans_key: str
) -> Tagger:
    return Tagger(nlp.vocab, model, name, loss=loss, calibrator=calibrator, spans_key=spans_key)
