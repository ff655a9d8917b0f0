import lzma

import pytest
import spacy
import srsly
from spacy.util import load_config, load_model_from_config

from detox_spacy import ScoredRanges
from detox_spacy.apps.workflow.experiments import self_train
from detox_spacy.corpora.docs import read_docs, write_corpus
from detox_spacy.corpora.pool import Pool
from detox_spacy.corpora.posts import Post
from detox_spacy.training.experiments import runs
from detox_spacy.training.experiments.assembly import write_assembly_configs
from detox_spacy.training.experiments.compare_taggers import compare, compare_switches
from detox_spacy.training.experiments.plans import SelfTraining, read_tagger_plan
from detox_spacy.training.experiments.recipes import read_recipe
from detox_spacy.training.experiments.runner import Experiment, finish_models
from detox_spacy.training.experiments.self_training import draw_batches

from ..families import save_family
from ..samples import ROOT, TOXIC_POSTS, marked, toxic_posts

CONFIGS = ROOT / "configs"
POOL = [
    f"{start} an idiot, {end}." for start in ("What", "You are") for end in ("honestly", "moron")
]
QUICK = {"training.optimizer.learn_rate.initial_rate": 0.01, "training.batcher.size": 2}


def load_study(plan, recipe, folder, **changes):
    recipe = read_recipe(CONFIGS / "recipes" / f"{recipe}.yml")
    recipe = recipe._replace(config=ROOT / recipe.config, **changes)
    plan = read_tagger_plan(CONFIGS / "taggers" / f"{plan}.yml", recipe)
    return Experiment(plan, folder / "corpus", folder / "out", ["dev", "test"])


def write_data(folder):
    write_corpus(toxic_posts()[:4] * 16, folder / "corpus" / "train.spacy")
    write_corpus(toxic_posts()[:4], folder / "corpus" / "dev.spacy")
    write_corpus(toxic_posts()[4:], folder / "corpus" / "test.spacy")
    rows = [{"text": text} for text in [*POOL, "One more", *map(str.upper, TOXIC_POSTS)]]
    srsly.write_jsonl(folder / "pool.jsonl", rows)
    return Pool(folder / "pool.jsonl")


