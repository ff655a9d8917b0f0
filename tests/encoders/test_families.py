import numpy as np
import pytest
import spacy
import torch

from detox_spacy.encoders.pytorch import build_encoder, get_transformer, get_wordpieces
from detox_spacy.encoders.windows import Windowing
from detox_spacy.training.export.pipeline import to_onnx

from ..families import save_family
from ..samples import TOXIC_POSTS, make_span_pipeline, marked, train

FAMILIES = ["bert", "electra", "distilbert", "roberta", "xlnet"]
TEXTS = ["What an idiot.", "The idiot said that the plan is stupid"]


@pytest.fixture(params=FAMILIES)
def family(request, tmp_path):
    return save_family(request.param, tmp_path / request.param)


def test_each_piece_gets_the_vector_that_transformers_gives_it(family):
    layer = build_encoder(family, window=64, freeze_embeddings=False, transformer_config={})
    wordpieces = get_wordpieces(layer.initialize())
    windows = [
        window
        for text in TEXTS
        for window in Windowing(64, 8).cover(wordpieces.split(text)[0], wordpieces)
    ]
    transformer = get_transformer(layer)
    batch = transformer.tokenizer(
        TEXTS, padding=True, return_tensors="pt", return_special_tokens_mask=True
    )
    special = batch.pop("special_tokens_mask").bool()
    if family.endswith("xlnet"):
        # Its own batches have padding on the left, and both special tokens on the right.
        assert batch["attention_mask"][0, 0] == 0
        assert special[1].tolist() == [False] * 8 + [True] * 2
    with torch.no_grad():
        expected = transformer.transformer.eval()(**batch).last_hidden_state[~special]
    np.testing.assert_allclose(layer.predict(windows), expected, atol=1e-4)


def test_it_overfits_and_reloads(family, tmp_path):
    train(*make_span_pipeline(family)).to_disk(tmp_path / "saved")
    docs = spacy.load(tmp_path / "saved").pipe(TOXIC_POSTS)
    assert [marked(doc) for doc in docs] == list(TOXIC_POSTS.values())


def test_an_encoder_without_segment_ids_exports(tmp_path):
    nlp = to_onnx(train(*make_span_pipeline(save_family("distilbert", tmp_path))))
    assert [marked(doc) for doc in nlp.pipe(TOXIC_POSTS)] == list(TOXIC_POSTS.values())
