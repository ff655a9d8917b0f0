"""Post scores, types, trimming, word lists and masking, over a scorer whose output is known."""

from dataclasses import replace

import numpy as np
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Span

from detox_spacy import ScoredRanges, mask
from detox_spacy.arrays import as_ranges
from detox_spacy.policy.verdict import Policy
from detox_spacy.policy.word_lists import WordList
from detox_spacy.spans.forgiving import forgive

from ..samples import any_text, blank, marked

NLP = blank()
SCORES = {"idiot": 0.9, "damn": 0.6, "die": 0.8, "!": 0.7, "-": 0.7, "a$$": 0.9}
TYPES = {"idiot": "insult", "damn": "profanity", "die": "threat"}


def judge(text, toxic=0.9, pieces=None, **config):
    doc = NLP.make_doc(text)
    pieces = pieces or [(t.idx, t.idx + len(t)) for t in doc if t.text.isascii() and not t.is_space]
    words = [text[start:end] for start, end in pieces]
    scores = {"toxic": np.array([SCORES.get(word, 0.01) for word in words])}
    scores["severity"] = scores["toxic"] / 2
    for label in TYPES.values():
        scores[label] = np.array([float(TYPES.get(word) == label) for word in words])
    cats = {"toxic": toxic, "insult": 0.95, "threat": 0.1}
    ScoredRanges(ranges=as_ranges(pieces), scores=scores, cats=cats).to_doc(doc, "detox_tagger")
    return NLP.create_pipe("detox_span_mapper", config={"trim": True, **config})(doc)


def test_spans_have_a_type_and_a_severity():
    doc = judge("damn idiot, just die")
    described = [(span.text, span.label_, span._.severity) for span in doc.spans["toxic"]]
    assert described == [
        ("damn idiot", "insult", pytest.approx(0.45)),
        ("die", "threat", pytest.approx(0.4)),
    ]
    assert doc.cats == {"toxic": 0.9, "insult": 0.9, "threat": 0.1}


@pytest.mark.parametrize(("keep_emoji", "spans"), [(True, ["idiot 🖕"]), (False, ["idiot"])])
def test_trimming_may_keep_an_emoji_that_the_model_marked(monkeypatch, keep_emoji, spans):
    monkeypatch.setitem(SCORES, "🖕", 0.8)
    named = [(0, 5), (6, 7), (6, 7), (7, 8)]
    assert marked(judge("idiot 🖕!", pieces=named, keep_emoji=keep_emoji)) == spans


@pytest.mark.parametrize(("lang", "stand_in"), [("en", "awful"), ("es", "horrible")])
def test_a_forgiven_word_gets_a_stand_in_of_the_pipelines_language(lang, stand_in):
    doc, read = spacy.blank(lang)("damn elves"), []
    cats = {"toxic": 0.9, "identity_attack": 0.9}
    record = ScoredRanges(ranges=as_ranges([(0, 4)]), scores={"toxic": np.ones(1)}, cats=cats)
    forgive(doc, record, Policy(allow=WordList(["damn"])), lambda texts: read.extend(texts) or [])
    assert read == [" elves", f"{stand_in} elves"]


def test_a_post_scored_clean_has_no_span():
    assert marked(judge("idiot", toxic=0.49, threshold=0)) == []
    assert marked(judge("idiot", toxic=0.5)) == ["idiot"]


@pytest.mark.parametrize(
    ("text", "toxic", "allow", "expected"),
    [
        ("an idiot", 0.2, [], (0.5, ["idiot"])),
        ("an idiot", 0.7, [], (0.7, ["idiot"])),
        ("oh damn", 0.2, [], (0.2, [])),
        ("an idiot", 0.0, ["idiot"], (0.0, [])),
        ("", 0.2, [], (0.2, [])),
    ],
)
def test_a_sure_word_makes_its_post_toxic(text, toxic, allow, expected):
    doc = judge(text, toxic=toxic, sure_score=0.85, allow=allow)
    assert (doc.cats["toxic"], marked(doc)) == expected


def test_sure_score_is_a_fraction():
    with pytest.raises(ValueError, match="sure_score"):
        judge("idiot", sure_score=80)


@pytest.mark.parametrize(
    ("text", "spans"),
    [
        ("- idiot!!! ok !", ["idiot"]),
        ("damn-idiot", ["damn-idiot"]),
        ("idiot привет 🙂 idiot", ["idiot", "idiot"]),
        ("idiot\nidiot", ["idiot", "idiot"]),
    ],
)
def test_trimmed_spans_hold_no_stray_characters(text, spans):
    assert marked(judge(text)) == spans


def test_symbols_that_spell_a_word_are_not_trimmed():
    assert marked(judge("an a$$!", pieces=[(0, 2), (3, 6), (6, 7)])) == ["a$$"]


