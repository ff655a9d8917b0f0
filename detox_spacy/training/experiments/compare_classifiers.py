"""Compares a plan's classifiers and ensembles with a TF-IDF baseline, from their saved scores."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from spacy.tokens import Doc

from ...arrays import Bools, Floats
from ...extras import import_sklearn
from ...labels import OFFENSIVE, POST_CUTOFF
from ...metrics import macro_f1, score_class
from ...textcat.combiners import fit_calibrated, make_svm_combiner, make_vote_combiner
from ..evaluation.intervals import bootstrap, summarise
from .plans import BUILDER
from .runner import Experiment

_BASELINE = "TF-IDF"
_COMBINERS = {
    "vote": make_vote_combiner(),
    "SVM": make_svm_combiner(),
    "SVM with c = 1": make_svm_combiner(c=1.0),
}


def _gold(docs: Sequence[Doc]) -> Bools:
    return np.array([doc.cats[OFFENSIVE] >= POST_CUTOFF for doc in docs])


def fit_tfidf_baseline(
    train: Sequence[Doc], dev: Sequence[Doc]
) -> Callable[[Sequence[Doc]], Bools]:
    """A class-balanced linear SVM over word and character n-grams, with C chosen on dev."""
    tfidf = import_sklearn("feature_extraction.text").TfidfVectorizer
    features = import_sklearn("pipeline").make_union(
        tfidf(ngram_range=(1, 2), sublinear_tf=True),
        tfidf(analyzer="char_wb", ngram_range=(2, 5), sublinear_tf=True),
    )
    train_vectors = features.fit_transform([doc.text for doc in train])
    dev_vectors = features.transform([doc.text for doc in dev])
    svms = [
        import_sklearn("svm").LinearSVC(C=c, class_weight="balanced", random_state=0)
        for c in (0.03, 0.1, 0.3, 1, 3)
    ]
    fitted = (svm.fit(train_vectors, _gold(train)) for svm in svms)
    best = max(fitted, key=lambda svm: macro_f1(_gold(dev), svm.predict(dev_vectors)))
    return lambda docs: best.predict(features.transform([doc.text for doc in docs]))


def _summarise(draws: Floats) -> dict[str, float]:
    return dict(zip(("macro_f", "low", "high"), summarise(draws).values(), strict=True))


def read_probabilities(experiment: Experiment, names: Sequence[str], docs: Sequence[Doc]) -> Floats:
    """A column for each of these members."""
    members = map(experiment.saved, names)
    return np.array([[saved[doc.text].cats[OFFENSIVE] for doc in docs] for saved in members]).T


def _predict(experiment: Experiment, dev: Sequence[Doc], docs: Sequence[Doc]) -> dict[str, Bools]:
    names = experiment.plan.names
    predicted = dict(
        zip(names, read_probabilities(experiment, names, docs).T >= POST_CUTOFF, strict=True)
    )
    for name, group in experiment.plan.ensembles.items():
        held_out, test = (read_probabilities(experiment, group, posts) for posts in (dev, docs))
        for kind, combiner in _COMBINERS.items():
            fitted = fit_calibrated(combiner, held_out, _gold(dev))
            predicted[f"{name}, {kind}"] = fitted.probability(test) >= fitted.threshold
    return predicted


def _differences(experiment: Experiment, draws: dict[str, Floats]) -> dict[str, Floats]:
    differences: dict[str, Floats] = {}
    for name, group in experiment.plan.ensembles.items():
        rivals = {
            _BASELINE: draws[_BASELINE],
            "vote": draws[f"{name}, vote"],
            "best member": max((draws[member] for member in group), key=lambda row: row[0]),
        }
        for rival, row in rivals.items():
            differences[f"{name}, SVM - {rival}"] = draws[f"{name}, SVM"] - row
    by_builder: dict[str, list[Floats]] = {}
    for name, recipe in experiment.plan.members.items():
        by_builder.setdefault(recipe.overrides[BUILDER]["@misc"], []).append(draws[name])
    if plain := by_builder.pop("detox.NoSentence.v1", None):
        for builder, rows in by_builder.items():
            differences[f"{builder} - no sentence"] = np.mean(rows, 0) - np.mean(plain, 0)
    return differences


def compare(experiment: Experiment) -> dict[str, dict[str, Any]]:
    """For each test set, every system's scores and the paired differences in macro F1."""
    dev = experiment.read("dev")
    baseline = fit_tfidf_baseline(experiment.read("train"), dev)
    report = {}
    for test_set in (name for name in experiment.scored if name != "dev"):
        docs = experiment.read(test_set)
        gold = _gold(docs)
        predicted = {_BASELINE: baseline(docs), **_predict(experiment, dev, docs)}
        draws = {name: bootstrap(macro_f1, gold, answers) for name, answers in predicted.items()}
        report[test_set] = {
            "posts": len(docs),
            "systems": {
                name: {**score_class(gold, answers).to_dict(), **_summarise(draws[name])}
                for name, answers in predicted.items()
            },
            "differences": {
                name: _summarise(rows) for name, rows in _differences(experiment, draws).items()
            },
        }
    return report
