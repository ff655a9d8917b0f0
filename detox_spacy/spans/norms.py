"""What an adapter has learnt, and the score that it gives a post."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from spacy.tokens import Doc

from ..arrays import Floats, logit, sigmoid
from ..labels import IDENTITY_ATTACK, POST_CUTOFF, THREAT, TOXIC, TYPES
from ..scores import ScoredRanges
from .play import Play, Word, read_words

# A post with a higher score for either type may be a threat or an identity attack.
MAX_GRAVITY = 0.3
_SMALLEST = 1e-6
# Below this score, which type is likeliest says nothing.
_FAINTEST_THREAT = 0.2
_PLAY_FACTOR = 0.25


class Features(NamedTuple):
    """
    score: The tagger's, for the post.
    signals: They start with that score's logit, which the weights add to.
    words: The distinct tokens, in lower case.
    is_grave: Whether the post, or its worst word, is most likely a threat or an identity attack.
    gravity: The higher of its scores for those two types.
    threat: Its words in order if it reads as a threat, and not as an identity attack.
    """

    score: float
    signals: Floats
    words: list[str]
    is_grave: bool = False
    gravity: float = 0.0
    threat: Sequence[Word] = ()

    @property
    def word_value(self) -> float:
        return max(len(self.words), 1) ** -0.5


def clipped_logit(scores: Floats, smallest: float) -> Floats:
    return logit(np.clip(scores.astype(float), smallest, 1 - _SMALLEST))


def _likeliest_types(record: ScoredRanges) -> set[str]:
    """Of the post, and of its worst word."""
    views = [record.cats]
    if len(record.ranges):
        worst = record.scores[TOXIC].argmax()
        views.append({label: scores[worst] for label, scores in record.scores.items()})
    return {max(TYPES, key=lambda label: view.get(label, 0)) for view in views}


def read_features(doc: Doc, record: ScoredRanges, sure_score: float | None) -> Features:
    pieces, toxic = record.scores[TOXIC], record.score_post(sure_score)[TOXIC]
    worst, mean = pieces.max(initial=0), pieces.sum() / max(len(pieces), 1)
    types, likeliest = {k: record.cats.get(k, 0.0) for k in TYPES}, _likeliest_types(record)
    scores = clipped_logit(np.array([toxic, *types.values(), worst, mean]), _SMALLEST)
    is_threat = THREAT in likeliest or types[THREAT] > MAX_GRAVITY
    may_be_play = is_threat and IDENTITY_ATTACK not in likeliest and toxic >= _FAINTEST_THREAT
    return Features(
        score=toxic,
        signals=np.append(scores, np.log1p(len(pieces))),
        words=sorted({token.lower_ for token in doc if not token.is_space}),
        is_grave=not likeliest.isdisjoint([THREAT, IDENTITY_ATTACK]),
        gravity=max(types[THREAT], types[IDENTITY_ATTACK]),
        threat=read_words(doc.text, record) if may_be_play else (),
    )


@dataclass(frozen=True)
class Norms:
    """The defaults of the last three are how format 1 scored, which had none of them.

    weights, bias, words: A logistic regression, whose term is added to the post's logit.
    triggers: A post that the tagger passed can be flagged only if it has one of these words.
    max_gravity: A post is not lowered if its gravity is above this, or if it is grave.
    play: The threats that are lowered all the same.
    """

    weights: list[float] = field(default_factory=list)
    bias: float = 0.0
    words: dict[str, float] = field(default_factory=dict)
    triggers: frozenset[str] | None = None
    max_gravity: float = 1.0
    play: Play = field(default_factory=Play)

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Norms":
        regression = stored["weights"], stored["bias"], stored["words"]
        if stored.get("version", 1) == 1:
            return cls(*regression)
        triggers = None if stored["triggers"] is None else frozenset(stored["triggers"])
        play = Play(**{name: frozenset(members) for name, members in stored["play"].items()})
        return cls(*regression, triggers, stored["max_gravity"], play)

    def objection_to(self, word: str) -> float:
        return self.words.get(word, 0.0) if self.triggers is None or word in self.triggers else 0.0

    def is_guarded(self, post: Features) -> bool:
        return post.is_grave or post.gravity > self.max_gravity

    def may_flag(self, post: Features) -> bool:
        if self.triggers is None or post.score >= POST_CUTOFF:
            return True
        return not self.triggers.isdisjoint(post.words)

    def score(self, post: Features) -> float:
        if self.play.covers(post.threat):
            return _PLAY_FACTOR * post.score
        words = post.word_value * sum(self.words.get(word, 0) for word in post.words)
        score = float(sigmoid(post.signals[0] + post.signals @ self.weights + self.bias + words))
        if score <= post.score:
            return post.score if self.is_guarded(post) else score
        if self.may_flag(post):
            return score
        # Such posts keep their order, in the room that is left under the cutoff.
        rise = min((score - post.score) / (1 - post.score), 0.99)
        return post.score + rise * (POST_CUTOFF - post.score)
