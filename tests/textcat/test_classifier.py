import pickle

import pytest
import spacy

from detox_spacy.encoders.pytorch import get_transformer

from ..samples import OFFENSIVE_POSTS, make_textcat_pipeline, train

NONE = {"@misc": "detox.NoSentence.v1"}
QUESTION = {"@misc": "detox.QuestionSentence.v1"}
NEIGHBOUR = {"@misc": "detox.NeighbourSentence.v1", "k": 1, "positive": True}
CHI_SQUARE = {"@misc": "detox.ChiSquareSentence.v1", "n": 2}


def answers(nlp):
    return [(doc.cats, doc._.aux_sentences) for doc in nlp.pipe(OFFENSIVE_POSTS)]


def spy_on_encoder(nlp):
    """Collects each window that PyTorch is given, as (piece, segment id) pairs."""
    transformer = get_transformer(nlp.get_pipe("detox_aux_textcat").model.get_ref("encoder"))
    seen = []

    def record(module, args, kwargs):
        columns = (kwargs[name].tolist() for name in ("input_ids", "token_type_ids"))
        for ids, segments in zip(*columns, strict=True):
            pairs = zip(transformer.tokenizer.convert_ids_to_tokens(ids), segments, strict=True)
            # A row may hold several windows.
            for pair in pairs:
                if pair[0] == "[CLS]":
                    seen.append([])
                if pair[0] != "[PAD]":
                    seen[-1].append(pair)

    transformer.transformer.register_forward_pre_hook(record, with_kwargs=True)
    return seen


@pytest.mark.parametrize(
    "builder", [NONE, QUESTION, NEIGHBOUR, CHI_SQUARE], ids=lambda b: b["@misc"]
)
def test_overfit_save_and_reload(encoder, builder, tmp_path):
    nlp, examples = make_textcat_pipeline(encoder, builder)
    train(nlp, examples, steps=40)
    assert nlp.evaluate(examples)["cats_macro_f"] == 1
    nlp.to_disk(tmp_path)
    from_bytes = spacy.util.load_model_from_config(nlp.config).from_bytes(nlp.to_bytes())
    for restored in (spacy.load(tmp_path), from_bytes, pickle.loads(pickle.dumps(nlp))):
        assert answers(restored) == answers(nlp)


@pytest.mark.parametrize(
    ("builder", "second"), [(NONE, []), (QUESTION, ["es", "ofensivo", "?", "[SEP]"])]
)
def test_the_pair_reaches_the_encoder_in_every_window(encoder, builder, second):
    nlp = train(*make_textcat_pipeline(encoder, builder), steps=0)
    seen = spy_on_encoder(nlp)
    nlp("eres tonto")
    first = [(piece, 0) for piece in ("[CLS]", "eres", "tonto", "[SEP]")]
    assert seen.pop() == first + [(piece, 1) for piece in second]
    nlp("el coche " * 40 + "piano")
    assert len(seen) > 2
    assert all([piece for piece, segment in window if segment] == second for window in seen)
    assert any(("piano", 0) in window for window in seen)


def test_a_training_post_is_not_paired_with_itself(encoder):
    nlp, examples = make_textcat_pipeline(encoder, NEIGHBOUR)
    seen = spy_on_encoder(train(nlp, examples, steps=0))
    nlp.update(examples)
    assert len(seen) == len(examples)
    for window in seen:
        post, sentence = ([piece for piece, segment in window if segment == i] for i in (0, 1))
        assert sentence
        assert post[1:] != sentence


def test_the_sentence_can_be_read_and_ignores_gold_labels(encoder):
    nlp = train(*make_textcat_pipeline(encoder, NEIGHBOUR), steps=0)
    for label in (0.0, 1.0):
        doc = nlp.make_doc("mi vecino")
        doc.cats["offensive"] = label
        assert nlp(doc)._.aux_sentences == {"detox_aux_textcat": "el vecino es tonto"}


@pytest.mark.parametrize("pooling", ["first", "mean"])
def test_a_long_post_is_as_offensive_as_its_worst_window(encoder, pooling):
    nlp, examples = make_textcat_pipeline(encoder, NONE, pooling=pooling, overlap=0)
    train(nlp, examples, steps=40)
    filler, insult = "el coche es azul el piano " * 5, "eres un idiota"
    docs = nlp.pipe([filler * 3 + insult, insult, "", filler])
    long, short, empty, clean = (doc.cats["offensive"] for doc in docs)
    assert long == pytest.approx(short, abs=1e-4)
    assert short > 0.5 > clean > empty


def test_bad_training_data_is_refused(encoder):
    nlp, examples = make_textcat_pipeline(encoder, NONE)
    with pytest.raises(ValueError, match="not trained"):
        nlp("hola")
    with pytest.raises(ValueError, match="All 4 examples are not 'offensive'"):
        nlp.initialize(lambda: examples[4:])
    for example in examples:
        example.reference.cats = {"RUDE": 1.0}
    with pytest.raises(ValueError, match=r"labels found are \['RUDE'\]"):
        nlp.initialize(lambda: examples)
