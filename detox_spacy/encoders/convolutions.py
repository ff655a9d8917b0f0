"""The screen's encoder: a few convolutions over wordpieces, as a Thinc layer.

This module imports torch, so nothing that an entry point loads may import it.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch
from safetensors.torch import load, save
from thinc.api import Model, PyTorchShim, get_torch_default_device, torch2xp, xp2torch
from thinc.types import Floats2d
from transformers import AutoModel, AutoTokenizer

from .windows import Window
from .wordpieces import Wordpieces

# A piece sees 15 others on each side.
DILATIONS = (1, 2, 4, 8)
_GAP = -1


class Convolutions(torch.nn.Module):
    """Reads posts in one row, without special tokens. A gap parts each from the next."""

    def __init__(self, vocab_size: int, width: int) -> None:
        super().__init__()
        self.embeddings = torch.nn.Embedding(vocab_size, width)
        self.layers = torch.nn.ModuleList(
            torch.nn.Conv1d(width, width, 3, padding=step, dilation=step) for step in DILATIONS
        )

    def forward(self, input_ids: torch.Tensor) -> torch.Tensor:
        is_piece = input_ids != _GAP
        rows = self.embeddings(input_ids * is_piece).T
        for layer in self.layers:
            # A gap stays zero, and so looks like the edge of a post that is read alone.
            rows = rows * is_piece
            rows = rows + layer(rows).relu()
        return rows.T[is_piece]


def _from_bytes(empty: Any, data: bytes, device: torch.device) -> Convolutions:
    weights = load(data)
    module = Convolutions(*weights["embeddings.weight"].shape)
    module.load_state_dict(weights)
    return module.to(device)


def _to_bytes(module: Convolutions) -> bytes:
    return save(module.state_dict())


def build_encoder(name: str, *, width: int) -> Model[Sequence[Window], Floats2d]:
    """The layer's output has one row for each owned position of each window."""
    empty = Convolutions(1, width)
    shim = PyTorchShim(empty, serialize_model=_to_bytes, deserialize_model=_from_bytes)
    # Thinc saves "tokenizer" with the weights.
    attrs = {"name": name, "tokenizer": "", "get_wordpieces": _get_wordpieces}
    dims: dict[str, int | None] = {"nO": width}
    return Model("detox_convolutions", _forward, init=_init, shims=[shim], attrs=attrs, dims=dims)


def get_module(encoder: Model) -> Convolutions:
    return encoder.shims[0]._model


def _get_wordpieces(encoder: Model) -> Wordpieces:
    if not encoder.attrs["tokenizer"]:
        raise ValueError("The screen has no weights. Call nlp.initialize(), or load a pipeline.")
    return Wordpieces.of(encoder.attrs["tokenizer"])


def _init(encoder: Model, X: Any = None, Y: Any = None) -> None:
    """The embeddings start as the principal components of the named encoder's."""
    name, width = encoder.attrs["name"], encoder.get_dim("nO")
    encoder.attrs["tokenizer"] = AutoTokenizer.from_pretrained(name).backend_tokenizer.to_str()
    table = AutoModel.from_pretrained(name).get_input_embeddings().weight.detach().float()
    centred = table - table.mean(dim=0)
    reduced = centred @ torch.linalg.eigh(centred.T @ centred).eigenvectors[:, -width:]
    module = Convolutions(len(table), width)
    module.embeddings.weight.data[:, : reduced.shape[1]] = reduced / reduced.std()
    encoder.shims[0]._model = module.to(get_torch_default_device())


def _forward(encoder: Model, windows: Sequence[Window], is_train: bool) -> tuple[Any, Callable]:
    module, gap = get_module(encoder), [_GAP] * max(DILATIONS)
    ids = np.array([i for window in windows for i in (*window.input_ids[window.owned], *gap)])
    with torch.set_grad_enabled(is_train):
        rows = module(torch.from_numpy(ids).to(module.embeddings.weight.device))

    def backprop(d_rows: Floats2d) -> list[Window]:
        rows.backward(xp2torch(d_rows, device=rows.device))
        return []

    return torch2xp(rows.detach(), ops=encoder.ops), backprop
