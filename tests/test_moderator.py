import gc
import json
import multiprocessing
import pickle
import threading
import time
import weakref
from concurrent.futures import ThreadPoolExecutor
from itertools import count, islice

import pandas as pd
import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.language import Language
from spacy.tokens import Span

from detox_spacy import Moderator, loaded, mask
from detox_spacy import moderator as module
from detox_spacy.encoders.sessions import run_all

from .samples import any_markup, blank, marked

POSTS = ["You idiot", "Thanks!", "", "Shit, I will kill you"]


@pytest.fixture(scope="module")
def moderator(tiny_path):
    return Moderator(tiny_path)


def test_with_nothing_set_the_results_are_the_pipelines_own(moderator, tiny):
    for post, result in zip(POSTS, moderator.pipe(POSTS), strict=True):
        doc = tiny(post)
        assert result == moderator(post) == json.loads(json.dumps(result))
        assert list(result) == ["toxic", "reasons", "scores", "spans", "masked"]
        assert result["scores"] == pytest.approx(doc.cats, abs=1e-4)
        assert (result["toxic"], result["masked"]) == (doc.cats["toxic"] >= 0.5, mask(doc))
    assert moderator(POSTS[0])["reasons"] == ["toxic", "insult"]


def test_a_score_of_the_whole_post_is_a_reason_only_by_its_own_threshold(moderator):
    posts = ["a nude photo", "I will kill you", "you idiot"]
    explicit, severe, _ = results = list(moderator.pipe(posts))
    assert explicit["scores"]["sexual"] > 0.5 > explicit["scores"]["toxic"]
    assert 0.5 < severe["scores"]["severe_toxic"] <= severe["scores"]["toxic"]
    assert [r["reasons"] for r in results] == [[], ["toxic", "threat"], ["toxic", "insult"]]
    strict = moderator.with_policy(thresholds={"sexual": 0.5, "severe_toxic": 0.5})
    reasons = [result["reasons"] for result in strict.pipe(posts)]
    assert reasons == [["sexual"], ["toxic", "threat", "severe_toxic"], ["toxic", "insult"]]
    with pytest.raises(ValueError, match="ignore has 'sexual'"):
        moderator.with_policy(ignore=["sexual"])


def test_an_amended_moderator_shares_the_pipeline_and_leaves_the_first_alone(tiny_path):
    first = Moderator(tiny_path, thresholds={"profanity": 0.1, "threat": 1}, block=["thanks"])
    before = list(first.pipe(POSTS))
    second = first.with_policy(thresholds={"insult": 1}, ignore=["profanity"])
    alike = Moderator(
        tiny_path, thresholds={"threat": 1, "insult": 1}, ignore=["profanity"], block=["thanks"]
    )
    assert second._pipelines is first._pipelines
    assert (after := list(alike.pipe(POSTS))) != before
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda one: list(one.pipe(POSTS)), [second, first] * 10))
    assert results == [after, before] * 10
    assert (second.types, "profanity" in first.types) == (alike.types, True)


@pytest.mark.parametrize("dtype", [object, "str", "string"])
def test_a_missing_value_in_a_column_gets_a_result_of_its_own(moderator, dtype):
    results = list(moderator.pipe(pd.Series(["You idiot", None, "Thanks"], dtype=dtype)))
    assert [result["toxic"] for result in results] == [True, None, False]
    assert results[1]["error"] == "the post is missing."


@pytest.mark.parametrize(
    ("post", "cause"),
    [(None, "missing"), (7, "not int"), ("\ud83d", "surrogate"), ("a" * 100_001, "100,000")],
    ids=range(4),
)
def test_a_call_raises_what_pipe_reports(moderator, post, cause):
    assert cause in next(moderator.pipe([post]))["error"]
    with pytest.raises(ValueError, match=cause):
        moderator(post)


def test_pipe_refuses_a_lone_post(moderator):
    with pytest.raises(TypeError, match="many posts"):
        moderator.pipe("You idiot")


@pytest.mark.parametrize("table", [pd.DataFrame({"text": POSTS}), {"text": POSTS}])
def test_pipe_refuses_a_whole_table(moderator, table):
    with pytest.raises(TypeError, match="Pass the column"):
        moderator.pipe(table)


def test_a_post_that_is_flagged_anyway_has_sexual_among_its_reasons(moderator):
    assert moderator("you idiot, a nude photo")["reasons"] == ["toxic", "insult", "sexual"]


def test_an_endless_stream_forgets_its_words_and_spares_the_callers(monkeypatch, tiny):
    monkeypatch.setattr(loaded, "_MAX_NEW_STRINGS", 50)
    monkeypatch.setattr(module, "_BATCH_POSTS", 4)
    moderator, before = Moderator(tiny, block=["zorblax"]), len(tiny.vocab.strings)
    results = moderator.pipe(f"a{i} b{i} c{i}: what an idiot" for i in count())
    next(results)
    doc = tiny("zorblax idiot")
    assert all(result["spans"][-1]["label"] == "insult" for result in islice(results, 200))
    assert len(moderator._pipelines["en"]._current.vocab.strings) < before + 100
    assert len(moderator._pipelines["en"].nlp.vocab.strings) < before + 10
    assert (doc.text, marked(doc)) == ("zorblax idiot", ["idiot"])


def test_threads_and_pickling_change_nothing(monkeypatch, tiny_path):
    monkeypatch.setattr(loaded, "_MAX_NEW_STRINGS", 5)
    moderator = Moderator(tiny_path, allow=["shit"], markup="html")
    posts = [f"{post} <b>{i}</b>" for i in range(50) for post in POSTS]
    expected = list(moderator.pipe(posts))
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(moderator, posts)) == expected
    assert list(pickle.loads(pickle.dumps(moderator)).pipe(posts)) == expected


