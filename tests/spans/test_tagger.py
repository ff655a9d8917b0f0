import math
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import spacy
import srsly
from spacy.cli.train import train as spacy_train
from spacy.training import Example

from detox_spacy import ScoredRanges
from detox_spacy.corpora.docs import write_corpus
from detox_spacy.corpora.posts import Post
from detox_spacy.encoders.pytorch import get_transformer
from detox_spacy.training.optimizer import make_adamw

from ..samples import (
    ROOT,
    TOXIC_POSTS,
    blank,
    make_examples,
    make_span_pipeline,
    marked,
    result,
    toxic_posts,
    train,
)

EXPECTED = list(TOXIC_POSTS.values())
CNN = {
    "@architectures": "spacy.HashEmbedCNN.v2",
    "width": 32,
    "depth": 1,
    "embed_size": 200,
    "window_size": 1,
    "maxout_pieces": 2,
    "subword_features": False,
    "pretrained_vectors": None,
}


def results(nlp):
    return [result(nlp(text)) for text in TOXIC_POSTS]


@pytest.mark.parametrize("loss", ["detox.CrossEntropyLoss.v1", "detox.DiceLoss.v1"])
def test_overfit_save_and_reload(encoder, loss, tmp_path):
    nlp, examples = make_span_pipeline(encoder, loss)
    train(nlp, examples)
    assert [marked(doc) for doc in nlp.pipe(TOXIC_POSTS)] == EXPECTED
    assert nlp.evaluate(examples)["spans_toxic_f"] == 1
    nlp.to_disk(tmp_path)
    offline = {"components.detox_tagger.model.name": "no/such-model"}
    assert results(spacy.load(tmp_path, config=offline)) == results(nlp)


def test_bytes_and_pickle(trained):
    restored = spacy.util.load_model_from_config(trained.config).from_bytes(trained.to_bytes())
    assert results(restored) == results(pickle.loads(pickle.dumps(trained))) == results(trained)


def test_threads_do_not_turn_dropout_on(trained):
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(results, [trained] * 8)) == [results(trained)] * 8


def test_predict_leaves_the_doc_alone(trained):
    doc = trained.make_doc("You are an idiot.")
    (record,) = trained.get_pipe("detox_tagger").predict([doc])
    assert not doc.user_data
    assert [doc.text[a:b] for a, b in record.ranges] == ["You", "are", "an", "idiot", "."]


def test_empty_posts_in_a_batch(trained):
    texts = ["", "You are an idiot.", " \n", "\u200b"]
    assert [marked(doc) for doc in trained.pipe(texts)] == [[], ["idiot"], [], []]
    assert marked(trained("")) == []


def test_config_overrides_survive_loading(trained, tmp_path):
    trained.to_disk(tmp_path)
    config = {
        "components.detox_tagger.model.window": 64,
        "components.detox_tagger.calibrator.intercept": -50.0,
    }
    nlp = spacy.load(tmp_path, config=config)
    assert nlp.get_pipe("detox_tagger").model.attrs["reading"].windowing.size == 64
    assert marked(nlp("You are an idiot.")) == []


def test_embeddings_stay_frozen_after_reloading(encoder, tmp_path):
    nlp, examples = make_span_pipeline(encoder, freeze_embeddings=True)
    train(nlp, examples, steps=0).to_disk(tmp_path)
    nlp = spacy.load(tmp_path)
    module = get_transformer(nlp.get_pipe("detox_tagger").model.get_ref("encoder")).transformer
    before = {name: value.clone() for name, value in module.state_dict().items()}
    nlp.update(make_examples(nlp, toxic_posts()), sgd=nlp.resume_training())
    same = {name for name, value in module.state_dict().items() if value.equal(before[name])}
    assert "embeddings.word_embeddings.weight" in same
    assert "embeddings.position_embeddings.weight" not in same


@pytest.mark.parametrize(("settings", "score"), [({}, 0.5), ({"head_bias": -math.log(3)}, 0.25)])
def test_a_zero_head_starts_every_piece_at_its_bias(encoder, settings, score):
    nlp, examples = make_span_pipeline(encoder, zero_head=True, **settings)
    record = ScoredRanges.from_doc(train(nlp, examples, steps=0)("You idiot."), "detox_tagger")
    assert record.scores["toxic"].tolist() == pytest.approx([score] * 3)


def test_unlabelled_examples_teach_nothing_and_warn(trained):
    tagger = trained.get_pipe("detox_tagger")
    example = Example(trained.make_doc("You idiot"), trained.make_doc("You idiot"))
    with pytest.warns(UserWarning, match=r"without doc.spans\['toxic'\]"):
        loss, gradient = tagger.get_loss([example], tagger.model.predict([example.predicted]))
    assert loss == 0
    assert not gradient.any()


def test_two_taggers_keep_their_scores_apart(trained, tiny_path):
    nlp = blank()
    nlp.add_pipe("detox_tagger", name="tiny", source=pickle.loads(pickle.dumps(trained)))
    nlp.add_pipe("detox_tagger", source=spacy.load(tiny_path))
    doc = nlp("You are an idiot.")
    tiny, large = (ScoredRanges.from_doc(doc, name).scores["toxic"] for name in nlp.pipe_names)
    assert not np.array_equal(tiny, large)


