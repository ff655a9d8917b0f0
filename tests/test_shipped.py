"""The shipped pipeline, used as applications use it."""

import json
import multiprocessing
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
import spacy
from hypothesis import given
from spacy.tokens import Doc, DocBin

from detox_spacy import Moderator, ScoredRanges

from .samples import ROOT, any_text, make_examples, marked, result, toxic_posts

POST = "Good article, but the author is an idiot."
FILLER = "The bakery on the corner opens early and sells rye bread. "
POSTS = [POST, "", "Thanks, that fixed it.", FILLER * 40 + "What a moron.", "🤣idiot🤣"]
SCORES = ["toxic", "insult", "profanity", "identity_attack", "threat", "severe_toxic", "sexual"]
IN_PROCESSES = """
import json, multiprocessing, sys
import spacy

if __name__ == "__main__":
    multiprocessing.set_start_method(sys.argv[1])
    posts = json.loads(sys.argv[2])
    nlp = spacy.load("detox_spans")
    list(nlp.pipe(posts))
    docs = nlp.pipe(posts, n_process=2, batch_size=2)
    print(json.dumps([(d._.toxic_offsets, d.spans["toxic"].attrs["scores"]) for d in docs]))
"""


@pytest.fixture(scope="module")
def shipped():
    return spacy.load("detox_spans")


@pytest.fixture(scope="module")
def expected(shipped):
    return [result(shipped(post)) for post in POSTS]


def test_marks_spans(shipped):
    docs = list(shipped.pipe(POSTS))
    assert [marked(doc) for doc in docs] == [["idiot"], [], [], ["moron"], ["idiot"]]
    assert docs[0]._.toxic_offsets == [35, 36, 37, 38, 39]
    assert docs[0].spans["toxic"][0].label_ == "insult"


@pytest.mark.parametrize(
    "typed",
    ["m0r0n", "m o r o n", "ｍｏｒｏｎ", "mоrоn", "mo\u200bron", "moroooon", "m*ron", "youmoron"],
)
def test_a_disguised_insult_is_marked_as_typed(shipped, typed):
    assert marked(shipped(f"The driver is a {typed}!")) == [typed]


@pytest.mark.parametrize(
    "text",
    [
        "My landlord is gay and a keen gardener.",
        "Which command kills a frozen program?",
        "Спасибо, это очень помогло.",
        "Flight A55 leaves at 4:55, see https://example.com/a55.",
    ],
)
def test_an_innocent_post_is_clean(shipped, text):
    doc = shipped(text)
    assert list(doc.cats) == SCORES
    assert (marked(doc), max(doc.cats.values()) < 0.5) == ([], True)


@pytest.mark.parametrize("before", range(0, 41, 5))
def test_padding_does_not_hide_an_insult(shipped, before):
    text = FILLER * before + "What a moron. " + FILLER * (40 - before)
    assert marked(shipped(text)) == ["moron"]


@given(text=any_text)
def test_any_text_is_unchanged_and_its_offsets_fit(shipped, text):
    doc = shipped(text)
    assert doc.text == text
    assert "".join(text[i] for i in doc._.toxic_offsets) == "".join(marked(doc))
    for start, end in ScoredRanges.from_doc(doc, "detox_tagger").ranges:
        assert 0 <= start < end <= len(text)
        assert text[start:end] == text[start:end].strip()


def test_batches_and_threads_change_nothing(shipped, expected):
    assert [result(doc) for doc in shipped.pipe(POSTS)] == expected
    with ThreadPoolExecutor(8) as pool:
        assert [result(doc) for doc in pool.map(shipped, POSTS * 4)] == expected * 4


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_two_processes(method, expected, tmp_path):
    if method not in multiprocessing.get_all_start_methods():
        pytest.skip(f"This platform cannot {method}")
    (tmp_path / "script.py").write_text(IN_PROCESSES)
    command = [sys.executable, tmp_path / "script.py", method, json.dumps(POSTS)]
    output = subprocess.check_output(command, timeout=180)
    assert [tuple(item) for item in json.loads(output)] == expected


