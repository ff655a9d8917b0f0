import pytest
from hypothesis import given
from hypothesis import strategies as st

from detox_spacy.policy.verdict import Defaults, Policy, overall_score

LABELS = ["toxic", "insult", "threat"]
fractions = st.sampled_from([0, 0.1, 0.25, 0.3, 0.5, 0.6, 0.9, 1])
any_spans = st.lists(
    st.tuples(st.sampled_from(["insult", "threat", "other"]), fractions), max_size=3
)
any_cats = st.just({}) | st.lists(fractions, min_size=3, max_size=3).map(
    lambda scores: dict(zip(LABELS, sorted(scores, reverse=True), strict=True))
)


def found(spans):
    return [{"start": i, "label": label, "score": score} for i, (label, score) in enumerate(spans)]


def judge(cats, spans, **thresholds):
    policy, defaults = Policy(thresholds=thresholds), Defaults(span=0.25)
    shown = [span for span in found(spans) if policy.shows(span, cats, defaults)]
    reasons = policy.find_reasons(cats, shown, defaults)
    return reasons, [span["start"] for span in shown if reasons]


@pytest.mark.parametrize(
    ("toxic", "threat", "spans", "thresholds", "reasons", "n_shown"),
    [
        (0.6, 0.1, [("insult", 0.3)], {}, ["toxic", "insult"], 1),
        (0.6, 0.1, [("insult", 0.8), ("other", 0.9)], {}, ["toxic", "insult"], 2),
        (0.4, 0.1, [("insult", 0.9)], {}, [], 0),
        (0.4, 0.1, [("insult", 0.26)], {"toxic": 0.3}, ["toxic", "insult"], 1),
        (0.2, 0.0, [("insult", 0.15)], {"toxic": 0.1}, ["toxic", "insult"], 1),
        (0.6, 0.1, [("insult", 0.8), ("insult", 0.6)], {"toxic": 0.7}, ["toxic", "insult"], 1),
        (0.4, 0.35, [("threat", 0.27)], {"toxic": 0.7, "threat": 0.3}, ["threat"], 1),
        (0.4, 0.1, [("threat", 0.27)], {"toxic": 0.7, "threat": 0.3}, [], 0),
        (0.6, 0.1, [("other", 0.4)], {"toxic": 0.9, "other": 0.3}, ["other"], 1),
    ],
)
def test_reasons_and_spans(toxic, threat, spans, thresholds, reasons, n_shown):
    given, shown = judge({"toxic": toxic, "threat": threat}, spans, **thresholds)
    assert (given, len(shown)) == (reasons, n_shown)


@given(any_cats, any_spans, st.dictionaries(st.sampled_from(LABELS), fractions), st.data())
def test_raising_a_threshold_never_adds_a_reason_or_a_span(cats, spans, low, data):
    high = {label: max(threshold, data.draw(fractions)) for label, threshold in low.items()}
    for fewer, more in zip(judge(cats, spans, **high), judge(cats, spans, **low), strict=True):
        assert set(fewer) <= set(more)


@given(any_cats, any_spans, fractions.filter(bool))
def test_the_overall_score_is_the_highest_threshold_that_flags(cats, spans, threshold):
    reasons, _ = judge(cats, spans, toxic=threshold)
    assert bool(reasons) == (overall_score(cats, found(spans)) >= threshold)


def test_a_classifier_has_its_stackers_threshold_unless_one_is_given():
    post = {"offensive": 0.4}, [], Defaults(offensive=0.3)
    assert Policy().find_reasons(*post) == ["offensive"]
    assert Policy(thresholds={"toxic": 0.5}).find_reasons(*post) == []
