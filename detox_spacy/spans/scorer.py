"""The metric of SemEval-2021 Task 5, the views of it in Bansal et al. (2021), and post metrics."""

from collections.abc import Callable, Iterable, Sequence
from statistics import fmean
from typing import Any, NamedTuple

from spacy.scorer import PRFScore
from spacy.training import Example
from spacy.util import registry

from ..arrays import Bools
from ..labels import POST_CUTOFF, POST_ONLY, TOXIC, TYPES
from ..metrics import auc, pair_scores, score_class
from .offsets import SPANS_KEY, char_mask, share_covered, token_ranges


class PostScore(NamedTuple):
    p: float
    r: float
    f: float


def score_post(*, common: int, predicted: int, gold: int) -> PostScore:
    """Score one post from its counts of characters. Empty gold and empty prediction score 1."""
    if not predicted or not gold:
        return PostScore(*[float(predicted == gold)] * 3)
    return PostScore(common / predicted, common / gold, 2 * common / (predicted + gold))


def compare_masks(predicted: Bools, gold: Bools) -> PostScore:
    common = int((predicted & gold).sum())
    return score_post(common=common, predicted=int(predicted.sum()), gold=int(gold.sum()))


def _average(posts: Sequence[PostScore]) -> dict[str, float | None]:
    return {
        name: fmean(post[i] for post in posts) if posts else None
        for i, name in enumerate(PostScore._fields)
    }


def _score_posts(examples: Sequence[Example]) -> dict[str, Any]:
    """Nothing, unless the pipeline scores posts and the corpus labels them."""
    scores: dict[str, Any] = {}
    for label in (TOXIC, *TYPES, *POST_ONLY):
        gold, predicted = pair_scores(examples, label)
        if len(gold):
            prf = score_class(gold, predicted >= POST_CUTOFF).to_dict()
            area = auc(gold, predicted) if gold.any() and not gold.all() else None
            scores |= {f"cats_{label}_{name}": v for name, v in {**prf, "auc": area}.items()}
            # The tables that `spacy evaluate` prints.
            scores.setdefault("cats_f_per_type", {})[label] = prf
            scores.setdefault("cats_auc_per_type", {})[label] = area
    return scores


def score_spans(
    examples: Iterable[Example], *, spans_key: str = SPANS_KEY, **kwargs: Any
) -> dict[str, Any]:
    examples = list(examples)
    with_gold: list[PostScore] = []
    without_gold: list[PostScore] = []
    tokens = PRFScore()
    for example in examples:
        if spans_key not in example.reference.spans:
            continue
        gold = char_mask(example.reference, spans_key)
        predicted = char_mask(example.predicted, spans_key)
        (with_gold if gold.any() else without_gold).append(compare_masks(predicted, gold))
        words = token_ranges(example.predicted, skip_space=True)
        is_gold, is_predicted = share_covered(words, gold) > 0, share_covered(words, predicted) > 0
        tokens.tp += int((is_gold & is_predicted).sum())
        tokens.fp += int((~is_gold & is_predicted).sum())
        tokens.fn += int((is_gold & ~is_predicted).sum())

    posts = with_gold + without_gold
    views = {
        "gold": ("posts with a gold span", _average(with_gold)),
        "empty": ("posts without one", _average(without_gold)),
        "token": ("tokens", tokens.to_dict() if posts else _average([])),
    }
    prefix = f"spans_{spans_key}"
    return {
        **_score_posts(examples),
        **{f"{prefix}_{name}": value for name, value in _average(posts).items()},
        **{f"{prefix}_{name}_f": scores["f"] for name, (_, scores) in views.items()},
        # `spacy evaluate` prints no key of ours but this table.
        f"{prefix}_per_type": {
            title: scores for title, scores in views.values() if scores["f"] is not None
        },
    }


@registry.scorers("detox.SpanScorer.v1")
def make_span_scorer() -> Callable[..., dict[str, Any]]:
    return score_spans
