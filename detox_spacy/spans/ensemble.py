"""`detox_span_ensemble`: combines taggers character by character, whatever their vocabularies."""

from collections import defaultdict
from collections.abc import Callable, Sequence

import numpy as np
from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc

from ..arrays import Floats, Ints, Ranges, find_highest
from ..scores import ScoredRanges
from .rules import EnsembleRule


def _spread(ranges: Ranges, scores: Floats, cuts: Ints) -> Floats:
    """The highest score over each stretch between two cuts, or 0 where there is none."""
    return find_highest(cuts.searchsorted(ranges), scores, max(len(cuts) - 1, 0), otherwise=0)


def combine(records: Sequence[ScoredRanges], rule: EnsembleRule) -> ScoredRanges:
    """Cut the text wherever any member does. Each label comes from the members that score it."""
    every_range = np.concatenate([record.ranges for record in records])
    cuts = np.unique(every_range)
    scored = _spread(every_range, np.ones(len(every_range)), cuts) > 0
    pieces, posts = defaultdict(list), defaultdict(list)
    for record in records:
        for label, scores in record.scores.items():
            pieces[label].append(_spread(record.ranges, scores, cuts)[scored])
        for label, score in record.cats.items():
            posts[label].append([score])
    return ScoredRanges(
        ranges=np.stack([cuts[:-1], cuts[1:]], axis=1)[scored],
        scores={label: rule(np.stack(rows)) for label, rows in pieces.items()},
        cats={label: float(rule(np.array(rows))[0]) for label, rows in posts.items()},
    )


@Language.factory(
    "detox_span_ensemble",
    default_config={"members": [], "rule": {"@misc": "detox.MajorityRule.v1"}},
)
class SpanEnsemble(Pipe):
    """Reads its members' scores by name, and stores its own under its name."""

    def __init__(self, nlp: Language, name: str, *, members: list[str], rule: Callable) -> None:
        if not members or len(set(members)) < len(members):
            raise ValueError(f"members must name each tagger of '{name}' once, not {members}.")
        self.name = name
        self.members = list(members)
        self.rule = rule

    def __call__(self, doc: Doc) -> Doc:
        records = [ScoredRanges.from_doc(doc, member) for member in self.members]
        combine(records, self.rule).to_doc(doc, self.name)
        return doc
