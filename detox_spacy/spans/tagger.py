"""`detox_tagger`: scores each wordpiece of a post, and the post."""

import warnings
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import islice, pairwise
from typing import Any

import numpy as np
import srsly
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example, validate_get_examples
from thinc.api import Model, Optimizer

from ..arrays import Floats, Ranges, sigmoid
from ..labels import AS_POST, IDENTITY_ATTACK, POST_LABELS, SEVERITY, THREAT, TOXIC
from ..pipes import VersionedPipe
from ..scores import ScoredRanges, check_fraction
from .calibration import Calibrator
from .gold import graded_labels, graded_targets, mix_targets, post_targets
from .losses import Loss, make_cross_entropy
from .models import RangeLogits
from .offsets import SPANS_KEY, marked_pieces
from .pieces import get_wordpieces
from .slurs import GAP, Slurs
from .starting import Start

# What a piece's severity counts for in the loss, against its "toxic".
_SEVERITY_WEIGHT = 0.3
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
        "type_weight": 0.3,
        "post_weights": {},
        "learn_rate_scale": 1.0,
        "teacher": None,
        "teacher_weight": 0.7,
    },
)
class Tagger(VersionedPipe):
    """Stores a `ScoredRanges` on each Doc, under the component's name.

    The model gives each piece a column for "toxic", for each of `piece_labels`, and for each of
    `post_labels`. A post's logit is that of its highest piece, so length does not dilute it.

    model: gives logits to character ranges of each Doc.
    loss: for a piece's "toxic". Every other column learns by cross-entropy.
    calibrator: turns a piece's "toxic" logit into its score.
    spans_key: the references' group of gold spans.
    piece_labels, post_labels: where one is empty, `initialize` finds them.
    post_calibrators: a calibrator for any of the post labels.
    type_weight: what a type counts for in the loss, against a piece's "toxic".
    post_weights: the same for any of the post labels. "toxic" has 2, and the rest `type_weight`.
    learn_rate_scale: multiplies the optimizer's learning rate, for this component alone.
    teacher: an earlier tagger with the same pieces, whose "toxic" scores this one learns too.
    teacher_weight: the teacher's share of each of those targets. It gives all of a missing one.
    """

    format_version = 3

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
        post_weights: dict[str, float],
        learn_rate_scale: float,
        teacher: str | None,
        teacher_weight: float,
    ) -> None:
        super().__init__(nlp.vocab, model, name)
        self.loss: Loss = loss
        self.calibrator: Calibrator = calibrator
        self.spans_key = spans_key
        self.piece_labels = [TOXIC, *piece_labels]
        self.post_labels = list(post_labels)
        self.post_calibrators = dict(post_calibrators)
        self.type_weight = type_weight
        self.post_weights = {TOXIC: 2.0, **post_weights}
        self.learn_rate_scale = learn_rate_scale
        self.teacher = teacher
        self.teacher_weight = check_fraction("teacher_weight", teacher_weight)
        if min(type_weight, learn_rate_scale, *self.post_weights.values()) < 0:
            raise ValueError("type_weight, post_weights and learn_rate_scale must be 0 or more.")
        for labels in (self.piece_labels, self.post_labels):
            if len(set(labels)) < len(labels):
                raise ValueError(f"'{name}' has a label twice in {labels}.")
        if post_labels and (unknown := set(post_calibrators) - set(post_labels)):
            raise ValueError(f"post_calibrators has {sorted(unknown)}, but post_labels does not.")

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
        words: dict[str, list[str]] | str | None = None,
        start_from: str | None = None,
    ) -> None:
        """`words` has the "rude" and "common" words for a normalizer, and may have "slurs", which
        always flag their post. It may also be a JSON file of them.

        `start_from` is a pipeline, PyTorch or exported, or its tagger's folder, to go on training.
        """
        validate_get_examples(get_examples, "Tagger.initialize")
        piece_labels, post_labels = self.piece_labels[1:], self.post_labels
        found_pieces, found_posts = _find_labels(get_examples())
        if start_from:
            start = Start(start_from, self.name)
            start.check_fits(nlp, piece_labels, post_labels)
            self.cfg |= {"words": start.cfg["words"]} if "words" in start.cfg else {}
            if nlp and start.settings and not piece_labels and not post_labels:
                start.lend_settings(nlp, self.name)
            known = start.piece_labels if start.settings else piece_labels
            added = [] if piece_labels else [k for k in found_pieces if k not in known]
            start.load_weights(self.model, new_columns=[1 + len(known)] * len(added))
            self._set_labels([*known, *added], post_labels or start.post_labels)
        else:
            self._set_labels(piece_labels or found_pieces, post_labels or found_posts)
            if self.model.has_ref("head"):
                self.model.get_ref("head").set_dim("nO", self.n_columns, force=True)
            self.model.initialize(X=[example.predicted for example in islice(get_examples(), 10)])
        if words is not None:
            lists: Any = srsly.read_json(words) if isinstance(words, str) else words
            # A word that the encoder knows must not be taken for a disguise.
            common = dict.fromkeys([*lists["common"], *get_wordpieces(self.model).whole_words()])
            self.cfg["words"] = {"rude": " ".join(lists["rude"]), "common": " ".join(common)}
            if slurs := lists.get("slurs"):
                self.cfg["words"]["slurs"] = " ".join(entry.replace(" ", GAP) for entry in slurs)
        self.restore()

    def _set_labels(self, piece_labels: list[str], post_labels: list[str]) -> None:
        if [self.piece_labels[1:], self.post_labels] != [piece_labels, post_labels]:
            self.cfg["labels"] = {"piece": piece_labels, "post": post_labels}
            self.restore()

    def restore(self) -> None:
        if labels := self.cfg.get("labels"):
            self.piece_labels, self.post_labels = [TOXIC, *labels["piece"]], list(labels["post"])
        cleaner: Any = self.model.attrs.get("cleaner")
        lists = {kind: words.split() for kind, words in self.cfg.get("words", {}).items()}
        if lists and hasattr(cleaner, "load_words"):
            cleaner.load_words(lists)
        labels = [*self.piece_labels, *self.post_labels]
        columns = [i for i, label in enumerate(labels) if label in (TOXIC, IDENTITY_ATTACK)]
        if reading := self.model.attrs.get("reading"):
            posts = enumerate(self.post_labels, len(self.piece_labels))
            grave = tuple(i for i, label in posts if label in (IDENTITY_ATTACK, THREAT))
            self.model.attrs["reading"] = replace(reading, grave_columns=grave)
            self.model.attrs["slurs"] = Slurs(lists.get("slurs", ()), columns)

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
        if TOXIC in self.post_labels:
            column = len(self.piece_labels) + self.post_labels.index(TOXIC)
            logits = self._as_columns(output)[:, column]
            scores[AS_POST] = self.post_calibrators.get(TOXIC, sigmoid)(logits)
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

    def finish_update(self, sgd: Optimizer) -> None:
        rate = sgd.learn_rate
        sgd.learn_rate = rate * self.learn_rate_scale
        try:
            super().finish_update(sgd)
        finally:
            sgd.learn_rate = rate

    def get_targets(self, examples: Iterable[Example], ranges: Sequence[Ranges]) -> Floats:
        """A row for each piece, with a target from 0 to 1 for each of its labels, or NaN."""
        rows = []
        for example, pieces in zip(examples, ranges, strict=True):
            reference = example.reference
            rows.append(graded_targets(reference, self.piece_labels, pieces))
            if self.spans_key in reference.spans:
                rows[-1][:, 0] = marked_pieces(reference, self.spans_key, pieces)
            elif not (reference.cats.keys() & self.post_labels or graded_labels(reference)):
                warnings.warn(
                    f"'{self.name}' skips examples without doc.spans['{self.spans_key}']. Give "
                    "a clean post an empty group, or set spans_key to your corpus's key.",
                    stacklevel=2,
                )
        return np.concatenate(rows).astype(np.float32)

    def _ask_teacher(self, examples: Sequence[Example], ranges: Sequence[Ranges]) -> Floats:
        """A row for each piece: its "toxic", and that of a post in which it is the highest."""
        records = [ScoredRanges.from_doc(eg.predicted, str(self.teacher)) for eg in examples]
        if not all(map(np.array_equal, (record.ranges for record in records), ranges)):
            raise ValueError(
                f"'{self.name}' and its teacher '{self.teacher}' read other pieces. Give them "
                "the same encoder and cleaner."
            )
        columns = ((r.scores[TOXIC], r.scores.get(AS_POST, r.scores[TOXIC])) for r in records)
        return np.concatenate(list(map(np.column_stack, columns)))

    def _find_all_targets(self, examples: Sequence[Example], output: RangeLogits) -> Floats:
        logits, n_own = self._as_columns(output), len(self.piece_labels)
        targets = np.full(logits.shape, np.nan, np.float32)
        targets[:, :n_own] = self.get_targets(examples, output.ranges)
        taught = self._ask_teacher(examples, output.ranges) if self.teacher else None
        if taught is not None:
            targets[:, 0] = mix_targets(targets[:, 0], taught[:, 0], self.teacher_weight)
        # A post's target goes to the piece that gives its logit.
        columns, first = np.arange(n_own, self.n_columns), 0
        is_toxic = np.array(self.post_labels) == TOXIC
        for example, pieces in zip(examples, output.ranges, strict=True) if len(columns) else ():
            starts, posts = post_targets(example.reference, self.post_labels, self.spans_key)
            bounds = first + np.append(pieces[:, 0].searchsorted(starts), len(pieces))
            for (start, stop), post in zip(pairwise(bounds.tolist()), posts, strict=True):
                if start == stop:
                    continue
                if taught is not None:
                    mixed = mix_targets(post, taught[start:stop, 1].max(), self.teacher_weight)
                    post = np.where(is_toxic, mixed, post)
                targets[start + logits[start:stop, n_own:].argmax(axis=0), columns] = post
            first += len(pieces)
        return targets

    def get_loss(self, examples: Iterable[Example], scores: RangeLogits) -> tuple[float, Any]:
        examples, logits = list(examples), self._as_columns(scores)
        targets = self._find_all_targets(examples, scores)
        # A later tagger can then learn from this one, without running it a second time.
        self.set_annotations([eg.predicted for eg in examples], self.make_records(scores))
        fixed = {TOXIC: 1.0, SEVERITY: _SEVERITY_WEIGHT}
        weights = [fixed.get(label, self.type_weight) for label in self.piece_labels]
        weights += [self.post_weights.get(label, self.type_weight) for label in self.post_labels]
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


def _find_labels(examples: Iterable[Example]) -> tuple[list[str], list[str]]:
    """Those that the references have for their characters, and for their posts."""
    graded: set[str] = set()
    cats: set[str] = set()
    for example in examples:
        graded.update(graded_labels(example.reference))
        cats.update(example.reference.cats)
    return sorted(graded - {TOXIC}), [label for label in POST_LABELS if label in cats]


def _rows_of(ranges: Sequence[Ranges]) -> list[slice]:
    bounds = np.cumsum([0, *map(len, ranges)]).tolist()
    return [slice(start, stop) for start, stop in pairwise(bounds)]