@pytest.mark.parametrize(
    "typed", ["noob", "NOOB", "n00b", "nооb", "ｎｏｏｂ", "n o o b", "nooooob", "n**b", "younoob"]
)
def test_a_blocked_word_is_a_span_in_any_disguise(typed):
    doc = judge(f"what a {typed}.", toxic=0.01, block=["Noob"], threshold=1)
    assert [(span.text, span.label_) for span in doc.spans["toxic"]] == [(typed, "other")]
    assert doc.cats["toxic"] == doc.spans["toxic"].attrs["scores"][0] == 1


@pytest.mark.parametrize(
    ("entry", "text", "spans"),
    [
        ("touch grass", "Go touch   gr4ss, or touch-grass", ["touch   gr4ss", "touch-grass"]),
        ("touch grass", "Touch the grass", []),
        ("дурак", "Ты ДУРАК!", ["ДУРАК"]),
        ("कम", "काम", []),
        ("🖕", "ok🖕🏽", ["🖕🏽"]),
        ("1488", "in 1488 or 14880", ["1488"]),
        ("rapist", "my therapist", []),
        ("trail", "a fair trial", []),
        ("penis", "the pen is here", []),
        ("spam.example.com", "see http://spam.example.com/x", ["spam.example.com"]),
    ],
)
def test_a_block_list_matches_whole_words_and_phrases(entry, text, spans):
    assert marked(judge(text, toxic=0.01, block=[entry])) == spans


@pytest.mark.parametrize(
    ("entry", "text", "masked"),
    [("笨蛋", "你是笨蛋啊，笨蛋", "你是**啊，**"), ("ばか", "お前はばかだ ok", "お前は**だ ok")],
)
def test_in_a_script_without_spaces_only_the_blocked_word_is_a_span(entry, text, masked):
    doc = judge(text, toxic=0.01, pieces=[(0, 1)], block=[entry])
    assert (doc.text, set(marked(doc)), mask(doc)) == (text, {entry}, masked)


def test_a_flood_of_such_words_is_masked_exactly_without_splitting_tokens():
    doc = judge("笨蛋啊 " * 3000, toxic=0.01, pieces=[(0, 1)], block=["笨蛋"])
    assert (len(doc), mask(doc)) == (3000, "**啊 " * 3000)


def test_an_allowed_word_wins_over_the_model_and_the_block_list():
    doc = judge("damn idiot", allow=["damn"], block=["damn"])
    assert (marked(doc), doc.cats["toxic"]) == (["idiot"], 0.9)
    assert marked(judge("idiot damn idiot", allow=["damn"])) == ["idiot", "idiot"]
    doc = judge("Moby D1ck, you dick", toxic=0.01, allow=["moby dick"], block=["dick"])
    assert [span.start_char for span in doc.spans["toxic"]] == [15]


def test_a_post_that_is_toxic_only_for_an_allowed_word_is_clean():
    doc = judge("damn good soup", allow=["damn"])
    assert marked(doc) == []
    assert doc.cats["toxic"] < 0.1


@pytest.mark.parametrize(("entries", "cause"), [([" "], "holds no word"), ("noob", "list")])
def test_a_bad_list_is_refused(entries, cause):
    with pytest.raises(ValueError, match=cause):
        judge("Hello", block=entries)


@given(st.lists(any_text | st.sampled_from([*SCORES, " ", "n00b", "d4mn"])).map(" ".join))
def test_spans_never_overlap_or_hold_an_allowed_word(text):
    doc = judge(text, allow=["damn"], block=["noob", "idiot damn"])
    tokens = [token.i for span in doc.spans["toxic"] for token in span]
    assert tokens == sorted(set(tokens))
    assert not {doc[i].text for i in tokens} & {"damn", "d4mn"}
    assert not tokens or doc.cats["toxic"] >= 0.5
    assert len(mask(doc)) == len(text)


def test_mask_offers_a_character_a_string_or_a_function():
    doc = judge("😀 damn idiot, just die.")
    assert mask(doc) == "😀 **********, just ***."
    assert mask(doc, char="█") == "😀 ██████████, just ███."
    assert mask(doc, "") == "😀 , just ."
    doc.spans["toxic"].append(Span(doc, 2, 4))
    assert mask(doc, lambda span: f"[{span.label_}]") == "😀 [insult] just [threat]."
    with pytest.raises(ValueError, match="one character"):
        mask(doc, char="[x]")
    with pytest.raises(ValueError, match="Run a detox_span_mapper"):
        mask(NLP.make_doc("idiot"))


def test_a_lower_threshold_finds_the_spans_of_the_posts_that_it_flags():
    doc = judge("an idiot", toxic=0.35)
    mapper = NLP.create_pipe("detox_span_mapper")
    assert mapper.predict([doc])[0].spans == []
    (verdict,) = mapper.predict([doc], replace(mapper.policy, thresholds={"toxic": 0.3}))
    assert (verdict.reasons, verdict.marks.tolist()) == (["toxic", "insult"], [[3, 8]])
    assert marked(doc) == []
