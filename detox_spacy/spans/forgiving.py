"""Takes the words that a policy allows out of a post's scores."""

from dataclasses import replace

import numpy as np
from spacy.tokens import Doc

from ..arrays import Bools
from ..labels import TOXIC
from ..policy.verdict import Policy
from ..scores import ScoredRanges
from .candidates import cover_with_tokens
from .offsets import share_covered


def forgive(doc: Doc, record: ScoredRanges, policy: Policy) -> tuple[ScoredRanges, Bools | None]:
    """The scores of the rest of the post, and which characters are forgiven, if any are."""
    if not (matches := cover_with_tokens(doc, policy.allow.find(doc))):
        return record, None
    forgiven = np.zeros(len(doc.text), dtype=bool)
    for match in matches:
        forgiven[slice(*match.ranges[0])] = True
    scores = record.scores[TOXIC]
    rest = scores * (share_covered(record.ranges, forgiven) == 0)
    # A post whose worst word is allowed is only as toxic as the rest of it.
    share = float(rest.max() / scores.max()) if scores.any() else 1
    cats = {label: score * share for label, score in record.cats.items()}
    return replace(record, scores={**record.scores, TOXIC: rest}, cats=cats), forgiven
