"""Fits an adapter to labelled posts, says what it gains, and saves it in a pipeline."""

from collections.abc import Iterable, Sequence
from itertools import compress
from pathlib import Path
from typing import NamedTuple, cast

import numpy as np
from spacy.language import Language

from ...arrays import Bools, Floats
from ...encoders.onnx import set_effort
from ...labels import EFFORTS, POST_CUTOFF
from ...metrics import auc, score_class
from ...moderator import in_batches, load_pipeline
from ...policy.names import read_choice
from ...spans.adapter import Adapter
from ...spans.norms import Norms
from ..replay import require_mapper
from ..saving import replacing_pipeline
from .corrections import Corrections, check_corrections
from .learning import Seen, learn_norms, learn_play, score_held_out
from .vocabulary import Vocabulary, count_posts

_ADAPTER = "detox_adapter"
_MIN_POSTS, _MIN_OF_A_KIND = 100, 20
# A suggested word has this many posts that speak for it, and this share of its posts do.
_MIN_EVIDENCE, _MIN_AGREEMENT = 3, 0.8
_SUGGESTIONS = 15


class Adaptation(NamedTuple):
    """`before` and `after` have the precision, recall, F1 and AUC; `after` is cross-validated."""

    norms: Norms
    before: dict[str, float]
    after: dict[str, float]
    is_play_only: bool
    corrections: Corrections
    allow: list[str]
    block: list[str]

    @property
    def worse(self) -> list[str]:
        return _find_losses(self.before, self.after)


def _find_losses(before: dict[str, float], after: dict[str, float]) -> list[str]:
    """To as many digits as are shown."""
    return [name for name in ("F1", "AUC") if round(after[name], 3) < round(before[name], 3)]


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
        seen.append(Seen(adapter.read_features(doc), marked))
    return seen


def _measure(gold: Bools, scores: Floats) -> dict[str, float]:
    prf = score_class(gold, scores >= POST_CUTOFF)
    rates = {"precision": prf.precision, "recall": prf.recall, "F1": prf.fscore}
    return {**rates, "AUC": auc(gold, scores)}


def _back_words(for_it: Iterable[Iterable[str]], against: Iterable[Iterable[str]]) -> list[str]:
    """The words with the most posts in the first group, and few in the second."""
    pro, con = count_posts(for_it), count_posts(against)
    return [
        word
        for word, count in sorted(pro.items(), key=lambda item: (-item[1], item[0]))
        if count >= max(_MIN_EVIDENCE, _MIN_AGREEMENT * (count + con[word]))
    ]


def _suggest(
    seen: Sequence[Seen], gold: Bools, norms: Norms, vocabulary: Vocabulary
) -> tuple[list[str], list[str]]:
    """Words to allow, and words to block."""
    toxic, fine = list(compress(seen, gold)), list(compress(seen, ~gold))
    # To allow a threat's word would let every threat with it through.
    cleared = (post.marked for post in fine if not norms.is_guarded(post.features))
    missed = (post.features.words for post in toxic if post.features.score < POST_CUTOFF)
    allow = _back_words(cleared, (post.marked for post in toxic))
    block = _back_words(missed, (post.features.words for post in fine))
    return (
        [w for w in allow if w in vocabulary.rude or not vocabulary.is_common(w)][:_SUGGESTIONS],
        [w for w in block if not vocabulary.is_common(w)][:_SUGGESTIONS],
    )


def adapt(seen: Sequence[Seen], gold: Bools, vocabulary: Vocabulary) -> Adaptation:
    features = [post.features for post in seen]
    scores = np.array([post.score for post in features])
    if (n_passed := int((scores < POST_CUTOFF).sum())) < _MIN_OF_A_KIND:
        raise ValueError(
            f"There are too few labels for posts that were not flagged: {n_passed}, of "
            f"{_MIN_OF_A_KIND} needed. Decide some of the review page's random sample too."
        )
    before, learn = _measure(gold, scores), learn_norms
    after = _measure(gold, score_held_out(learn, seen, gold, vocabulary))
    # What was cleared as play holds even if the rest of the sample teaches nothing.
    if _find_losses(before, after) and any(
        post.threat and post.score >= POST_CUTOFF for post in compress(features, ~gold)
    ):
        learn = learn_play
        after = _measure(gold, score_held_out(learn, seen, gold, vocabulary))
    norms = learn(seen, gold, vocabulary)
    corrections = check_corrections(features, gold, norms)
    allow, block = _suggest(seen, gold, norms, vocabulary)
    return Adaptation(norms, before, after, learn is learn_play, corrections, allow, block)


def save_adapted(pipeline: str, norms: Norms, output: Path, effort: str | None = None) -> None:
    """The pipeline is loaded again, so that no post's words are in its vocabulary."""
    nlp = load_at_effort(pipeline, effort)
    mapper = require_mapper(nlp).name
    cast(Adapter, nlp.add_pipe(_ADAPTER, before=mapper, config=_settings(nlp))).norms = norms
    nlp.get_pipe_config(mapper).update(scores_from=_ADAPTER, sure_score=None)
    with replacing_pipeline(output, overwrite=True) as draft:
        nlp.to_disk(draft)
