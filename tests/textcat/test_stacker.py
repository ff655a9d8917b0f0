import numpy as np
import pytest
import spacy
from sklearn.metrics import f1_score, precision_recall_fscore_support
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab

from detox_spacy import Moderator, ScoredRanges
from detox_spacy.arrays import sigmoid
from detox_spacy.corpora.docs import write_corpus
from detox_spacy.metrics import macro_f1
from detox_spacy.textcat.combiners import fit_calibrated, make_svm_combiner, make_vote_combiner
from detox_spacy.textcat.scorer import score_offensive

from ..samples import (
    OFFENSIVE_POSTS,
    blank,
    make_examples,
    make_textcat_pipeline,
    marked,
    offensive_posts,
    train,
)


def simulate(size, seed):
    """Gold labels, and the probabilities of a timid good member, a fair one and a random one."""
    random = np.random.default_rng(seed)
    gold = random.random(size) < 0.2
    evidence = np.outer(2 * gold - 1, [1.2, 0.6, 0]) + random.normal(size=(size, 3))
    return sigmoid(evidence * [0.3, 1, 1]), gold


def test_the_vote_weighs_members_by_f1():
    probabilities, gold = simulate(200, 0)
    f1s = np.array([f1_score(gold, column >= 0.5) for column in probabilities.T])
    assert make_vote_combiner()(probabilities, gold)[0] == pytest.approx(f1s / f1s.sum())


def test_the_svm_ignores_a_random_member():
    good, fair, random = make_svm_combiner()(*simulate(1000, 0))[0]
    assert good > fair > 3 * abs(random)


@pytest.mark.parametrize("combiner", [make_svm_combiner(), make_vote_combiner()])
def test_probabilities_are_calibrated_on_new_posts(combiner):
    fitted = fit_calibrated(combiner, *simulate(2000, 0))
    probabilities, gold = simulate(20_000, 1)
    predicted = fitted.probability(probabilities)
    for low, high in ((0, 0.1), (0.1, 0.4), (0.4, 0.7), (0.7, 1)):
        band = (low <= predicted) & (predicted < high)
        assert gold[band].mean() == pytest.approx(predicted[band].mean(), abs=0.05)


def weak(size, seed):
    """Two weak members, and a rare class."""
    random = np.random.default_rng(seed)
    gold = random.random(size) < 0.1
    return sigmoid(gold[:, None] + random.normal(size=(size, 2))), gold


def test_the_svm_spreads_its_weight_over_members_that_are_alike():
    random = np.random.default_rng(0)
    gold = random.random(300) < 0.2
    evidence = 2 * gold + random.normal(size=300) - 1
    probabilities = sigmoid(2 * evidence[:, None] + random.normal(size=(300, 8)))
    chosen, fixed = (make_svm_combiner(c=c)(probabilities, gold)[0] for c in (None, 1.0))
    assert chosen.min() / chosen.max() > 0.3 > fixed.min() / fixed.max()


def test_probabilities_do_not_depend_on_the_scale_of_each_fit():
    def rescaled(probabilities, gold):
        return make_vote_combiner()(probabilities, gold)[0] * len(gold), len(gold)

    probabilities, gold = simulate(200, 0)
    plain, scaled = (
        fit_calibrated(combiner, probabilities, gold).probability(probabilities)
        for combiner in (make_vote_combiner(), rescaled)
    )
    assert scaled == pytest.approx(plain, abs=1e-5)


def test_the_threshold_barely_moves_with_the_sample():
    fits = (fit_calibrated(make_vote_combiner(), *weak(1000, seed)) for seed in range(8))
    assert np.std([fitted.threshold for fitted in fits]) < 0.02


def test_the_threshold_beats_a_half_for_a_rare_class():
    fitted = fit_calibrated(make_svm_combiner(), *weak(2000, 0))
    probabilities, gold = weak(20_000, 1)
    predicted = fitted.probability(probabilities)
    f1s = {t: macro_f1(gold, predicted >= t) for t in [fitted.threshold, *np.arange(1, 20) / 20]}
    assert f1s[0.5] + 0.03 < f1s[fitted.threshold] > max(f1s.values()) - 0.01


def test_members_worse_than_chance_are_refused():
    probabilities, gold = simulate(200, 0)
    with pytest.raises(ValueError, match="no better than chance"):
        fit_calibrated(make_vote_combiner(), 1 - probabilities, gold)


