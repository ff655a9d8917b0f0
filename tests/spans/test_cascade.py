import json
import pickle
import re

import numpy as np
import pytest
import spacy
import srsly
import transformers
from typer.testing import CliRunner

from detox_spacy import Moderator, ScoredRanges
from detox_spacy.apps.cli.__main__ import app
from detox_spacy.arrays import logit
from detox_spacy.encoders.onnx import OnnxShim, get_shim, set_effort
from detox_spacy.training.export.pipeline import to_onnx
from detox_spacy.training.export.screens import store_screen

from ..families import SIZES
from ..samples import make_examples, marked
from ..tiny_moderation import make_screen, write_posts

EFFORT = "components.detox_tagger.model.effort"
BY_SENTENCE = {"components.detox_tagger.model.by_sentence": True}
CALM = "thanks for the lovely photo on tuesday. "
BURIED = f"{CALM * 20}you are an idiot, that is what you are. {CALM * 20}"
POSTS = ["", "?", BURIED, "soup " * 600 + "moron", *(post.text for post in write_posts(40, 5))]


@pytest.fixture(scope="module")
def pipelines(cascade_path):
    efforts = {"fast": {EFFORT: "fast"}, "balanced": {}, "full": {EFFORT: "full"}}
    return {k: spacy.load(cascade_path, config=BY_SENTENCE | own) for k, own in efforts.items()}


def scores(doc):
    record = ScoredRanges.from_doc(doc, "detox_tagger")
    return record.cats, {label: row.tolist() for label, row in record.scores.items()}


@pytest.mark.parametrize("effort", ["fast", "balanced", "full"])
def test_every_effort_finds_the_words_and_no_batch_changes_a_score(pipelines, effort):
    nlp = pipelines[effort]
    assert [marked(doc) for doc in nlp.pipe([CALM, BURIED])] == [[], ["idiot"]]
    alone = [scores(nlp(post)) for post in POSTS]
    copy = pickle.loads(pickle.dumps(nlp))
    get_shim(copy.get_pipe("detox_tagger").model.get_ref("encoder")).threads = 3
    assert [scores(doc) for doc in copy.pipe(POSTS[::-1], batch_size=17)] == alone[::-1]


def test_at_full_effort_and_no_weight_the_screen_has_no_say(pipelines, tiny_path):
    reader = spacy.load(tiny_path, config=BY_SENTENCE)
    assert list(map(scores, pipelines["full"].pipe(POSTS))) == list(map(scores, reader.pipe(POSTS)))


@pytest.mark.parametrize("effort", ["balanced", "full"])
def test_both_models_opinions_count_and_calm_sentences_lower_neither(
    pipelines, cascade_path, effort
):
    config = BY_SENTENCE | {EFFORT: effort, "components.detox_tagger.model.screen_weight": 0.25}
    both, rude = spacy.load(cascade_path, config=config), "you are a silly idiot."
    screen, reader, mixed = (
        logit(nlp(rude).cats["toxic"]) for nlp in (pipelines["fast"], pipelines["full"], both)
    )
    assert mixed == pytest.approx(0.25 * screen + 0.75 * reader, abs=0.02)
    assert abs(screen - reader) > 0.2
    assert both(f"{CALM}{rude} {CALM}").cats["toxic"] >= both(rude).cats["toxic"]


def test_calm_sentences_cannot_keep_one_from_the_reader(cascade_path):
    nlp, rude = spacy.load(cascade_path, config=BY_SENTENCE), "you are an idiot."
    screen = get_shim(nlp.get_pipe("detox_tagger").model.get_ref("encoder")).screen
    # This screen doubts nothing but short texts, and flags none.
    screen.cut, screen.score = (
        -5,
        lambda posts, threads: np.array(
            [[-4 if len(ids) < 7 else -6] * 14 for ids in posts for _ in ids], "f"
        ),
    )
    assert nlp(f"{CALM}{rude} {CALM}").cats["toxic"] == nlp(rude).cats["toxic"] > 0.5


def test_the_screen_cannot_lower_a_threat(cascade_path):
    config = BY_SENTENCE | {"components.detox_tagger.model.screen_weight": 1.0}
    trusting = spacy.load(cascade_path, config=config)
    # To this screen every post is faintly in doubt.
    screen = get_shim(trusting.get_pipe("detox_tagger").model.get_ref("encoder")).screen
    screen.cut, screen.score = (
        -5,
        lambda posts, threads: np.full((sum(map(len, posts)), 14), -4, "f"),
    )
    assert (
        trusting("you are an idiot").cats["toxic"] < 0.5 < trusting("i will kill you").cats["toxic"]
    )


def test_without_sentences_a_post_in_doubt_is_read_whole(cascade_path, tiny):
    assert scores(spacy.load(cascade_path)(BURIED)) == scores(tiny(BURIED))


