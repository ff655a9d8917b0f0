"""`detox_stacker`: combines several classifiers' probabilities into one."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Corpus, Example

from ..arrays import Floats, sigmoid
from ..labels import OFFENSIVE, POST_CUTOFF
from ..pipes import FittedPipe
from ..scores import ScoredRanges
from .combiners import fit_calibrated
from .labels import read_gold, write_probability
from .scorer import SCORE_WEIGHTS


@Language.factory(
    "detox_stacker",
    assigns=["doc.cats"],
    default_config={
        "combiner": {"@misc": "detox.SvmCombiner.v1"},
        "label": OFFENSIVE,
        "scorer": {"@scorers": "detox.OffensiveScorer.v1"},
    },
    default_score_weights=SCORE_WEIGHTS,
)
class Stacker(FittedPipe):
    """Reads its members' probabilities by their names, and writes `doc.cats[label]`.

    A post has the label if that probability reaches `threshold`, which is fitted too.
    """

    format_version = 2
    stored = ("weights", "bias", "threshold")

    def __init__(
        self,
        nlp: Language,
        name: str,
        *,
        members: list[str],
        combiner: Callable,
        label: str,
        scorer: Callable | None,
    ) -> None:
        if not members or len(set(members)) < len(members):
            raise ValueError(f"members must name one or more distinct components, not {members}.")
        self.name = name
        self.members = list(members)
        self.combiner = combiner
        self.label = label
        self.scorer = scorer
        self.weights: dict[str, float] = {}
        self.bias = 0.0
        self.threshold = POST_CUTOFF

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        held_out: str | None = None,
    ) -> None:
        """Fit on the corpus at `held_out`. The training examples would flatter every member."""
        if nlp is None or held_out is None or not Path(held_out).exists():
            raise ValueError(
                f"'{self.name}' is fitted on posts that its members were not trained on. Set "
                f"held_out in [initialize.components.{self.name}] to such a corpus (it is "
                f"{held_out!r})."
            )
        examples, gold = read_gold(Corpus(held_out)(nlp), self.label)
        for member in self.members:
            if member not in nlp.component_names:
                raise ValueError(f"The member '{member}' is not among {nlp.component_names}.")
            # A corpus may carry a member's cached predictions.
            if all(ScoredRanges.is_on(example.reference, member) for example in examples):
                for example in examples:
                    ScoredRanges.from_doc(example.reference, member).to_doc(example.x, member)
            else:
                pipe: Any = nlp.get_pipe(member)
                list(pipe.pipe((example.x for example in examples), batch_size=nlp.batch_size))
        probabilities = np.array([self._read_members(example.x) for example in examples])
        weights, self.bias, self.threshold = fit_calibrated(self.combiner, probabilities, gold)
        self.weights = dict(zip(self.members, weights.tolist(), strict=True))

    def _read_members(self, doc: Doc) -> Floats:
        probabilities = []
        for member in self.members:
            cats = ScoredRanges.from_doc(doc, member).cats
            if self.label not in cats:
                raise ValueError(f"'{member}' scores {list(cats)}, not the label '{self.label}'.")
            probabilities.append(cats[self.label])
        return np.array(probabilities)

    def __call__(self, doc: Doc) -> Doc:
        if self.weights.keys() != set(self.members):
            raise ValueError(
                f"'{self.name}' is not fitted for the members {self.members}. "
                "Build the pipeline with `spacy assemble`."
            )
        weights = [self.weights[member] for member in self.members]
        probability = sigmoid(self._read_members(doc) @ weights + self.bias)
        write_probability(doc, self.name, self.label, float(probability))
        return doc

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        settings = {**kwargs, "label": self.label, "threshold": self.threshold}
        return self.scorer(examples, **settings) if self.scorer else {}