def test_the_scorer_matches_scikit_learn():
    probabilities, gold = simulate(200, 0)
    vocab = Vocab()
    examples = [Example(Doc(vocab), Doc(vocab)) for _ in gold]
    for example, probability, label in zip(examples, probabilities[:, 0], gold, strict=True):
        example.x.cats["offensive"], example.y.cats["offensive"] = probability, float(label)
    scores, predicted = score_offensive(examples), probabilities[:, 0] >= 0.5
    expected = precision_recall_fscore_support(gold, predicted, average="binary")[:3]
    assert [scores[f"cats_positive_{name}"] for name in "prf"] == pytest.approx(expected)
    assert scores["cats_macro_f"] == pytest.approx(f1_score(gold, predicted, average="macro"))


@pytest.fixture(scope="module")
def members(encoder):
    builders = {"plain": "detox.NoSentence.v1", "near": "detox.NeighbourSentence.v1"}
    return {
        name: train(*make_textcat_pipeline(encoder, {"@misc": builder}), steps=40)
        for name, builder in builders.items()
    }


def assemble(members, folder, posts, **stacker):
    nlp = blank("es")
    for name, source in members.items():
        nlp.add_pipe("detox_aux_textcat", name=name, source=source)
    nlp.add_pipe("detox_stacker", config={"members": list(members), **stacker})
    if posts:
        write_corpus(posts, folder / "dev.spacy")
        settings = {"held_out": str(folder / "dev.spacy")}
        nlp.config["initialize"]["components"]["detox_stacker"] = settings
    with nlp.select_pipes(enable="detox_stacker"):
        nlp.initialize()
    return nlp


@pytest.mark.parametrize("combiner", ["detox.SvmCombiner.v1", "detox.VoteCombiner.v1"])
def test_a_saved_ensemble_predicts_the_same_beside_the_span_components(
    members, combiner, tiny_path, tmp_path
):
    nlp = assemble(members, tmp_path, offensive_posts(), combiner={"@misc": combiner})
    before = [doc.cats["offensive"] for doc in nlp.pipe(OFFENSIVE_POSTS)]
    assert [probability > 0.5 for probability in before] == list(OFFENSIVE_POSTS.values())
    spans = spacy.load(tiny_path)
    for name in spans.pipe_names:
        nlp.add_pipe(name, source=spans)
    nlp.to_disk(tmp_path / "saved")
    loaded = spacy.load(tmp_path / "saved")
    assert [doc.cats["offensive"] for doc in loaded.pipe(OFFENSIVE_POSTS)] == before
    doc = loaded("You are an idiot.")
    assert marked(doc) == ["idiot"]
    assert list(doc._.aux_sentences) == ["plain", "near"]
    names = ("plain", "near", "detox_stacker")
    assert len({ScoredRanges.from_doc(doc, name).cats["offensive"] for name in names}) == 3


@pytest.mark.parametrize(
    ("posts", "stacker", "cause"),
    [
        (None, {}, "Set held_out"),
        (offensive_posts()[:4], {}, "both classes"),
        (offensive_posts()[:5], {}, "needs 2 held-out posts of each class"),
        (offensive_posts(), {"label": "rude"}, r"labels found are \['offensive'\]"),
    ],
)
def test_fitting_errors_name_the_cause(members, tmp_path, posts, stacker, cause):
    with pytest.raises(ValueError, match=cause):
        assemble(members, tmp_path, posts, **stacker)


def test_an_unfitted_stacker_says_so():
    nlp = blank()
    nlp.add_pipe("detox_stacker", config={"members": ["plain"]})
    with pytest.raises(ValueError, match="spacy assemble"):
        nlp("hola")


def test_the_stored_threshold_decides_the_scores(members, tmp_path):
    nlp = assemble(members, tmp_path, offensive_posts())
    assert nlp.evaluate(make_examples(nlp, offensive_posts()))["cats_positive_r"] == 1
    nlp.get_pipe("detox_stacker").threshold = 1.0
    nlp.to_disk(tmp_path / "saved")
    loaded = spacy.load(tmp_path / "saved")
    assert loaded.evaluate(make_examples(loaded, offensive_posts()))["cats_positive_r"] == 0


def test_a_stacker_of_format_1_keeps_its_weights_and_a_half():
    stacker = blank().add_pipe("detox_stacker", config={"members": ["a"]})
    stacker.from_bytes(b'{"version": 1, "weights": {"a": 2.0}, "bias": -1.0}')
    ScoredRanges(cats={"offensive": 0.75}).to_doc(doc := Doc(Vocab()), "a")
    assert (stacker(doc).cats["offensive"], stacker.threshold) == (pytest.approx(sigmoid(0.5)), 0.5)


def test_the_stored_threshold_decides_the_verdict(members, tmp_path):
    nlp = assemble(members, tmp_path, offensive_posts())
    nlp.get_pipe("detox_stacker").threshold = 0.0
    assert Moderator(nlp)("gracias por la foto")["reasons"] == ["offensive"]
    assert not Moderator(nlp, thresholds={"toxic": 0.5})("gracias por la foto")["toxic"]
