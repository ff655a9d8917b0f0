"""Fits an adapter to labelled posts, says what it gains, and saves it in a pipeline."""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple, cast

import numpy as np
from spacy.language import Language

from ...arrays import Bools, Floats
from ...encoders.onnx import set_effort
from ...labels import EFFORTS, POST_CUTOFF, TOXIC
from ...metrics import auc, score_class
from ...moderator import in_batches, load_pipeline
from ...policy.names import read_choice
from ...spans.adapter import Adapter, Features
from ..replay import require_mapper
from ..saving import replacing_pipeline
from .head import Head, fit_head

_ADAPTER = "detox_adapter"
_MIN_POSTS, _MIN_OF_A_KIND = 100, 20
# A suggested word has this many posts that speak for it, and this share of its posts do.
_MIN_EVIDENCE, _MIN_AGREEMENT = 3, 0.8
_SUGGESTIONS = 15


class Seen(NamedTuple):
    """What the pipeline made of a post before it was adapted."""

    features: Features
    score: float
    marked: set[str]


class Adaptation(NamedTuple):
    """`before` and `after` have the precision, recall, F1 and AUC; `after` is cross-validated."""

    head: Head
    before: dict[str, float]
    after: dict[str, float]
    allow: list[str]
    block: list[str]

    @property
    def worse(self) -> list[str]:
        return [name for name in ("F1", "AUC") if self.after[name] < self.before[name]]


def _settings(nlp: Language) -> dict[str, object]:
    mapper = require_mapper(nlp)
    if any(isinstance(pipe, Adapter) for _, pipe in nlp.pipeline):
        raise ValueError(
            "That pipeline is already adapted. Adapt the original again, with the old files of "
            "decisions and the new."
        )
    return {"scores_from": mapper.scores_from, "sure_score": mapper.sure_score}


def load_at_effort(pipeline: str, effort: str | None) -> Language:
    """The config takes the effort too, since an adapter fits the scores that it was shown."""
    nlp = load_pipeline(pipeline)
    if effort is not None:
        set_effort(nlp, effort := read_choice("effort", effort, EFFORTS))
        for name in nlp.component_names:
            model = nlp.get_pipe_config(name).get("model", {})
            if model.get("@architectures") == "detox.OnnxTagger.v1":
                model["effort"] = effort
    return nlp


def check_labels(gold: Sequence[bool]) -> None:
    n_toxic, n_fine = sum(gold), len(gold) - sum(gold)
    if len(gold) < _MIN_POSTS or min(n_toxic, n_fine) < _MIN_OF_A_KIND:
        raise ValueError(
            f"There are too few labels: {n_toxic} toxic posts and {n_fine} fine ones. Adapting "
            f"needs {_MIN_POSTS} distinct posts, with {_MIN_OF_A_KIND} of each; 500 do better."
        )


def read_posts(nlp: Language, texts: Iterable[str]) -> list[Seen]:
    adapter = cast(Adapter, nlp.create_pipe(_ADAPTER, config=_settings(nlp)))
    key, seen = require_mapper(nlp).spans_key, []
    for doc in (doc for batch in in_batches(texts, str) for doc in nlp.pipe(batch)):
        marked = {token.lower_ for span in doc.spans[key] for token in span}
        seen.append(Seen(adapter.read_features(doc), doc.cats[TOXIC], marked))
    return seen


def _measure(gold: Bools, scores: Floats) -> dict[str, float]:
    prf = score_class(gold, scores >= POST_CUTOFF)
    rates = {"precision": prf.precision, "recall": prf.recall, "F1": prf.fscore}
    return {**rates, "AUC": auc(gold, scores)}


def _suggest(for_it: Iterable[Iterable[str]], against: Iterable[Iterable[str]]) -> list[str]:
    """The words with the most posts in the first group, and few in the second."""
    pro, con = (Counter(word for words in posts for word in words) for posts in (for_it, against))
    return [
        word
        for word, count in sorted(pro.items(), key=lambda item: (-item[1], item[0]))
        if count >= max(_MIN_EVIDENCE, _MIN_AGREEMENT * (count + con[word])) and word.isalnum()
    ][:_SUGGESTIONS]


def adapt(seen: Sequence[Seen], gold: Bools) -> Adaptation:
    scores = np.array([post.score for post in seen])
    if (n_passed := int((scores < POST_CUTOFF).sum())) < _MIN_OF_A_KIND:
        raise ValueError(
            f"There are too few labels for posts that were not flagged: {n_passed}, of "
            f"{_MIN_OF_A_KIND} needed. Decide some of the review page's random sample too."
        )
    head, held_out = fit_head([post.features for post in seen], gold)
    toxic, fine = ([p for p, y in zip(seen, gold, strict=True) if y == kind] for kind in (1, 0))
    missed = (post.features.words for post in toxic if post.score < POST_CUTOFF)
    return Adaptation(
        head,
        _measure(gold, scores),
        _measure(gold, held_out),
        allow=_suggest((post.marked for post in fine), (post.marked for post in toxic)),
        block=_suggest(missed, (post.features.words for post in fine)),
    )


def save_adapted(pipeline: str, head: Head, output: Path, effort: str | None = None) -> None:
    """The pipeline is loaded again, so that no post's words are in its vocabulary."""
    nlp = load_at_effort(pipeline, effort)
    mapper = require_mapper(nlp).name
    adapter = nlp.add_pipe(_ADAPTER, before=mapper, config=_settings(nlp))
    vars(adapter).update(head._asdict())
    nlp.get_pipe_config(mapper).update(scores_from=_ADAPTER, sure_score=None)
    with replacing_pipeline(output) as draft:
        nlp.to_disk(draft)