def test_a_span_outlives_the_expression_that_made_its_doc(tiny):
    groups = [tiny(post).spans["toxic"] for post in POSTS]
    gc.collect()
    assert [len(group) for group in groups] == [1, 0, 0, 2]
    assert (groups[0][0].text, groups[0][0]._.score) == ("idiot", groups[0].attrs["scores"][0])


def test_a_doc_with_spans_is_freed_without_the_cycle_collector(tiny):
    gc.disable()
    try:
        doc = tiny("You idiot")
        assert doc.spans["toxic"][0].doc is doc
        alive = weakref.ref(doc)
        del doc
        assert alive() is None
        copy = weakref.ref(tiny("You idiot").spans["toxic"][0].doc)
        assert copy() is None
    finally:
        gc.enable()


BEGUN, RELEASED = threading.Event(), threading.Event()


@Language.component("waits_on_request")
def wait_on_request(doc):
    if doc.text == "wait":
        BEGUN.set()
        assert RELEASED.wait(60)
    return doc


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_post_that_is_being_scored_holds_up_no_other_thread_or_forked_process(tiny_path):
    nlp = spacy.load(tiny_path)
    nlp.add_pipe("waits_on_request", first=True)
    moderator = Moderator(nlp)
    expected = list(moderator.pipe(POSTS))

    def judge():
        assert list(moderator.pipe(POSTS)) == expected

    with ThreadPoolExecutor(2) as pool:
        waiting = pool.submit(moderator, "wait")
        try:
            assert BEGUN.wait(20)
            (child := multiprocessing.get_context("fork").Process(target=judge)).start()
            child.join(20)
            child.kill()
            assert child.exitcode == 0
            pool.submit(judge).result(20)
        finally:
            RELEASED.set()
    assert waiting.result()["toxic"] is False


def test_sourced_and_pickled_components_still_score_a_post_without_its_allowed_word(tiny_path):
    source = spacy.load(tiny_path, config={"components.detox_span_mapper.allow": ["shit"]})
    mine = blank()
    for name in source.pipe_names:
        mine.add_pipe(name, source=source)
    alone = source("I will kill you").cats
    for nlp in (mine, pickle.loads(pickle.dumps(mine))):
        assert nlp("Shit, I will kill you").cats == alone
        assert Moderator(nlp)("Shit, I will kill you")["scores"] == pytest.approx(alone, abs=1e-4)


@Language.component("marks_the_first_word")
def mark_the_first_word(doc):
    doc.spans["toxic"].append(Span(doc, 0, 1, "other"))
    return doc


def test_a_span_that_a_later_component_adds_is_in_the_result(tiny_path):
    nlp = spacy.load(tiny_path)
    nlp.add_pipe("marks_the_first_word")
    result = Moderator(nlp, block=["soup"])("You are an idiot, see soup")
    assert (result["masked"], result["reasons"][-1]) == ("*** are an *****, see ****", "block")


@pytest.mark.parametrize("setting", [{"allow": ["shit"]}, {"ignore": ["profanity"]}])
def test_a_forgiven_word_leaves_the_rest_as_it_would_be(moderator, tiny_path, setting):
    lenient = Moderator(tiny_path, **setting)
    for rest in ("that is good soup.", "I will kill you", "elves are vermin"):
        result, alone = lenient(f"Sh1t, {rest}"), moderator(rest)
        assert (result["reasons"], result["scores"]) == (alone["reasons"], alone["scores"])
        assert result["masked"] == f"Sh1t, {alone['masked']}"


def test_the_mappers_settings_make_the_same_policy(tiny_path):
    lists = {"allow": ["shit"], "block": ["soup"]}
    nlp = spacy.load(tiny_path, config={"components": {"detox_span_mapper": lists}})
    posts = [*POSTS, "shit so<i>u</i>p"]
    results = list(Moderator(tiny_path, **lists).pipe(posts))
    assert [mask(doc) for doc in nlp.pipe(posts)] == [result["masked"] for result in results]
    assert list(Moderator(nlp).pipe(posts)) == results
    assert results[-1]["reasons"] == ["toxic", "block"]


def test_a_blocked_word_wins_over_an_ignored_type(tiny_path):
    result = Moderator(tiny_path, ignore=["insult"], block=["moron"])("idiot and moron")
    assert (result["masked"], result["reasons"]) == ("idiot and *****", ["toxic", "block"])


@pytest.fixture(scope="module")
def ladder(tiny_path):
    rest = {"allow": ["shit"], "block": ["thanks"], "markup": "markdown"}
    return [Moderator(tiny_path, thresholds={"toxic": t}, **rest) for t in (0, 0.01, 0.5, 0.99, 1)]


@settings(max_examples=50)
@given(text=any_markup, step=st.integers(0, 3))
def test_raising_the_threshold_never_adds_a_flag_or_a_marked_character(ladder, text, step):
    low, high = (moderator(text) for moderator in ladder[step : step + 2])
    more, fewer = (
        {i for s in r["spans"] for i in range(s["start"], s["end"])} for r in (low, high)
    )
    assert fewer <= more
    assert set(high["reasons"]) <= set(low["reasons"])


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_fork_waits_until_no_thread_is_inside_the_runtime():
    inside = threading.Event()

    def call(_):
        inside.set()
        time.sleep(0.2)
        inside.clear()

    def run_in_child():
        assert not inside.is_set()
        assert run_all(abs, [-1, -2], 2) == [1, 2]

    threading.Thread(target=run_all, args=(call, [0], 1)).start()
    assert inside.wait(20)
    (child := multiprocessing.get_context("fork").Process(target=run_in_child)).start()
    child.join(20)
    child.kill()
    assert child.exitcode == 0
