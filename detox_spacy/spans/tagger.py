"""`detox_tagger`: scores each wordpiece of a post."""

import warnings
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example, validate_get_examples
from spacy.vocab import Vocab
from thinc.api import Model

from ..arrays import Floats, Ranges
from ..pipes import VersionedPipe, masked_loss
from ..scores import TOXIC, ScoredRanges
from .calibration import Calibrator
from .losses import Loss
from .models import RangeLogits
from .offsets import SPANS_KEY, char_mask, share_covered


class Tagger(VersionedPipe):
    """Stores a `ScoredRanges` on each Doc, under the component's name."""

    format_version = 1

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
        super().__init__(vocab, model, name)
        self.loss = loss
        self.calibrator = calibrator
        self.spans_key = spans_key

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None
    ) -> None:
        validate_get_examples(get_examples, "Tagger.initialize")
        self.model.initialize(X=[example.predicted for example in islice(get_examples(), 10)])

    def predict(self, docs: Iterable[Doc]) -> list[ScoredRanges]:
        return self.make_records(self.model.predict(list(docs)))

    def make_records(self, output: RangeLogits) -> list[ScoredRanges]:
        ranges = output.ranges
        scores = self.calibrator(self.model.ops.to_numpy(output.logits)[:, 0])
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
        return masked_loss(self.loss, self.model.ops, scores.logits, targets)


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
