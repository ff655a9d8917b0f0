import pickle

import numpy as np
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st

from detox_spacy import ScoredRanges
from detox_spacy.arrays import as_ranges
from detox_spacy.spans import rules
from detox_spacy.spans.ensemble import combine

from ..families import save_family
from ..samples import TOXIC_POSTS, blank, make_span_pipeline, marked, train

LENGTH = 20
piece = st.tuples(st.integers(0, LENGTH - 5), st.integers(1, 5), st.sampled_from([0.1, 0.5, 0.9]))
members = st.lists(st.lists(piece, max_size=6).map(sorted), min_size=1, max_size=6)


def record(pieces, **cats):
    ranges = as_ranges([(start, start + length) for start, length, _ in pieces])
    scores = np.array([score for *_, score in pieces])
    return ScoredRanges(ranges=ranges, scores={"toxic": scores}, cats=cats)


def by_character(scored):
    scores = np.zeros(LENGTH)
    for (start, end), score in zip(scored.ranges, scored.scores["toxic"], strict=True):
        scores[start:end] = np.maximum(scores[start:end], score)
    return scores


@given(members)
def test_the_rules_agree_with_counting_by_character(pieces):
    records = list(map(record, pieces))
    scores = np.array([by_character(member) for member in records])
    votes = (scores >= 0.5).sum(axis=0)
    for rule, expected in (
        (rules.make_majority_rule(), votes > len(records) / 2),
        (rules.make_union_rule(), votes > 0),
        (rules.make_intersection_rule(), votes == len(records)),
    ):
        assert ((by_character(combine(records, rule)) >= 0.5) == expected).all()
    mean = combine(records, rules.make_mean_rule())
    assert by_character(mean) == pytest.approx(scores.mean(axis=0))
    assert (mean.scores["toxic"] > 0).all()


def test_each_post_score_comes_from_the_members_that_have_it():
    records = [record([], toxic=0.2, threat=0.9), record([], toxic=0.6), record([])]
    cats = combine(records, rules.make_mean_rule()).cats
    assert cats == pytest.approx({"toxic": 0.4, "threat": 0.9})


@pytest.mark.parametrize("names", [[], ["a", "a"]])
def test_members_are_checked_when_built(names):
    with pytest.raises(ValueError, match="name each tagger"):
        blank().add_pipe("detox_span_ensemble", config={"members": names})


def test_a_missing_member_is_named():
    nlp = blank()
    nlp.add_pipe("detox_span_ensemble", config={"members": ["absent"]})
    with pytest.raises(ValueError, match="'absent'"):
        nlp("Hello")


def test_three_vocabularies_make_one_loadable_pipeline(trained, tiny_path, tmp_path):
    roberta = train(*make_span_pipeline(save_family("roberta", tmp_path / "roberta")))
    nlp = blank()
    # Sourcing renames the component, so these are copies of the shared pipelines.
    trained.to_disk(tmp_path / "bert")
    sources = {
        "bert": spacy.load(tmp_path / "bert"),
        "roberta": roberta,
        "onnx": spacy.load(tiny_path),
    }
    for name, source in sources.items():
        nlp.add_pipe("detox_tagger", name, source=source)
    ensemble = nlp.add_pipe("detox_span_ensemble", config={"members": list(sources)})
    nlp.add_pipe("detox_span_mapper", config={"scores_from": "detox_span_ensemble"})
    nlp.to_disk(tmp_path / "ensemble")
    docs = spacy.load(tmp_path / "ensemble").pipe(["", *TOXIC_POSTS])
    assert [marked(doc) for doc in docs] == [[], *TOXIC_POSTS.values()]
    doc = nlp("You are an idiot.")
    assert doc.cats == spacy.load(tiny_path)("You are an idiot.").cats
    assert (doc.spans["toxic"][0].label_, doc.cats["insult"] > 0.5) == ("insult", True)
    assert pickle.loads(pickle.dumps(ensemble)).members == list(sources)
