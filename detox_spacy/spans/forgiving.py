"""Scores a post without the words that a policy allows or ignores, so that they excuse no other."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace

import numpy as np
import regex
from spacy.language import Language
from spacy.tokens import Doc

from ..arrays import Bools, Ranges, cover_ranges, find_stretches
from ..labels import IDENTITY_ATTACK, POST_CUTOFF, TOXIC, TYPES, label_to_type
from ..policy.verdict import Policy
from ..scores import ScoredRanges
from ..text.view import View
from .offsets import share_covered, widen_to_tokens

# Takes a post and another version of its text. It gives None if the models are not at hand.
Rescore = Callable[[Doc, str], ScoredRanges | None]

# One rude word draws the score away from the next, which shows once the first is gone.
_MAX_ROUNDS = 3
# A word that scores less is not why its post would be flagged.
_FAINT = 0.1
# Swearing at a group is the whole attack, and nothing is left of it without the word. These are
# as hostile, and are not rude.
_STAND_INS = {"en": "awful", "es": "horrible"}
_CLAUSE_START = regex.compile(r"(?<=(?:^|[.,!?¡¿;:\n])\s{0,8})")
_CLAUSE_END = regex.compile(r"[.,!?;:]++\s*+|\s*+$")


@dataclass
class Rescorer:
    """Runs a pipeline as far as the component named `scores_from`."""

    nlp: Language
    scores_from: str

    def __call__(self, post: Doc, text: str) -> ScoredRanges | None:
        names = [getattr(pipe, "name", name) for name, pipe in self.nlp.components]
        if self.scores_from not in names:
            return None
        doc = self.nlp.tokenizer(text)
        for name, pipe in self.nlp.components[: names.index(self.scores_from) + 1]:
            # A caller may run one component at a time, with the others disabled.
            if name not in self.nlp.disabled or ScoredRanges.is_on(post, name):
                doc = pipe(doc)
        is_scored = ScoredRanges.is_on(doc, self.scores_from)
        return ScoredRanges.from_doc(doc, self.scores_from) if is_scored else None


def forgive(
    doc: Doc, record: ScoredRanges, policy: Policy, rescore: Rescore
) -> tuple[ScoredRanges, Bools | None]:
    """The scores of the rest of the post, and which characters are forgiven, if any are."""
    if not policy.allow.entries and not policy.ignore:
        return record, None
    allowed = widen_to_tokens(doc, policy.allow.find(doc))
    if not len(allowed) and not policy.ignore:
        return record, None
    text = doc.text
    removed = np.zeros(len(text), bool)
    for _ in range(_MAX_ROUNDS):
        blamed = _find_blamed(doc, len(text), record, allowed, policy.ignore)
        if not (blamed & ~removed).any():
            break
        removed |= blamed
        record = _read(doc, text, removed, "", rescore) or _scale_down(record, removed)
    if removed.any() and IDENTITY_ATTACK in record.cats.keys() - policy.ignore:
        softened = _read(doc, text, removed, _STAND_INS.get(doc.lang_, _STAND_INS["en"]), rescore)
        if softened and _is_worse_attack(softened, record):
            record = softened
    if not (forgiven := removed | cover_ranges(allowed, len(text))).any():
        return record, None
    rest = record.scores[TOXIC] * (share_covered(record.ranges, forgiven) == 0)
    return replace(record, scores={**record.scores, TOXIC: rest}), forgiven


def _find_blamed(
    doc: Doc, length: int, record: ScoredRanges, allowed: Ranges, ignore: Collection[str]
) -> Bools:
    """The allowed matches and the words of ignored types that count against the post."""
    scores = record.scores[TOXIC]
    counts = scores >= np.clip(scores.max(initial=0), _FAINT, POST_CUTOFF)
    words = allowed[share_covered(allowed, cover_ranges(record.ranges[counts], length)) > 0]
    if ignore and (types := list(filter(label_to_type, record.scores))):
        is_ignored = np.array([label_to_type(label) in ignore for label in types])
        counts &= is_ignored[np.argmax([record.scores[label] for label in types], axis=0)]
        words = np.concatenate([words, widen_to_tokens(doc, record.ranges[counts])])
    return cover_ranges(words, length)


def _read(
    doc: Doc, text: str, removed: Bools, stand_in: str, rescore: Rescore
) -> ScoredRanges | None:
    """An exclamation that stands alone always goes whole, with its punctuation."""
    edits, position = [], 0
    for start, end in find_stretches(removed).tolist():
        start = max(start, position)
        alone = _CLAUSE_START.match(text, pos=start) and _CLAUSE_END.match(text, pos=end)
        position = max(start, alone.end() if alone else end)
        edits.append((start, position, "" if alone else stand_in))
    if stand_in and not any(replacement for *_, replacement in edits):
        return None
    view = View.of(text).edit(edits)
    record = rescore(doc, view.text)
    return record and replace(record, ranges=view.to_original(record.ranges))


def _scale_down(record: ScoredRanges, removed: Bools) -> ScoredRanges:
    """For scores that no component of the pipeline gave: the post is as toxic as the rest of it."""
    scores = record.scores[TOXIC]
    rest = scores * (share_covered(record.ranges, removed) == 0)
    cats = {label: score * float(rest.max() / scores.max()) for label, score in record.cats.items()}
    return replace(record, scores={**record.scores, TOXIC: rest}, cats=cats)


def _is_worse_attack(softened: ScoredRanges, plain: ScoredRanges) -> bool:
    likeliest = max(TYPES, key=lambda label: softened.cats.get(label, 0))
    return likeliest == IDENTITY_ATTACK and softened.cats.get(TOXIC, 0) > plain.cats.get(TOXIC, 0)
