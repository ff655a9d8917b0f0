"""From labelled posts to norms, and to scores for posts that the norms were not learnt from."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import compress
from typing import NamedTuple

import numpy as np
from scipy.special import bdtrc

from ...arrays import Bools, Floats
from ...labels import POST_CUTOFF
from ...spans.norms import MAX_GRAVITY, Features, Norms
from ...spans.play import Play
from .head import MIN_POSTS_A_WORD, Posts, fit_head, folds
from .vocabulary import Vocabulary, count_posts

# A trigger is in this many toxic posts, and in so many for each fine one.
_MIN_TRIGGER_POSTS = 3
# A neutral word must also be this unlikely to have so many toxic posts by chance.
_MAX_CHANCE = 0.01
# The share of friendly posts that may have any of the triggers, and so be flagged anew.
_TRIGGER_BUDGET = 0.007
_GUARDED = Norms(max_gravity=MAX_GRAVITY)


class Seen(NamedTuple):
    """What the pipeline made of a post."""

    features: Features
    marked: set[str]


Learner = Callable[[Sequence[Seen], Bools, Vocabulary], Norms]


def _split(seen: Sequence[Seen], gold: Bools) -> tuple[list[Seen], list[Seen]]:
    return list(compress(seen, gold)), list(compress(seen, ~gold))


def _choose_triggers(
    toxic: Sequence[Seen], fine: Sequence[Seen], weights: dict[str, float], vocabulary: Vocabulary
) -> frozenset[str]:
    """The words that explain most of the missed posts, for as long as the budget lasts."""
    missed = [post for post in toxic if post.features.score < POST_CUTOFF]
    pro, con, needs = (count_posts(p.features.words for p in ps) for ps in (toxic, fine, missed))

    def is_backed(word: str) -> bool:
        if weights.get(word, 0) <= 0 or pro[word] < _MIN_TRIGGER_POSTS * max(con[word], 1):
            return False
        chance = bdtrc(pro[word] - 1, pro[word] + con[word], len(toxic) / (len(toxic) + len(fine)))
        return chance <= _MAX_CHANCE or not vocabulary.is_neutral(word)

    triggers, budget = set(), _TRIGGER_BUDGET
    for word in sorted(filter(is_backed, needs), key=lambda w: (-needs[w] * weights[w], w)):
        if (share := vocabulary.share_of_posts(word)) <= budget:
            triggers.add(word)
            budget -= share
    return frozenset(triggers)


def _learn_play(toxic: Sequence[Seen], fine: Sequence[Seen], vocabulary: Vocabulary) -> Play:
    cleared, upheld = ([p.features.threat for p in ps if p.features.threat] for ps in (fine, toxic))
    violent = [word for threat in cleared for word in threat if word.is_violent]
    play = Play(
        phrases=frozenset(word.phrase for word in violent),
        contexts=frozenset(word.context for threat in cleared for word in threat),
    )
    # Without a list of the words that make a threat real, each must keep its cleared context.
    if not cleared or not vocabulary.real_life:
        return play
    pro, con = (count_posts([word.text for word in t] for t in ts) for ts in (cleared, upheld))
    counts = count_posts(post.features.words for post in fine)
    # A rare word of a single post could be private.
    familiar = {w for w, n in counts.items() if n >= MIN_POSTS_A_WORD or vocabulary.is_common(w)}
    abusive = count_posts(post.features.words for post in toxic)
    # A word that the community objects to must not pass in the shelter of a game's threat.
    harmless = {
        word
        for word in familiar
        if pro[word] > con[word] or (not con[word] and counts[word] > abusive[word])
    }
    harmless = set(filter(str.isalnum, harmless | vocabulary.stop_words)) - vocabulary.real_life
    carriers = harmless & {*(word.text for word in violent), *vocabulary.stop_words}
    return replace(play, violent=frozenset(carriers), harmless=frozenset(harmless))


def learn_play(seen: Sequence[Seen], gold: Bools, vocabulary: Vocabulary) -> Norms:
    """Norms that change nothing but the threats that are play."""
    weights = [0.0] * len(seen[0].features.signals)
    play = _learn_play(*_split(seen, gold), vocabulary)
    return replace(_GUARDED, weights=weights, triggers=frozenset(), play=play)


def learn_norms(seen: Sequence[Seen], gold: Bools, vocabulary: Vocabulary) -> Norms:
    features = [post.features for post in seen]
    # The regression cannot lower these, and in trying it would lower everything like them.
    is_stuck = np.array([p.score >= POST_CUTOFF and _GUARDED.is_guarded(p) for p in features])
    head = fit_head(Posts(features, gold, vocabulary.is_basic), gold | ~is_stuck)
    triggers = _choose_triggers(*_split(seen, gold), head.words, vocabulary)
    return replace(learn_play(seen, gold, vocabulary), **head._asdict(), triggers=triggers)


def score_held_out(
    learn: Learner, seen: Sequence[Seen], gold: Bools, vocabulary: Vocabulary
) -> Floats:
    scores = np.zeros(len(gold))
    for held_out in folds(gold, np.ones(len(gold), bool)):
        norms = learn(list(compress(seen, ~held_out)), gold[~held_out], vocabulary)
        scores[held_out] = [norms.score(post.features) for post in compress(seen, held_out)]
    return scores
