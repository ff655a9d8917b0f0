from dataclasses import replace

import numpy as np
import pytest
import spacy
import srsly

from detox_spacy.apps.workflow.spans import tune
from detox_spacy.arrays import sigmoid
from detox_spacy.corpora.docs import write_corpus
from detox_spacy.corpora.graded import GradedPost
from detox_spacy.training.tuning import best_f1_line, fit_platt

from ..samples import make_examples, make_span_pipeline, marked, toxic_posts, train
from ..tiny_moderation import RUDE, write_posts


def test_platt_recovers_a_known_distortion():
    random = np.random.default_rng(0)
    logits = random.normal(size=20_000)
    fitted = fit_platt(logits, random.random(20_000) < sigmoid(3 * logits - 1))
    assert (fitted["slope"], fitted["intercept"]) == pytest.approx((3, -1), abs=0.15)


def test_a_tagger_worse_than_chance_is_refused():
    with pytest.raises(ValueError, match="chance"):
        fit_platt(np.array([1.0, -1.0]), np.array([0, 1]))


def test_tuning_saves_the_better_pipeline_with_calibrated_scores(encoder, tmp_path):
    write_corpus(toxic_posts(), tmp_path / "dev.spacy")
    for name, steps in (("weak", 2), ("dice", 60)):
        nlp, examples = make_span_pipeline(encoder, "detox.DiceLoss.v1")
        train(nlp, examples[:1] if name == "weak" else examples, steps).to_disk(tmp_path / name)
    assert nlp("You are an idiot.").spans["toxic"].attrs["scores"][0] < 0.7

    pipelines = [tmp_path / "weak", tmp_path / "dice"]
    tune(pipelines, tmp_path / "dev.spacy", tmp_path / "tuned", tmp_path / "tune.json")
    figures = srsly.read_json(tmp_path / "tune.json")
    assert figures["best"] == str(tmp_path / "dice")
    assert (
        spacy.load(tmp_path / "tuned")("You are an idiot.").spans["toxic"].attrs["scores"][0] > 0.9
    )
    for path, tuned in figures["pipelines"].items():
        nlp = spacy.load(path, config=tuned["settings"])
        scores = nlp.evaluate(make_examples(nlp, toxic_posts()))
        assert scores["spans_toxic_f"] == pytest.approx(tuned["dev_f1"])


def test_tuning_never_saves_a_worse_pipeline(trained, tmp_path):
    trained.to_disk(tmp_path / "given")
    write_corpus(toxic_posts(), tmp_path / "dev.spacy")
    tune([tmp_path / "given"], tmp_path / "dev.spacy", tmp_path / "tuned", min_threshold=1)
    nlp = spacy.load(tmp_path / "tuned")
    assert nlp.evaluate(make_examples(nlp, toxic_posts()))["spans_toxic_f"] == 1


@pytest.mark.parametrize("order", [["good", "bad"], ["bad", "good"]])
def test_a_tagger_that_did_not_learn_is_left_out(trained, tmp_path, order):
    trained.to_disk(tmp_path / "good")
    bad = spacy.load(tmp_path / "good")
    head = bad.get_pipe("detox_tagger").model.get_ref("head")
    head.set_param("W", -head.get_param("W"))
    bad.to_disk(tmp_path / "bad")
    write_corpus(toxic_posts(), dev := tmp_path / "dev.spacy")
    with pytest.raises(ValueError, match="Train it longer"):
        tune([tmp_path / "bad"], dev, tmp_path / "tuned")
    tune([tmp_path / name for name in order], dev, tmp_path / "tuned", tmp_path / "tune.json")
    assert srsly.read_json(tmp_path / "tune.json")["best"] == str(tmp_path / "good")


def test_the_line_is_put_where_a_share_of_clean_posts_is_flagged(tiny_path, tmp_path):
    posts = write_posts(240, 3)
    for i, post in enumerate(posts):
        rude = [(at, at + len(word)) for word in RUDE if (at := post.text.find(word)) >= 0]
        if i < 30:
            posts[i] = replace(post, ranges=rude)
        elif i % 2:
            posts[i] = replace(post, cats={"toxic": post.cats["toxic"]} if i % 3 else {}, marks={})
    # These are not traffic, and do not count.
    hard = [GradedPost("you moron", "", {"toxic": 0}, weight=0)] * 9
    write_corpus(posts + hard, dev := tmp_path / "dev.spacy")
    tune([tiny_path], dev, tmp_path / "out", min_threshold=0, false_alarms=0.1, toxic_share=0.5)
    nlp = spacy.load(tmp_path / "out")
    clean = [post.text for post in posts if post.cats.get("toxic") == 0]
    assert sum(doc.cats["toxic"] >= 0.5 for doc in nlp.pipe(clean)) == len(clean) // 10
    assert marked(nlp("you idiot")) == ["idiot"]
    calibrators = nlp.get_pipe_config("detox_tagger")["post_calibrators"]
    assert "threat" in calibrators
    for post in (post for post in posts if "threat" in post.cats):
        assert (nlp(post.text).cats["threat"] >= 0.5) == (post.cats["threat"] >= 0.5)


def test_a_rare_kind_has_its_line_where_f1_is_best():
    positive = np.array([0, 0, 0, 0, 0, 1, 0, 1, 0, 1], bool)
    assert best_f1_line(np.arange(10.0), positive) == 4.5


def test_false_alarms_need_post_scores(trained, tmp_path):
    trained.to_disk(tmp_path / "given")
    write_corpus(toxic_posts(), dev := tmp_path / "dev.spacy")
    with pytest.raises(ValueError, match="needs 'toxic' in post_labels"):
        tune([tmp_path / "given"], dev, tmp_path / "tuned", false_alarms=0.03)
