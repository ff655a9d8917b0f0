"""`detox_tagger`: scores each wordpiece of a post, and the post."""

import warnings
from collections.abc import Callable, Iterable, Sequence
from importlib.util import find_spec
from itertools import islice, pairwise
from pathlib import Path
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example, validate_get_examples
from spacy.util import get_package_path, load_config
from thinc.api import Model

from ..arrays import Floats, Ranges, sigmoid
from ..labels import SEVERITY, TOXIC
from ..pipes import VersionedPipe
from ..scores import ScoredRanges
from .calibration import Calibrator
from .gold import graded_targets
from .losses import Loss, make_cross_entropy
from .models import RangeLogits
from .offsets import SPANS_KEY, marked_pieces

# What one target counts for in the loss, against a piece's "toxic".
_SEVERITY_WEIGHT = 0.3
_TYPE_WEIGHT = 0.3
_POST_WEIGHT = 2.0
# The logit of a post in which the model has nothing to read.
EMPTY_LOGIT = -20.0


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
        "piece_labels": [],
        "post_labels": [],
        "post_calibrators": {},
        "type_weight": _TYPE_WEIGHT,
    },
)
class Tagger(VersionedPipe):
    """Stores a `ScoredRanges` on each Doc, under the component's name.

    The model gives each piece a column for "toxic", for each of `piece_labels`, and for each of
    `post_labels`. A post's logit is that of its highest piece, so length does not dilute it.
    """

    format_version = 2

    def __init__(
        self,
        nlp: Language,
        name: str,
        *,
        model: Model,
        loss: Callable,
        calibrator: Callable,
        spans_key: str,
        piece_labels: list[str],
        post_labels: list[str],
        post_calibrators: dict[str, Any],
        type_weight: float,
    ) -> None:
        super().__init__(nlp.vocab, model, name)
        self.loss: Loss = loss
        self.calibrator: Calibrator = calibrator
        self.spans_key = spans_key
        self.piece_labels = [TOXIC, *piece_labels]
        self.post_labels = list(post_labels)
        self.post_calibrators = dict(post_calibrators)
        self.type_weight = type_weight
        if type_weight < 0:
            raise ValueError(f"type_weight must be 0 or more, not {type_weight}.")
        for labels in (self.piece_labels, self.post_labels):
            if len(set(labels)) < len(labels):
                raise ValueError(f"'{name}' has a label twice in {labels}.")
        if unknown := set(post_calibrators) - set(post_labels):
            raise ValueError(f"post_calibrators has {sorted(unknown)}, but post_labels does not.")
        # An exported model has no head of its own to size.
        if self.n_columns > 1 and model.has_ref("head"):
            model.get_ref("head").set_dim("nO", self.n_columns, force=True)

    @property
    def labels(self) -> tuple[str, ...]:
        """Every label that the tagger scores, for pieces or for the post."""
        return tuple(dict.fromkeys([*self.piece_labels, *self.post_labels]))

    @property
    def n_columns(self) -> int:
        return len(self.piece_labels) + len(self.post_labels)

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        words: dict[str, list[str]] | None = None,
        start_from: str | None = None,
    ) -> None:
        """`words` has the "rude" and "common" words for a detox.Normalizer.v1.

        `start_from` is a saved tagger's folder, or its pipeline. Unlike a sourced component, this
        one takes only its weights and words, and keeps the settings of the new config.
        """
        validate_get_examples(get_examples, "Tagger.initialize")
        if start_from is None:
            self.model.initialize(X=[example.predicted for example in islice(get_examples(), 10)])
        else:
            self.from_disk(_find_trainable(start_from, self.name), exclude=["vocab"])
        if words is not None:
            # A word that the encoder knows must not be taken for a disguise.
            encoder = self.model.get_ref("encoder")
            known = encoder.attrs["get_wordpieces"](encoder).whole_words()
            common = dict.fromkeys([*words["common"], *known])
            self.cfg["words"] = {"rude": " ".join(words["rude"]), "common": " ".join(common)}
            self.restore()

    def restore(self) -> None:
        cleaner: Any = self.model.attrs.get("cleaner")
        if "words" in self.cfg and hasattr(cleaner, "load_words"):
            cleaner.load_words({kind: words.split() for kind, words in self.cfg["words"].items()})

    def predict(self, docs: Iterable[Doc]) -> list[ScoredRanges]:
        return self.make_records(self.model.predict(list(docs)))

    def split_logits(self, output: RangeLogits) -> tuple[Floats, Floats]:
        """A row for each piece with its own columns, and a row for each post with the others."""
        logits = self._as_columns(output)
        pieces, posts = np.hsplit(logits, [len(self.piece_labels)])
        sizes = np.array([len(ranges) for ranges in output.ranges], int)
        tops = np.full((len(sizes), len(self.post_labels)), EMPTY_LOGIT, np.float32)
        if len(posts):
            firsts = (sizes.cumsum() - sizes)[sizes > 0]
            tops[sizes > 0] = np.maximum.reduceat(posts, firsts).clip(min=EMPTY_LOGIT)
        return pieces, tops

    def _as_columns(self, output: RangeLogits) -> Floats:
        logits = self.model.ops.to_numpy(output.logits)
        if len(logits) and logits.shape[1] != self.n_columns:
            raise ValueError(
                f"The model of '{self.name}' has {logits.shape[1]} outputs, and piece_labels and "
                f"post_labels ask for {self.n_columns}. Keep the labels that it was trained with."
            )
        return logits.reshape(len(logits), self.n_columns)

    def make_records(self, output: RangeLogits) -> list[ScoredRanges]:
        pieces, posts = self.split_logits(output)
        scores = dict(zip(self.piece_labels, sigmoid(pieces).T, strict=True))
        scores[TOXIC] = self.calibrator(pieces[:, 0])
        cats = {
            label: self.post_calibrators.get(label, sigmoid)(logits).tolist()
            for label, logits in zip(self.post_labels, posts.T, strict=True)
        }
        return [
            ScoredRanges(
                ranges=output.ranges[i],
                scores={label: column[rows] for label, column in scores.items()},
                cats={label: column[i] for label, column in cats.items()},
            )
            for i, rows in enumerate(_rows_of(output.ranges))
        ]

    def set_annotations(self, docs: Iterable[Doc], scores: Sequence[ScoredRanges]) -> None:
        for doc, record in zip(docs, scores, strict=True):
            record.to_doc(doc, self.name)

    def get_targets(
        self, examples: Iterable[Example], ranges: Sequence[Ranges], label: str = TOXIC
    ) -> Floats:
        """A target from 0 to 1 for each piece, or NaN where it is unlabelled."""
        targets = [
            self._piece_targets(example.reference, pieces, label)
            for example, pieces in zip(examples, ranges, strict=True)
        ]
        return np.concatenate(targets).astype(np.float32)

    def _piece_targets(self, reference: Doc, pieces: Ranges, label: str) -> Floats:
        if label == TOXIC and self.spans_key in reference.spans:
            return marked_pieces(reference, self.spans_key, pieces) * 1.0
        if (graded := graded_targets(reference, label, pieces)) is not None:
            return graded
        if label == TOXIC and not reference.cats.keys() & self.post_labels:
            warnings.warn(
                f"'{self.name}' skips examples without doc.spans['{self.spans_key}']. Give "
                "a clean post an empty group, or set spans_key to your corpus's key.",
                stacklevel=2,
            )
        return np.full(len(pieces), np.nan)

    def get_loss(self, examples: Iterable[Example], scores: RangeLogits) -> tuple[float, Any]:
        examples, logits = list(examples), self._as_columns(scores)
        targets = np.full(logits.shape, np.nan, np.float32)
        for column, label in enumerate(self.piece_labels):
            targets[:, column] = self.get_targets(examples, scores.ranges, label)
        for example, rows in zip(examples, _rows_of(scores.ranges), strict=True):
            for column, label in enumerate(self.post_labels, len(self.piece_labels)):
                if label in example.reference.cats and rows.stop > rows.start:
                    top = rows.start + logits[rows, column].argmax()
                    targets[top, column] = example.reference.cats[label]

        fixed = {TOXIC: 1.0, SEVERITY: _SEVERITY_WEIGHT}
        weights = [fixed.get(label, self.type_weight) for label in self.piece_labels]
        weights += [
            _POST_WEIGHT if label == TOXIC else self.type_weight for label in self.post_labels
        ]
        known = ~np.isnan(targets)
        n_pieces = known[:, 0].sum() if self.n_columns == 1 else len(logits)
        total = 0.0
        d_logits: Any = np.zeros(logits.shape, np.float32)
        for column in np.flatnonzero(known.any(axis=0)).tolist():
            loss, labelled = make_cross_entropy() if column else self.loss, known[:, column]
            gradient, value = loss(logits[labelled, column], targets[labelled, column])
            # A loss is a mean, and each target should count the same in any batch.
            weight = weights[column] * labelled.sum() / n_pieces
            d_logits[labelled, column] = weight * gradient
            total += float(weight * value)
        return total, self.model.ops.asarray(d_logits)


def _find_trainable(source: str, name: str) -> Path:
    folder = Path(source)
    if not folder.exists() and source.isidentifier() and find_spec(source):
        folder = get_package_path(source)
    folder = folder / name if (folder / name).is_dir() else folder
    if not (folder / "model").is_file():
        raise ValueError(f"start_from must be a saved tagger or its pipeline; {source} is neither.")
    if (config := folder.parent / "config.cfg").exists():
        model = load_config(config)["components"].get(folder.name, {}).get("model", {})
        if model.get("@architectures") == "detox.OnnxTagger.v1":
            raise ValueError(
                f"start_from is {source}, an exported tagger, whose int8 weights cannot be "
                "trained. Name the PyTorch pipeline that it was exported from. To teach the "
                "shipped model your posts, run: "
                "spacy project run release . --vars.community_labels FILE"
            )
    return folder


def _rows_of(ranges: Sequence[Ranges]) -> list[slice]:
    bounds = np.cumsum([0, *map(len, ranges)]).tolist()
    return [slice(start, stop) for start, stop in pairwise(bounds)]