@pytest.fixture(scope="module")
def study(encoder, tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    study = load_study(
        "rerun",
        "paper",
        folder,
        epochs=1,
        evaluations=1,
        overrides={"paths.encoder": encoder, **QUICK},
    )
    plan = study.plan._replace(
        self_training=SelfTraining("cross-entropy", 2, 10),
        ensembles={"ensemble": ["cross-entropy", "dice", "round-2"]},
    )
    study = study._replace(plan=plan)
    finish_models(study, write_data(folder))
    return study


def assemble(study):
    (config,) = write_assembly_configs(study)
    return load_model_from_config(load_config(config), auto_fill=True)


def batches_of(study):
    pool = Pool(study.corpus.parent / "pool.jsonl")
    return draw_batches(pool, study.corpus, rounds=2, size=10, seed=0)


def test_batches_are_equal_disjoint_and_free_of_labelled_posts(study):
    first, second = batches_of(study)
    assert len(first) == len(second) == 2
    assert len({*first, *second}) == 4
    assert {*first, *second} <= {*POOL, "One more"}
    with pytest.raises(ValueError, match=r"has 5 posts .* too few for 6 rounds"):
        draw_batches(
            Pool(study.corpus.parent / "pool.jsonl"), study.corpus, rounds=6, size=1, seed=0
        )


def test_another_workflows_corpus_does_not_shrink_the_pool(study):
    before = batches_of(study)
    write_corpus([Post(text, []) for text in POOL], study.corpus / "taught.spacy")
    assert batches_of(study) == before


def test_kept_scores_stand_in_for_the_weights(study, tmp_path, monkeypatch):
    pool = Pool(study.corpus.parent / "pool.jsonl")
    kept = study._replace(scores=tmp_path / "scores")
    finish_models(kept._replace(plan=study.plan.only(["cross-entropy", "dice"])), pool)
    assert not kept.saved("dice").missing(POOL)
    assert b"idiot" not in lzma.decompress(kept.saved("dice").path.read_bytes())

    # Only the round is trained, from the teacher's kept scores.
    elsewhere = kept._replace(output=tmp_path / "out", plan=study.plan.only(["dice", "round-1"]))
    finish_models(elsewhere, pool)
    assert [path.name for path in elsewhere.output.iterdir()] == ["round-1"]
    monkeypatch.delattr(runs, "train")
    finish_models(elsewhere._replace(output=tmp_path / "empty"), pool)
    assert compare(elsewhere)["test"]["dice"] == compare(study)["test"]["dice"]


def test_saved_scores_are_the_taggers_own(study):
    for doc in spacy.load(study.pipeline("dice")).pipe(TOXIC_POSTS):
        saved, live = study.saved("dice")[doc.text], ScoredRanges.from_doc(doc, "detox_tagger")
        assert saved.ranges.tolist() == live.ranges.tolist()
        assert saved.scores["toxic"] == pytest.approx(live.scores["toxic"], abs=1 / 500)


def test_decoders_and_members_are_chosen_on_one_corpus(study):
    pair = study._replace(plan=study.plan.only(["cross-entropy", "dice"]))
    table = compare(pair, tune_on="dev")["dev"]
    *_, tuned, best = table
    assert (tuned, best.split(" of ")[0]) == ("dice, tuned", "best ensemble: mean")
    assert table[best]["f1"]["value"] == table[tuned]["f1"]["value"] == 1
    with pytest.raises(ValueError, match=r"not \['bert'\]"):
        study.plan.only(["bert"])


def test_a_round_trains_on_gold_and_the_previous_models_labels(study):
    corpus = study.output / "round-2" / "train.spacy"
    config = load_config(study.pipeline("round-2") / "config.cfg", interpolate=True)
    assert config["paths"]["train"] == str(corpus)
    assert config["training"]["max_steps"] == 33
    expected = list(spacy.load(study.pipeline("round-1")).pipe(batches_of(study)[1]))
    assert [(doc.text, doc._.toxic_offsets) for doc in read_docs(corpus)] == [
        (doc.text, doc._.toxic_offsets) for doc in study.read("train") + expected
    ]
    assert any(map(marked, expected))


def test_an_interrupted_run_continues_after_its_last_finished_round(study, tmp_path, monkeypatch):
    started = []

    def train(config, folder, train=runs.train, **settings):
        started.append(folder.name)
        train(config, folder, **settings)
        if len(started) == 2:
            raise KeyboardInterrupt

    def run(**sizes):
        pool = study.corpus.parent / "pool.jsonl"
        self_train(study.pipeline("dice"), study.corpus, pool, tmp_path, **sizes)

    monkeypatch.setattr(runs, "train", train)
    with pytest.raises(KeyboardInterrupt):
        run(rounds=2)
    run(rounds=2)
    assert started == ["round-1", "round-2", "round-2"]
    assert marked(spacy.load(tmp_path / "round-2" / "model-best")("An idiot.")) != []
    run(rounds=1, round_size=1)
    assert started[3:] == ["round-1"]


def test_the_comparison_scores_the_ensemble_that_its_config_assembles(study):
    tables = compare(study)
    rules = ["majority", "union", "intersection", "calibrated mean"]
    assert list(tables["test"]) == [*study.plan.names, *(f"ensemble, {rule}" for rule in rules)]
    assert tables["dev"]["cross-entropy"]["difference"] == {"value": 0, "low": 0, "high": 0}
    assert tables["dev"]["ensemble, majority"]["f1"]["value"] == 1
    nlp = assemble(study)
    assert nlp.pipe_names[:3] == study.plan.ensembles["ensemble"]
    assert nlp("What a stupid moron, honestly.")._.toxic_offsets == list(range(7, 19))


def test_gap_filling_is_worth_the_space_between_two_words(study):
    table = compare_switches(study.pipeline("cross-entropy"), study.corpus / "dev.spacy")
    assert table["gap filling and full stop"]["f1"]["value"] == 1
    assert table["neither"]["difference"]["value"] == pytest.approx((22 / 23 - 1) / 4)


def settings_of(study, name):
    config = study.plan.recipe(name).load_config()
    tagger = config["components"]["detox_tagger"]
    return (
        config["training"]["optimizer"]["learn_rate"]["initial_rate"],
        tagger["model"]["window"],
        tagger["model"]["cleaner"]["lower_case"],
        tagger["loss"].get("alpha"),
        tagger["loss"].get("gamma"),
    )


def test_the_papers_plan_has_the_settings_of_its_appendix(tmp_path):
    study = load_study("paper", "paper", tmp_path)
    assert {name: settings_of(study, name) for name in study.plan.members} == {
        "bert-cross-entropy": (1e-5, 500, False, None, None),
        "bert": (1e-5, 500, False, 0.7, 0.25),
        "electra-small": (3e-5, 500, True, 0.7, 0.25),
        "electra-base": (3e-5, 500, True, 0.7, 0.25),
        "distilbert": (1e-5, 500, True, 0.7, 0.25),
        "xlnet": (3e-5, 400, False, 0.4, 0.25),
    }
    assert study.plan.self_training == ("bert-cross-entropy", 4, 10_000)


@pytest.mark.parametrize(("plan", "size"), [("sweep", 7), ("ablation", 4), ("reproduction", 6)])
def test_every_row_of_an_experiment_is_another_config(tmp_path, plan, size):
    study = load_study(plan, "quick", tmp_path)
    assert len({study.plan.recipe(n).load_config().to_str() for n in study.plan.members}) == size


def test_the_papers_six_members_train_and_assemble_on_tiny_encoders(tmp_path):
    study = load_study("paper", "paper", tmp_path, epochs=1, evaluations=1)
    members = [name.replace("round-4", "round-1") for name in study.plan.ensembles["ensemble"]]
    one_round = study.plan.self_training._replace(rounds=1)
    study = study._replace(
        plan=study.plan._replace(self_training=one_round, ensembles={"ensemble": members})
    )
    for name, recipe in study.plan.members.items():
        family = save_family(name.split("-")[0], tmp_path / name)
        recipe.overrides.update({"paths.encoder": family, **QUICK})
    finish_models(study, write_data(tmp_path))
    nlp = assemble(study)
    nlp.to_disk(tmp_path / "ensemble")
    nlp = spacy.load(tmp_path / "ensemble")
    assert len(nlp.pipe_names) == 8
    assert marked(nlp("You are an idiot.")) == ["idiot"]


@pytest.mark.parametrize(
    ("plan", "cause"),
    [
        ("taggers: [a", "Invalid YAML"),
        ("tagger: {a: }", "must have the keys"),
        ("taggers: {../a: }", "name of letters"),
        ("taggers: {a: }\nensemble: [a, b]", "must list some of"),
        ("taggers: {a: }\nensemble: [a, a]", "twice"),
        ("taggers: {a: }\nself_training: {teacher: b, rounds: 1, round_size: 1}", "teacher among"),
        (
            "taggers: {round-1: }\nself_training: {teacher: round-1, rounds: 1, round_size: 1}",
            "name of a round",
        ),
    ],
)
def test_a_bad_plan_is_refused(tmp_path, plan, cause):
    (tmp_path / "plan.yml").write_text(plan)
    with pytest.raises(ValueError, match=cause):
        read_tagger_plan(tmp_path / "plan.yml", read_recipe(CONFIGS / "recipes" / "paper.yml"))
