"""Compares a plan's members and ensembles with a TF-IDF baseline, from cached probabilities."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from spacy.tokens import Doc

from ...arrays import Bools, Floats
from ...extras import import_sklearn
from ...textcat.combiners import fit_calibrated, make_svm_combiner, make_vote_combiner
from ...textcat.labels import OFFENSIVE
from ...textcat.scorer import macro_f1, score_class
from ..evaluation.intervals import bootstrap, summarise
from .members import Experiment

_BASELINE = "TF-IDF"
_COMBINERS = {"vote": make_vote_combiner(), "SVM": make_svm_combiner()}

# The weights and bias for each ensemble and kind of combiner.
Fitted = dict[tuple[str, str], tuple[Floats, float]]


def _gold(docs: Sequence[Doc]) -> Bools:
    return np.array([doc.cats[OFFENSIVE] >= 0.5 for doc in docs])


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
    value, low, high = summarise(draws)
    return {"macro_f": value, "low": low, "high": high}


def _fit_combiners(experiment: Experiment) -> Fitted:
    gold = _gold(experiment.read("dev"))
    return {
        (name, kind): fit_calibrated(combiner, experiment.probabilities(members, "dev"), gold)
        for name, members in experiment.plan.ensembles.items()
        for kind, combiner in _COMBINERS.items()
    }


def _predict(experiment: Experiment, fitted: Fitted, test_set: str) -> dict[str, Bools]:
    members = experiment.plan.members
    columns = experiment.probabilities(members, test_set).T
    predicted = {m.name: column >= 0.5 for m, column in zip(members, columns, strict=True)}
    for (name, kind), (weights, bias) in fitted.items():
        test = experiment.probabilities(experiment.plan.ensembles[name], test_set)
        predicted[f"{name}, {kind}"] = test @ weights + bias >= 0
    return predicted


def _differences(experiment: Experiment, draws: dict[str, Floats]) -> dict[str, Floats]:
    differences: dict[str, Floats] = {
        f"{name}, SVM - {_BASELINE}": draws[f"{name}, SVM"] - draws[_BASELINE]
        for name in experiment.plan.ensembles
    }
    by_builder: dict[str, list[Floats]] = {}
    for member in experiment.plan.members:
        by_builder.setdefault(member.builder["@misc"], []).append(draws[member.name])
    if plain := by_builder.pop("detox.NoSentence.v1", None):
        for builder, rows in by_builder.items():
            differences[f"{builder} - no sentence"] = np.mean(rows, 0) - np.mean(plain, 0)
    return differences


def compare(experiment: Experiment) -> dict[str, dict[str, Any]]:
    """For each test set, every system's scores and the paired differences in macro F1."""
    baseline = fit_tfidf_baseline(experiment.read("train"), experiment.read("dev"))
    fitted = _fit_combiners(experiment)
    report = {}
    for test_set in experiment.test_sets:
        docs = experiment.read(test_set)
        gold = _gold(docs)
        predicted = {_BASELINE: baseline(docs), **_predict(experiment, fitted, test_set)}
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
