import numpy as np
import pytest
import spacy
import srsly
from spacy.util import load_config, load_model_from_config

from detox_spacy.corpora.docs import write_corpus
from detox_spacy.corpora.offensive import LabelledPost
from detox_spacy.metrics import macro_f1
from detox_spacy.textcat.combiners import fit_calibrated, make_svm_combiner
from detox_spacy.training.evaluation.intervals import bootstrap
from detox_spacy.training.experiments.assembly import write_assembly_configs
from detox_spacy.training.experiments.compare_classifiers import compare, read_probabilities
from detox_spacy.training.experiments.plans import read_classifier_plan
from detox_spacy.training.experiments.runner import Experiment, finish_models

from ..samples import OFFENSIVE_POSTS, ROOT, offensive_posts

PLANS = ROOT / "configs" / "ensembles"
MEMBERS = [{"builder": "detox.NoSentence.v1"}, {"builder": "detox.ChiSquareSentence.v1", "n": 2}]


def make_plan(folder, members, **settings):
    config = str(ROOT / "configs" / "textcat.cfg")
    plan = {"config": config, "epochs": 40, "ensembles": {"all": members}, **settings}
    srsly.write_yaml(folder / "plan.yml", plan)
    return read_classifier_plan(folder / "plan.yml")


@pytest.fixture
def experiment(encoder, tmp_path):
    for name in ("train", "dev", "test"):
        write_corpus(offensive_posts(), tmp_path / "corpus" / f"{name}.spacy")
    overrides = {"paths.encoder": encoder, "training.optimizer.learn_rate.initial_rate": 0.005}
    plan = make_plan(tmp_path, MEMBERS, overrides=overrides)
    return Experiment(plan, tmp_path / "corpus", tmp_path / "out", ["dev", "test"])


def probabilities_on_test(experiment):
    return read_probabilities(experiment, experiment.plan.names, experiment.read("test"))


def test_the_papers_plan_has_its_five_ensembles_and_trains(experiment, encoder):
    plan = read_classifier_plan(PLANS / "paper.yml")
    assert [len(members) for members in plan.ensembles.values()] == [10, 10, 18, 9, 15]
    assert len(plan.members) == 53
    member = plan.ensembles["neighbours"][-1]
    recipe = plan.recipe(member).changed({"paths.encoder": encoder})
    tiny = plan._replace(members={member: recipe._replace(config=ROOT / recipe.config)})
    finish_models(experiment._replace(plan=tiny))
    config = load_config(experiment.pipeline(member) / "config.cfg")
    settings = config["components"]["detox_aux_textcat"]
    assert (settings["builder"]["k"], settings["builder"]["positive"]) == (3, False)
    assert (settings["model"]["pooling"], config["system"]["seed"]) == ("first", 2)


@pytest.mark.parametrize(
    ("members", "cause"),
    [
        ([], "members"),
        ([{"n": 1}], "must name a builder"),
        ([{"builder": "detox.Nope.v1"}], "no builder is registered"),
        ([{"builder": "detox.NeighbourSentence.v1", "k": [1, 0]}], "k must be at least 1"),
        ([{"builder": "detox.NoSentence.v1", "seed": 1}], "seed"),
        ([{"builder": "detox.NoSentence.v1", "seeds": [1, 1]}], "both called"),
    ],
)
def test_a_bad_plan_is_refused_before_training(tmp_path, members, cause):
    with pytest.raises(ValueError, match=cause):
        make_plan(tmp_path, members)


def test_a_rerun_trains_only_what_is_missing_or_changed(experiment):
    def trained_at():
        paths = (experiment.pipeline(member) / "meta.json" for member in experiment.plan.members)
        return np.array([path.stat().st_mtime_ns for path in paths])

    short = {name: recipe._replace(epochs=2) for name, recipe in experiment.plan.members.items()}
    experiment = experiment._replace(plan=experiment.plan._replace(members=short))
    finish_models(experiment)
    before = trained_at()
    experiment.pipeline(experiment.plan.names[1]).with_name("cache.json").unlink()
    write_corpus([LabelledPost("otro coche", False)], experiment.corpus_path("test"))
    finish_models(experiment)
    assert list(trained_at() == before) == [True, False]
    assert probabilities_on_test(experiment).shape == (1, 2)

    before = trained_at()
    write_corpus(offensive_posts()[1:], experiment.corpus_path("train"))
    finish_models(experiment)
    assert (trained_at() != before).all()


def test_the_assembled_ensemble_is_the_one_in_the_report(experiment, tmp_path):
    finish_models(experiment, workers=2)
    report = compare(experiment)["test"]
    systems = report["systems"]
    ensembles = ["all, vote", "all, SVM", "all, SVM with c = 1"]
    assert list(systems) == ["TF-IDF", "no-seed_0", "chisquare-n_2-seed_0", *ensembles]
    assert systems["all, SVM"]["macro_f"] == 1
    best = max(systems[name]["macro_f"] for name in experiment.plan.names)
    assert report["differences"]["all, SVM - best member"]["macro_f"] == pytest.approx(1 - best)

    (config,) = write_assembly_configs(experiment)
    nlp = load_model_from_config(load_config(config), auto_fill=True)
    with nlp.select_pipes(enable="detox_stacker"):
        nlp.initialize()
    nlp.to_disk(tmp_path / "ensemble")
    cached = probabilities_on_test(experiment)
    gold = np.array(list(OFFENSIVE_POSTS.values()))
    weights, bias, threshold = fit_calibrated(make_svm_combiner(), cached, gold)
    docs = spacy.load(tmp_path / "ensemble").pipe(OFFENSIVE_POSTS)
    expected = 1 / (1 + np.exp(-cached @ weights - bias))
    assert [doc.cats["offensive"] for doc in docs] == pytest.approx(expected, abs=1e-4)
    assert nlp.get_pipe("detox_stacker").threshold == threshold


def test_the_bootstrap_spread_matches_theory():
    gold = np.arange(1000) % 2 == 0
    draws = bootstrap(macro_f1, gold, gold ^ (np.arange(1000) < 200))
    assert draws[0] == pytest.approx(0.8)
    assert draws[1:].std() == pytest.approx((0.8 * 0.2 / 1000) ** 0.5, rel=0.1)