@pytest.mark.parametrize("upstream", [None, "tok2vec", "transformer"])
def test_tok2vec_and_listeners(encoder, upstream, tmp_path):
    nlp = blank()
    tok2vec = CNN
    if upstream == "tok2vec":
        nlp.add_pipe("tok2vec", config={"model": CNN})
        tok2vec = {"@architectures": "spacy.Tok2VecListener.v1", "width": 32}
    elif upstream == "transformer":
        nlp.add_pipe("transformer", config={"model": {"name": encoder}})
        tok2vec = {
            "@architectures": "spacy-transformers.TransformerListener.v1",
            "pooling": {"@layers": "reduce_mean.v1"},
        }
    model = {"@architectures": "detox.Tok2VecTagger.v1", "tok2vec": tok2vec}
    nlp.add_pipe("detox_tagger", config={"model": model})
    nlp.add_pipe("detox_span_mapper")
    train(nlp, make_examples(nlp, toxic_posts()))
    if upstream:
        assert nlp.get_pipe(upstream).listening_components == ["detox_tagger"]
    nlp.to_disk(tmp_path)
    docs = spacy.load(tmp_path).pipe(["", *TOXIC_POSTS])
    assert [marked(doc) for doc in docs] == [[], *EXPECTED]


def test_the_papers_config_trains(encoder, tmp_path):
    write_corpus(toxic_posts(), tmp_path / "posts.spacy")
    overrides = {
        "paths.encoder": encoder,
        "paths.train": str(tmp_path / "posts.spacy"),
        "paths.dev": str(tmp_path / "posts.spacy"),
        "training.optimizer.learn_rate.initial_rate": 0.005,
        "training.optimizer.learn_rate.total_steps": 60,
        "training.eval_frequency": 60,
    }
    spacy_train(ROOT / "configs" / "paper.cfg", tmp_path, overrides=overrides)
    nlp = spacy.load(tmp_path / "model-best")
    assert nlp.meta["performance"]["spans_toxic_f"] == 1
    doc = nlp("You are an idiot. Thanks for the photo.")
    assert marked(doc) == ["idiot."]
    assert doc._.toxic_offsets == list(range(11, 16))


def test_a_newer_format_is_refused(trained, tmp_path):
    trained.to_disk(tmp_path)
    srsly.write_json(tmp_path / "detox_tagger" / "cfg", {"version": 99})
    with pytest.raises(ValueError, match="Upgrade detox-spans"):
        spacy.load(tmp_path)


def test_an_uninitialised_tagger_says_so(encoder):
    nlp, _ = make_span_pipeline(encoder)
    with pytest.raises(ValueError, match="initialize"):
        nlp("hello")


def test_a_pipeline_in_format_1_still_loads(trained, tmp_path):
    trained.to_disk(tmp_path)
    (tmp_path / "detox_tagger" / "cfg").write_text('{"version": 1}')
    config = spacy.util.load_config(tmp_path / "config.cfg")
    for name, settings in {
        "detox_tagger": [
            "piece_labels",
            "post_labels",
            "post_calibrators",
            "type_weight",
            "post_weights",
        ],
        "detox_span_mapper": ["trim", "allow", "block"],
    }.items():
        for setting in settings:
            del config["components"][name][setting]
    del config["components"]["detox_tagger"]["model"]["mixed_precision"]
    config.to_disk(tmp_path / "config.cfg")
    doc = spacy.load(tmp_path)("You are an idiot.")
    assert [(s.text, s.label_, s._.severity) for s in doc.spans["toxic"]] == [
        ("idiot", "other", None)
    ]
    assert doc.cats == {}


def test_labels_are_those_of_pieces_and_of_posts(tiny, trained):
    assert trained.get_pipe("detox_tagger").labels == ("toxic",)
    types = ["insult", "profanity", "identity_attack", "threat", "other"]
    assert tiny.pipe_labels["detox_tagger"] == [
        "toxic",
        "severity",
        *types,
        "severe_toxic",
        "sexual",
    ]


def make_pupil(encoder, teacher_model=None, **settings):
    nlp = blank()
    labels = {"post_labels": ["toxic"]}
    model = {"name": encoder, "window": 32, "overlap": 8}
    nlp.add_pipe("detox_tagger", config={"model": model | (teacher_model or {}), **labels})
    screen = {"@architectures": "detox.ScreenTagger.v1", "name": encoder, "width": 16}
    nlp.add_pipe("detox_tagger", "pupil", config={"model": screen, **labels, **settings})
    return nlp, make_examples(nlp, toxic_posts())


@pytest.mark.filterwarnings("ignore:.*skips examples")
def test_a_tagger_learns_its_teachers_scores_of_posts_without_labels(encoder):
    nlp, examples = make_pupil(encoder, teacher="detox_tagger")
    optimizer = nlp.initialize(lambda: examples, sgd=make_adamw(learn_rate=0.005))
    for _ in range(60):
        nlp.update(examples, sgd=optimizer, exclude=["pupil"])
    unlabelled = [Example(nlp.make_doc(text), nlp.make_doc(text)) for text in TOXIC_POSTS]
    for _ in range(150):
        nlp.update(unlabelled, sgd=optimizer)
    for doc, expected in zip(nlp.pipe(TOXIC_POSTS), EXPECTED, strict=True):
        taught, learnt = (ScoredRanges.from_doc(doc, name) for name in nlp.pipe_names)
        assert learnt.scores["toxic"] == pytest.approx(taught.scores["toxic"], abs=0.3)
        assert (learnt.cats["toxic"] > 0.5) == bool(expected)


def test_a_teacher_must_come_first_and_read_the_same_pieces(encoder):
    with pytest.raises(ValueError, match="no scores from a component named 'later'"):
        train(*make_pupil(encoder, teacher="later"), steps=1)
    cleaner = {"cleaner": {"@misc": "detox.Normalizer.v3"}}
    nlp, _ = make_pupil(encoder, cleaner, teacher="detox_tagger")
    post = Post("You are an <b>idiot</b>.", [(14, 19)])
    with pytest.raises(ValueError, match="read other pieces"):
        train(nlp, make_examples(nlp, [post]), steps=1)
