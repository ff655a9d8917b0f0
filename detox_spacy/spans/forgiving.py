"""Scores a post without the words that a policy allows or ignores, so that they excuse no other."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np
import regex
from spacy.language import Language
from spacy.tokens import Doc

from ..arrays import Bools, Ranges, cover_ranges, find_stretches
from ..labels import IDENTITY_ATTACK, POST_CUTOFF, THREAT, TOXIC, TYPES, label_to_type
from ..policy.verdict import Cats, Policy
from ..scores import ScoredRanges
from ..text.view import View
from .offsets import share_covered, widen_to_tokens

# Takes a post and other texts, and gives the scores of each: none if the models are not at hand.
Rescore = Callable[[Doc, Sequence[str]], list[ScoredRanges]]
# The same for one post.
Score = Callable[[Sequence[str]], list[ScoredRanges]]

# One rude word draws the score away from the next, which shows once the first is gone.
_MAX_ROUNDS = 3
# A word that scores less is not why its post would be flagged.
_FAINT = 0.1
# Swearing can be the whole attack or threat, and nothing is then left of it without the word.
# These are as hostile, and are not rude.
_STAND_INS = {
    "en": {IDENTITY_ATTACK: "awful", THREAT: "punch"},
    "es": {IDENTITY_ATTACK: "horrible", THREAT: "golpear"},
}
# A stand-in is not what was typed, so this much counts where the typed text scores high too.
_HINT = 0.3
_MUCH_LESS, _SURE = 0.75, 0.75
_CLAUSE = regex.compile(r"[^\s.,!?¡¿;:](?:[^.,!?¡¿;:\n]|[.,!?;:](?=\w))*+")
_CLAUSE_START = regex.compile(r"(?<=(?:^|[.,!?¡¿;:\n])\s{0,8})")
_CLAUSE_END = regex.compile(r"[.,!?;:]++\s*+|\s*+$")


@dataclass
class Rescorer:
    """Runs a pipeline as far as the component named `scores_from`."""

    nlp: Language
    scores_from: str

    def __call__(self, post: Doc, texts: Sequence[str]) -> list[ScoredRanges]:
        names = [getattr(pipe, "name", name) for name, pipe in self.nlp.components]
        if not texts or self.scores_from not in names:
            return []
        docs = list(map(self.nlp.tokenizer, texts))
        for name, pipe in self.nlp.components[: names.index(self.scores_from) + 1]:
            # A caller may run one component at a time, with the others disabled.
            if name not in self.nlp.disabled or ScoredRanges.is_on(post, name):
                docs = list(pipe.pipe(docs) if hasattr(pipe, "pipe") else map(pipe, docs))
        scored = (doc for doc in docs if ScoredRanges.is_on(doc, self.scores_from))
        return [ScoredRanges.from_doc(doc, self.scores_from) for doc in scored]


def forgive(
    doc: Doc, record: ScoredRanges, policy: Policy, score: Score
) -> tuple[ScoredRanges, Bools | None]:
    """The scores of the rest of the post, and which characters are forgiven, if any are."""
    if not policy.allow.entries and not policy.ignore:
        return record, None
    allowed = widen_to_tokens(doc, policy.allow.find(text := doc.text))
    if not len(allowed) and not policy.ignore:
        return record, None
    stand_ins = _STAND_INS.get(doc.lang_, _STAND_INS["en"])
    typed, cats = record, record.score_post()
    may_threaten = THREAT in cats.keys() - policy.ignore and (
        cats[THREAT] >= _FAINT / 2 or _is_plain_abuse(cats)
    )
    removed, threatening = np.zeros((2, len(text)), bool)
    for _ in range(_MAX_ROUNDS):
        blamed = _find_blamed(doc, len(text), record, allowed, policy.ignore)
        blamed &= ~removed & ~threatening
        if may_threaten and blamed.any():
            threatening |= _find_threats(text, blamed, stand_ins[THREAT], score)
        if not (blamed & ~threatening).any():
            break
        removed |= blamed & ~threatening
        record = _read(text, removed, "", score) or _scale_down(record, removed)
    if removed.any() and IDENTITY_ATTACK in record.cats.keys() - policy.ignore:
        softened = _read(text, removed, stand_ins[IDENTITY_ATTACK], score)
        record = _choose_attack(typed, softened, record) if softened else record
    if threatening.any():
        record = _as_threat(record, threatening)
    if not (forgiven := (removed | cover_ranges(allowed, len(text))) & ~threatening).any():
        return record, None
    rest = record.scores[TOXIC] * (share_covered(record.ranges, forgiven) == 0)
    return replace(record, scores={**record.scores, TOXIC: rest}), forgiven


def _find_threats(text: str, blamed: Bools, stand_in: str, score: Score) -> Bools:
    """The blamed words of each clause that is a threat, and is much less of one without them.

    Models take swearing for swearing, so the clause is also read with a violent word in its place.
    """
    clauses = [
        clause.span() for clause in _CLAUSE.finditer(text) if blamed[slice(*clause.span())].any()
    ]
    versions = []
    for start, end in clauses:
        view, words = View.of(text[start:end]), find_stretches(blamed[start:end]).tolist()
        without = view.edit((i, j, "") for i, j in words)
        # A word in -ing only adds force, and is not the verb of a threat.
        violent = view.edit((i, j, stand_in * (view.text[i:j][-3:] != "ing")) for i, j in words)
        versions.append([view.text, without.text, violent.text])
    distinct = list(dict.fromkeys(chain.from_iterable(versions)))
    cats = {
        own: record.score_post() for own, record in zip(distinct, score(distinct), strict=False)
    }
    found = np.zeros(len(text), bool)
    for (start, end), own in zip(clauses, versions, strict=True):
        if cats and _needs_word(*(cats[version] for version in own)):
            found[start:end] = blamed[start:end]
    return found


def _needs_word(typed: Cats, without: Cats, violent: Cats) -> bool:
    if typed[THREAT] >= _FAINT and (typed[THREAT] + violent[THREAT]) / 2 >= _HINT:
        return without[THREAT] < max(POST_CUTOFF, _MUCH_LESS * typed[THREAT])
    # Urging someone to harm themselves is scored as an insult.
    return _is_plain_abuse(typed) and _is_plain_abuse(violent) and without[TOXIC] < POST_CUTOFF


def _is_plain_abuse(cats: Cats) -> bool:
    """Surely toxic, and not for swearing."""
    return cats.get(TOXIC, 0) >= _SURE and cats.get("profanity", 0) < POST_CUTOFF


def _as_threat(record: ScoredRanges, threatening: Bools) -> ScoredRanges:
    """Gives these characters' pieces that type alone, so that no ignored one hides their span."""
    inside = share_covered(record.ranges, threatening) > 0
    types = {
        label: np.where(inside, label == THREAT, scores)
        for label, scores in record.scores.items()
        if label_to_type(label)
    }
    return replace(record, scores={**record.scores, **types})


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


