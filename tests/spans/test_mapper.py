import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc, Span

from detox_spacy import ScoredRanges
from detox_spacy.arrays import as_ranges

from ..samples import blank, marked

NLP = blank()
TEXT = "you utter, idiots are dumb"
PIECES = as_ranges([(0, 3), (4, 9), (9, 10), (11, 13), (13, 16), (16, 17), (18, 21), (22, 26)])
RELATIVE = {"@misc": "detox.RelativeDecoder.v1", "ratio": 0.5}


def map_spans(scores, **config):
    doc = NLP.make_doc(TEXT)
    ScoredRanges(ranges=PIECES, scores={"toxic": np.array(scores)}).to_doc(doc, "detox_tagger")
    return NLP.create_pipe("detox_span_mapper", config=config)(doc)


def characters(doc):
    return "".join(TEXT[i] for i in doc._.toxic_offsets)


def test_spans_are_whole_words_with_their_best_score():
    doc = map_spans([0, 0, 0, 0.1, 0.75, 0.1, 0, 0.5])
    assert marked(doc) == ["idiots", "dumb"]
    assert characters(doc) == "idiotsdumb"
    assert doc.spans["toxic"].attrs["scores"] == [0.75, 0.5]
    assert {span.label_ for span in doc.spans["toxic"]} == {"other"}


def test_gap_filling_joins_neighbours_only():
    scores = [0.9, 0.9, 0, 0, 0, 0, 0.9, 0.9]
    assert characters(map_spans(scores)) == "you utter" + "are dumb"
    assert marked(map_spans(scores, fill_gaps=False)) == ["you", "utter", "are", "dumb"]


def test_exact_offsets_of_wordpieces():
    doc = map_spans([0, 0, 0, 0.9, 0, 0.9, 0, 0], whole_words=False)
    assert characters(doc) == "ids"
    assert marked(doc) == ["idiots"]


def test_the_relative_decoder_follows_the_best_word():
    assert marked(map_spans([0, 0.3, 0, 0, 0, 0, 0.35, 0.65], decoder=RELATIVE)) == ["are dumb"]
    assert marked(map_spans([0, 0.3, 0, 0, 0, 0, 0, 0], decoder=RELATIVE)) == []
    assert marked(map_spans([0, 0.3, 0, 0, 0, 0, 0, 0], decoder=RELATIVE, threshold=0.2)) == [
        "utter"
    ]


@given(
    scores=st.lists(st.floats(0, 1), min_size=8, max_size=8),
    thresholds=st.lists(st.floats(0, 1), min_size=2, max_size=2).map(sorted),
    whole_words=st.booleans(),
)
def test_raising_the_threshold_never_adds_a_span(scores, thresholds, whole_words):
    low, high = (
        map_spans(scores, threshold=threshold, decoder=RELATIVE, whole_words=whole_words)
        for threshold in thresholds
    )
    assert set(marked(high)) <= set(marked(low))
    assert set(high._.toxic_offsets) <= set(low._.toxic_offsets)
    assert all(score >= thresholds[1] for score in high.spans["toxic"].attrs["scores"])


def test_offsets_follow_a_span_that_a_later_component_adds():
    doc = map_spans([0] * 8)
    assert characters(doc) == ""
    doc.spans["toxic"].append(Span(doc, 0, 1))
    assert characters(doc) == "you"


def test_errors_name_the_cause():
    with pytest.raises(ValueError, match="no scores from a component named 'mine'"):
        map_spans([0] * 8, scores_from="mine")
    with pytest.raises(ValueError, match="threshold must be from 0 to 1"):
        map_spans([0] * 8, threshold=70.0)
    with pytest.raises(ValueError, match="one score for each"):
        map_spans([0] * 3)


@pytest.mark.parametrize(
    ("scores", "spans"),
    [
        ([0, 0.2, 0, 0, 0, 0, 0, 0.9], ["dumb"]),
        ([0, 0.4, 0, 0, 0, 0, 0, 0.45], ["utter", "dumb"]),
        ([0, 0.2, 0, 0, 0, 0, 0, 0.1], []),
    ],
)
def test_the_expected_f1_decoder_hedges_or_marks_nothing(scores, spans):
    decoder = {"@misc": "detox.ExpectedF1Decoder.v1"}
    assert marked(map_spans(scores, decoder=decoder, threshold=0)) == spans


@pytest.mark.parametrize("text", ["You idiot, I will kill you", "Thanks"])
def test_scores_and_severity_survive_json(tiny, text):
    doc = tiny(text)
    stored = json.dumps(doc.to_json(underscore=["score", "severity"]))
    read = Doc(tiny.vocab).from_json(json.loads(stored))
    spans = read.spans["toxic"]
    assert (read.cats, [span._.score for span in spans]) == (
        doc.cats,
        doc.spans["toxic"].attrs["scores"],
    )
    assert [span._.severity for span in spans] == [span._.severity for span in doc.spans["toxic"]]