def test_the_reader_answers_for_what_is_in_doubt_and_the_screen_for_the_rest(pipelines):
    fast, balanced, full = pipelines.values()
    assert scores(fast(CALM)) == scores(balanced(CALM)) != scores(full(CALM))
    assert scores(fast("you idiot")) != scores(balanced("you idiot")) == scores(full("you idiot"))
    sentences = fast.pipe(re.findall(r"\w[^.]*\.", BURIED))
    screened = np.concatenate([scores(doc)[1]["toxic"] for doc in sentences])
    mixed = np.array(scores(balanced(BURIED))[1]["toxic"])
    alone = scores(full("you are an idiot, that is what you are."))[1]["toxic"]
    assert len(alone) <= (mixed != screened).sum() <= len(alone) + 2 * len(CALM.split()) + 2
    assert mixed.max() >= max(alone)


def test_a_policys_effort_wins_over_the_configs_and_spares_the_callers_pipeline(pipelines):
    results = {name: Moderator(nlp)(BURIED) for name, nlp in pipelines.items()}
    before = scores(pipelines["fast"](BURIED))
    assert Moderator(pipelines["fast"], effort="full")(BURIED) == results["full"] != results["fast"]
    assert scores(pipelines["fast"](BURIED)) == before


def test_the_flag_wins_over_the_policy_file(pipelines, cascade_path, tmp_path):
    (policy := tmp_path / "policy.toml").write_text('effort = "fast"')
    args = [
        "check",
        "you moron",
        "--json",
        "--pipeline",
        str(cascade_path),
        "--policy",
        str(policy),
    ]
    for flags, effort in (([], "fast"), (["--effort", "full"], "full")):
        printed = json.loads(CliRunner().invoke(app, [*args, *flags]).stdout)
        assert printed["scores"] == pytest.approx(pipelines[effort]("you moron").cats, abs=1e-4)


@pytest.mark.parametrize("name", ["onnx", "torch"])
def test_a_pipeline_with_one_model_ignores_the_effort(tiny_path, name):
    path = tiny_path.parent / name
    assert scores(spacy.load(path, config={EFFORT: "fast"})(BURIED)) == scores(
        spacy.load(path)(BURIED)
    )
    with pytest.raises(ValueError, match="effort must be one of fast, balanced, full"):
        spacy.load(path, config={EFFORT: "slow"})


def test_a_bert_with_a_unigram_vocabulary_is_screened(tmp_path):
    pieces = ["<s>", "<pad>", "</s>", "<unk>", "▁", "▁eres", "▁un", *"idota.¡!ñ", "<mask>"]
    tokenizer = transformers.XLMRobertaTokenizer(vocab=[(piece, -1.0) for piece in pieces])
    tokenizer.save_pretrained(tmp_path)
    config = transformers.BertConfig(vocab_size=len(pieces), intermediate_size=64, **SIZES)
    transformers.BertModel(config).save_pretrained(tmp_path)
    nlp = spacy.blank("es")
    settings = {"model": {"name": str(tmp_path)}, "post_labels": ["toxic"]}
    tagger = nlp.add_pipe("detox_tagger", config=settings)
    nlp.initialize()
    screen = store_screen(make_screen(tmp_path, tagger)[1], tagger, cut=-100)
    exported, results = to_onnx(nlp, screens={"detox_tagger": screen}), {}
    for effort in ("fast", "balanced", "full"):
        set_effort(exported, effort)
        results[effort] = list(map(scores, exported.pipe(["¡eres  un idiota! 🤣 " * 40, " ", "ñ"])))
    assert results["fast"] != results["balanced"] == results["full"]


def test_a_screen_can_start_from_an_exported_one(pipelines, cascade_path, tiny_path):
    fast = pipelines["fast"].get_pipe("detox_tagger")
    nlp, screen = make_screen(cascade_path.with_name("encoder"), fast)
    examples = make_examples(nlp, write_posts(2, 0))
    screen.initialize(lambda: examples, start_from=str(cascade_path))
    docs = [nlp.make_doc("thanks, you silly idiot")]
    assert np.allclose(
        screen.model.predict(docs).logits, fast.model.predict(docs).logits, atol=1e-3
    )
    with pytest.raises(ValueError, match="no screen to start from"):
        screen.initialize(lambda: examples, start_from=str(tiny_path))
    narrow = make_screen(cascade_path.with_name("encoder"), fast, width=8)[1]
    with pytest.raises(ValueError, match="the same encoder and width"):
        narrow.initialize(lambda: examples, start_from=str(cascade_path))


def test_a_model_in_format_1_still_loads(tiny):
    shim = get_shim(tiny.get_pipe("detox_tagger").model.get_ref("encoder"))
    stored = srsly.msgpack_loads(shim.to_bytes())["weights"]
    first = {"version": 1, "weights": {k: stored[k] for k in ("graph", "tokenizer", "max_window")}}
    old = OnnxShim(window=32, threads=1).from_bytes(srsly.msgpack_dumps(first))
    windows = tiny.get_pipe("detox_tagger").model.attrs["reading"].cover([[9, 8]], shim.wordpieces)
    assert old.screen is None
    assert np.array_equal(old.run(windows), shim.run(windows))
