"""`detox_aux_textcat`: classifies a post paired with an auxiliary sentence."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example, validate_examples, validate_get_examples
from thinc.api import Model, Optimizer, set_dropout_rate
from thinc.types import Floats2d

from ..arrays import Floats, sigmoid
from ..labels import OFFENSIVE
from ..pipes import VersionedPipe
from .labels import gold_value, read_gold, write_probability
from .models import Pair
from .scorer import SCORE_WEIGHTS
from .sentences import SentenceBuilder

Doc.set_extension("aux_sentences", default={}, force=True)


class Predictions(NamedTuple):
    probabilities: Floats
    sentences: Sequence[str | None]


@Language.factory(
    "detox_aux_textcat",
    assigns=["doc.cats", "doc._.aux_sentences"],
    default_config={
        "model": {
            "@architectures": "detox.PairClassifier.v1",
            "name": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
            "pooling": "mean",
        },
        "builder": {"@misc": "detox.NoSentence.v1"},
        "label": OFFENSIVE,
        "loss": {"@losses": "detox.CrossEntropyLoss.v1"},
        "scorer": {"@scorers": "detox.OffensiveScorer.v1"},
    },
    default_score_weights=SCORE_WEIGHTS,
)
class AuxTextCategorizer(VersionedPipe):
    """Writes `doc.cats[label]`, and the sentence it used to `doc._.aux_sentences[name]`."""

    format_version = 1

    def __init__(
        self,
        nlp: Language,
        name: str,
        *,
        model: Model,
        builder: Any,
        label: str,
        loss: Callable,
        scorer: Callable | None,
    ) -> None:
        super().__init__(nlp.vocab, model, name)
        self.builder: SentenceBuilder = builder
        self.label = label
        self.loss = loss
        self.scorer = scorer

    @property
    def labels(self) -> tuple[str]:
        return (self.label,)

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None
    ) -> None:
        validate_get_examples(get_examples, "AuxTextCategorizer.initialize")
        examples, gold = read_gold(get_examples(), self.label)
        self.cfg["builder"] = self.builder.fit([eg.predicted for eg in examples], gold.tolist())
        self.restore()
        self.model.initialize()

    def restore(self) -> None:
        if "builder" in self.cfg:
            self.builder.load(self.cfg["builder"])

    def _make_pairs(self, docs: Sequence[Doc]) -> list[Pair]:
        if "builder" not in self.cfg:
            raise ValueError(f"'{self.name}' is not trained. Initialize it, or load a pipeline.")
        return list(zip(docs, self.builder(docs), strict=True)) if docs else []

    def predict(self, docs: Iterable[Doc]) -> Predictions:
        pairs = self._make_pairs(list(docs))
        logits = self.model.ops.to_numpy(self.model.predict(pairs))[:, 0]
        return Predictions(sigmoid(logits), [sentence for _, sentence in pairs])

    def set_annotations(self, docs: Iterable[Doc], scores: Predictions) -> None:
        for doc, probability, sentence in zip(docs, *scores, strict=True):
            write_probability(doc, self.name, self.label, probability)
            doc._.aux_sentences = {**doc._.aux_sentences, self.name: sentence}

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        losses = {} if losses is None else losses
        examples = list(examples)
        validate_examples(examples, "AuxTextCategorizer.update")
        set_dropout_rate(self.model, drop)
        pairs = self._make_pairs([example.predicted for example in examples])
        logits, backprop = self.model.begin_update(pairs)
        loss, d_logits = self.get_loss(examples, logits)
        backprop(d_logits)
        if sgd:
            self.finish_update(sgd)
        losses[self.name] = losses.get(self.name, 0.0) + loss
        return losses

    def get_loss(self, examples: Iterable[Example], scores: Floats2d) -> tuple[float, Any]:
        targets = [
            gold_value(example, self.label) if self.label in example.reference.cats else np.nan
            for example in examples
        ]
        gold = np.array(targets, np.float32)
        labelled, value = ~np.isnan(gold), 0.0
        d_logits: Any = np.zeros(scores.shape, np.float32)
        if labelled.any():
            logits = self.model.ops.to_numpy(scores)[labelled, 0]
            d_logits[labelled, 0], value = self.loss(logits, gold[labelled])
        return value, self.model.ops.asarray2f(d_logits)

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        return self.scorer(examples, **{**kwargs, "label": self.label}) if self.scorer else {}
