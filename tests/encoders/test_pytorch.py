import numpy as np
import pytest
import torch

from detox_spacy.encoders.pytorch import build_encoder, get_transformer, get_wordpieces
from detox_spacy.encoders.windows import Windowing

NO_DROPOUT = {"hidden_dropout_prob": 0.0, "attention_probs_dropout_prob": 0.0}


@pytest.fixture(params=[1, 2], ids=["in turn", "side by side"])
def _threads(request):
    before = torch.get_num_threads()
    torch.set_num_threads(request.param)
    yield
    torch.set_num_threads(before)


@pytest.mark.usefixtures("_threads")
def test_outputs_and_gradients_match_unpadded_pytorch(encoder):
    layer = build_encoder(
        encoder, window=64, freeze_embeddings=False, transformer_config=NO_DROPOUT
    ).initialize()
    windows = [
        window
        for length in (2, 150, 5, 60, *[30, 7, 100] * 9)
        for window in Windowing(64, 8).cover(range(10, 10 + length // 2), get_wordpieces(layer))
    ]
    module = get_transformer(layer).transformer
    weight = module.encoder.layer[0].intermediate.dense.weight
    rows, backprop = layer.begin_update(windows)
    d_rows = np.random.default_rng(0).normal(size=rows.shape).astype("f")
    backprop(d_rows)
    gradient, weight.grad = weight.grad, None

    expected = torch.cat(
        [module(torch.tensor([w.input_ids])).last_hidden_state[0, w.owned] for w in windows]
    )
    expected.backward(torch.tensor(d_rows))
    np.testing.assert_allclose(rows, expected.detach(), atol=1e-4)
    np.testing.assert_allclose(gradient, weight.grad, atol=1e-3)


def test_a_window_too_long_for_the_encoder_is_refused(encoder):
    layer = build_encoder(encoder, window=600, freeze_embeddings=False, transformer_config={})
    with pytest.raises(ValueError, match="at most 512"):
        layer.initialize()