def test_memory_zone_forgets_new_words(shipped):
    before = len(shipped.vocab.strings)
    for word in ("zorblax", "quuxling"):
        with shipped.memory_zone():
            doc = shipped(f"The {word} is an idiot.")
            assert [(span.text, span.label_) for span in doc.spans["toxic"]] == [
                ("idiot", "insult")
            ]
    assert len(shipped.vocab.strings) == before


def test_docs_serialise(shipped, expected):
    docs, vocab = list(shipped.pipe(POSTS)), spacy.blank("en").vocab
    assert [result(Doc(vocab).from_bytes(doc.to_bytes())) for doc in docs] == expected
    stored = DocBin().from_bytes(DocBin(docs=docs).to_bytes())
    assert [result(doc) for doc in stored.get_docs(vocab)] == expected


def test_stored_scores_can_be_mapped_again(shipped, expected):
    data = DocBin(store_user_data=True, docs=shipped.pipe(POSTS)).to_bytes()
    docs = list(DocBin().from_bytes(data).get_docs(shipped.vocab))
    for doc in docs:
        del doc.spans["toxic"]
    assert [result(shipped.get_pipe("detox_span_mapper")(doc)) for doc in docs] == expected


def test_the_pipeline_serialises(shipped, expected, tmp_path):
    shipped.to_disk(tmp_path)
    from_bytes = spacy.util.load_model_from_config(shipped.config).from_bytes(shipped.to_bytes())
    for nlp in (spacy.load(tmp_path), from_bytes, pickle.loads(pickle.dumps(shipped))):
        assert [result(doc) for doc in nlp.pipe(POSTS)] == expected


def test_config_overrides_at_load():
    config = {
        "components.detox_span_mapper.threshold": 1,
        "components.detox_span_mapper.decoder": {"@misc": "detox.CutoffDecoder.v1"},
        "components.detox_tagger.model.threads": 1,
    }
    assert marked(spacy.load("detox_spans", config=config)(POST)) == []
    with pytest.raises(ValueError, match="exported for at most"):
        spacy.load("detox_spans", config={"components.detox_tagger.model.window": 5000})


def test_components_join_another_pipeline(expected, tmp_path):
    source, nlp = spacy.load("detox_spans"), spacy.blank("en")
    nlp.add_pipe("sentencizer")
    for name in source.pipe_names:
        nlp.add_pipe(name, source=source)
    nlp.to_disk(tmp_path)
    doc = spacy.load(tmp_path)(POST)
    assert result(doc) == expected[0]
    assert doc.spans["toxic"][0].sent.text == POST


def test_an_over_long_post_is_refused(shipped):
    with pytest.raises(ValueError, match="100000"):
        shipped("a" * 100_001)
    assert len(shipped("a" * 100_000)) == 1


def test_training_it_is_refused_with_advice():
    nlp = spacy.load("detox_spans")
    with pytest.raises(ValueError, match="frozen_components"):
        nlp.update(make_examples(nlp, toxic_posts()[:1]))


def test_it_holds_no_corpus_words_or_local_paths():
    package = ROOT / "detox_spans"
    assert "stupid" not in json.loads((package / "vocab" / "strings.json").read_text("utf-8"))
    assert b"site-packages" not in (package / "detox_tagger" / "model").read_bytes()


@pytest.mark.parametrize(
    "typed",
    [
        '<a href="https://example.com/u/1">idiot</a>',
        "https://example.com/a<br>idiot",
        "id<i>i</i>ot",
        "id&#105;ot",
        "id||iot||",
        "idiot.com",
    ],
)
def test_markup_does_not_hide_an_insult(shipped, typed):
    (span,) = marked(shipped(f"The driver is an {typed}"))
    assert (span[:2], span[-2:]) == ("id", "ot")


@pytest.mark.parametrize("setting", [{"allow": ["shit", "fuck"]}, {"ignore": ["profanity"]}])
def test_swearing_passes_and_excuses_nothing(setting):
    posts = {
        "Shit, that is good soup.": False,
        "Fuck this game": False,
        "Shit, my gay friend is late": False,
        "fuck the jews": True,
        "Shit, I will find you and hurt you.": True,
    }
    assert [r["toxic"] for r in Moderator(**setting).pipe(list(posts))] == list(posts.values())


def test_an_allowed_insult_is_clean():
    assert not Moderator(allow=["idiot"])("What an idiot")["toxic"]
