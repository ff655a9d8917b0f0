"""Which of a moderator's decisions the norms follow, and why not the others."""

from collections.abc import Sequence
from typing import NamedTuple

from ...arrays import Bools
from ...labels import POST_CUTOFF
from ...spans.norms import Features, Norms


class Cause(NamedTuple):
    cause: str
    remedy: str


_ATTACK = Cause(
    "Still flagged, since adapting never lowers what reads as an attack on an identity.",
    "Allow the phrase in a policy.",
)
_TOO_FEW_FINE = Cause(
    "Still flagged, since too few posts like them were found fine.",
    "Decide more posts with the same words, or allow those words in a policy.",
)
_NO_TRIGGER = Cause(
    "Still passed, since their words are too ordinary to flag, or are in too few toxic posts.",
    "Block the phrase in a policy, decide more posts with it, or lower the threshold.",
)
_TOO_FEW_TOXIC = Cause(
    "Still passed, since too few posts like them were found toxic.",
    "Decide more posts with the same words, or block those words in a policy.",
)
_NOW_FLAGGED = Cause(
    "Flagged only now, since they are like posts that you found toxic.",
    "Check those decisions, or allow the phrase in a policy.",
)
_NOW_PASSED = Cause(
    "Passed only now, since they are like posts that you found fine.",
    "Check those decisions, or block the phrase in a policy.",
)


class Corrections(NamedTuple):
    """A correction is a decision against the pipeline's verdict.

    `unfollowed` has the indices of the posts on the wrong side, corrections or not, by cause.
    """

    total: int
    followed: int
    unfollowed: dict[Cause, list[int]]


def _explain(post: Features, is_toxic: bool, norms: Norms) -> Cause:
    if (post.score >= POST_CUTOFF) == is_toxic:
        return _NOW_PASSED if is_toxic else _NOW_FLAGGED
    if is_toxic:
        return _TOO_FEW_TOXIC if norms.may_flag(post) else _NO_TRIGGER
    return _ATTACK if norms.is_guarded(post) else _TOO_FEW_FINE


def check_corrections(posts: Sequence[Features], gold: Bools, norms: Norms) -> Corrections:
    total = followed = 0
    unfollowed: dict[Cause, list[int]] = {}
    for index, (post, is_toxic) in enumerate(zip(posts, gold.tolist(), strict=True)):
        is_right = (norms.score(post) >= POST_CUTOFF) == is_toxic
        if (post.score >= POST_CUTOFF) != is_toxic:
            total, followed = total + 1, followed + is_right
        if not is_right:
            unfollowed.setdefault(_explain(post, is_toxic, norms), []).append(index)
    return Corrections(total, followed, unfollowed)