def _read(text: str, removed: Bools, stand_in: str, score: Score) -> ScoredRanges | None:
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
    record = next(iter(score([view.text])), None)
    return record and replace(record, ranges=view.to_original(record.ranges))


def _scale_down(record: ScoredRanges, removed: Bools) -> ScoredRanges:
    """For scores that no component of the pipeline gave: the post is as toxic as the rest of it."""
    scores = record.scores[TOXIC]
    rest = scores * (share_covered(record.ranges, removed) == 0)
    cats = {label: score * float(rest.max() / scores.max()) for label, score in record.cats.items()}
    return replace(record, scores={**record.scores, TOXIC: rest}, cats=cats)


def _choose_attack(typed: ScoredRanges, softened: ScoredRanges, rest: ScoredRanges) -> ScoredRanges:
    """The reading with a stand-in if it is an attack on an identity, and otherwise the rest."""
    attack, plain = softened.score_post()[IDENTITY_ATTACK], rest.cats.get(TOXIC, 0)
    likeliest = max(TYPES, key=lambda label: softened.cats.get(label, 0))
    if softened.cats.get(TOXIC, 0) <= plain:
        return rest
    if plain < POST_CUTOFF <= (as_typed := typed.score_post()[IDENTITY_ATTACK]):
        if attack >= _SURE:
            return softened
        # The stand-in may make poor grammar of an attack, and so a faint one.
        is_hinted = attack >= _HINT and rest.score_post()[IDENTITY_ATTACK] >= 2 * _FAINT
        if is_hinted or (as_typed >= _SURE and attack >= 2 * _FAINT):
            return replace(softened, cats=typed.cats)
    return softened if likeliest == IDENTITY_ATTACK else rest
