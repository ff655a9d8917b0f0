import numpy as np
import pytest
import spacy
import srsly

from detox_spacy.apps.workflow.spans import tune
from detox_spacy.arrays import sigmoid
from detox_spacy.corpora.docs import write_corpus
from detox_spacy.training.tuning import fit_platt

from ..samples import make_examples, make_span_pipeline, toxic_posts, train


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
