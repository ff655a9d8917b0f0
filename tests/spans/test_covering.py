"""The covering decoder, over a scorer whose output is known."""

import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from spacy.language import Language
from spacy.training import Example

from detox_spacy import Moderator, ScoredRanges, mask
from detox_spacy.arrays import as_ranges
from detox_spacy.spans.offsets import set_gold
from detox_spacy.training.evaluation.spans import f1_by_threshold

from ..samples import blank

WORDS = {
    "idiot": 0.95,
    "ron": 0.9,
    "fool": 0.4,
    "clown": 0.15,
    "silly": 0.15,
    "worm": 0.55,
    "face": 0.7,
    "vanish": 0.05,
}
# Each of these flags its post. "silly" does not.
ABUSE = {"idiot", "ron", "fool", "clown", "vanish", "worm"}


@Language.component("known_scores")
def score_known_words(doc):
    tokens = [token for token in doc if not token.is_space]
    scores = np.array([WORDS.get(token.text, 0.01) for token in tokens])
    as_post = np.array([0.9 if token.text in ABUSE else 0.05 for token in tokens])
    ScoredRanges(
        ranges=as_ranges([(token.idx, token.idx + len(token)) for token in tokens]),
        scores={"toxic": scores, "as_post": as_post},
        cats={"toxic": as_post.max(initial=0)},
    ).to_doc(doc, "known_scores")
    return doc


def make_pipeline(**config):
    nlp = blank()
    nlp.add_pipe("known_scores")
    decoder = {"@misc": "detox.CoveringDecoder.v1"}
    own = {"scores_from": "known_scores", "decoder": decoder, "trim": True, "threshold": 0.2}
    nlp.add_pipe("detox_span_mapper", config=own | config)
    return nlp


NLP = make_pipeline()
LADDER = [Moderator(NLP, thresholds={"toxic": t}, foreign="pass") for t in (0.1, 0.5, 0.8, 0.92)]


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("an idiot and he is a fool", "an ***** and he is a ****"),
        ("an idiot and he is a clown", "an ***** and he is a *****"),
        ("an idiot. That is silly.", "an *****. That is silly."),
        ("an idiot. Just vanish now. Bye.", "an *****. ***************. Bye."),
        ("an idiot, with a worm face", "an *****, with a *********"),
        ("a clown", "a *****"),
        ("Hello there. Just vanish now!", "Hello there. ***************!"),
        ("That is silly.", "That is silly."),
    ],
)
def test_what_is_flagged_alone_is_marked_beside_worse(text, masked):
    assert mask(NLP(text)) == LADDER[1](text)["masked"] == masked


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("you m()ron, ok", "m()ron"),
        ("you m--ron ok", "m--ron"),
        ("an idiot#ic one", "idiot#ic"),
        ("an idiot<b></b>fool", "idiot<b></b>fool"),
        ("你是idiot吧", None),
        ("an idiot-proof plan", "idiot"),
        ("**idiot**&amp; co", "idiot"),
        ("idiot@example.com", "idiot"),
    ],
)
def test_a_span_is_the_word_as_it_was_typed(monkeypatch, text, word):
    if word is None:
        monkeypatch.setitem(WORDS, text, 0.9)
        monkeypatch.setattr(f"{__name__}.ABUSE", {text})
    assert [span.text for span in NLP(text).spans["toxic"]] == [word or "idiot"]


def test_an_allowed_word_is_left_out_of_a_sentence_that_is_marked_whole():
    nlp = pickle.loads(pickle.dumps(make_pipeline(allow=["please"])))
    assert mask(nlp("Just vanish please now.")) == "*********** please ***."


def test_a_strict_threshold_keeps_each_span_that_it_would_flag_alone():
    assert LADDER[2]("an idiot. What a fool.")["masked"] == "an *****. What a ****."
    assert (
        mask(make_pipeline(threshold=0.5)("an idiot, so silly silly")) == "an *****, so silly silly"
    )


@given(st.lists(st.sampled_from([*WORDS, "a", "and", "ok", ".", ",", "\n", "😀"])).map(" ".join))
def test_a_flagged_post_has_a_span_and_a_higher_threshold_marks_no_other_word(text):
    marked = []
    for moderator in LADDER:
        result = moderator(text)
        assert result["toxic"] == bool(result["spans"]) == (result["masked"] != text)
        marked.append({i for i, char in enumerate(text) if char not in (result["masked"][i], " ")})
    assert marked[0] >= marked[1] >= marked[2] >= marked[3]


def test_the_curve_of_f1_counts_the_spans_that_a_threshold_does_not_remove():
    text = "an idiot and he is a clown"
    set_gold(gold := NLP.make_doc(text), [(3, 8), (21, 26)])
    examples = [Example(NLP(text), gold)]
    assert f1_by_threshold(NLP.get_pipe("detox_span_mapper"), examples, [0.1, 0.99]) == [1, 1]
