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
# The vectors learn this much more slowly than the layers, or they would learn posts by heart.
_PACE = 0.25


class Convolutions(torch.nn.Module):
    """Reads posts in one row, without special tokens. A gap parts each from the next.

    A piece's vector is a learnt projection of its pretrained one, and a correction of its own.
    What is learnt of one insult thus carries over to rarer ones.
    """

    pretrained: torch.Tensor

    def __init__(self, vocab_size: int, pretrained_width: int, width: int) -> None:
        super().__init__()
        self.register_buffer("pretrained", torch.zeros(vocab_size, pretrained_width).half())
        self.projection = torch.nn.Parameter(torch.zeros(pretrained_width, width))
        self.corrections = torch.nn.Parameter(torch.zeros(vocab_size, width))
        self.layers = torch.nn.ModuleList(
            torch.nn.Conv1d(width, width, 3, padding=step, dilation=step) for step in DILATIONS
        )

    def embed(self, input_ids: torch.Tensor) -> torch.Tensor:
        own = torch.nn.functional.embedding(input_ids, self.corrections)
        return _PACE * (self.pretrained[input_ids].float() @ self.projection + own)

    def set_vectors(self, vectors: torch.Tensor) -> None:
        if vectors.shape != self.corrections.shape:
            raise ValueError(
                f"The screen to start from has {len(vectors):,} pieces of width "
                f"{vectors.shape[1]}. Give this one the same encoder and width."
            )
        self.projection.data.zero_()
        self.corrections.data[:] = vectors / _PACE

    def forward(self, input_ids: torch.Tensor, dropout: float = 0.0) -> torch.Tensor:
        is_piece = input_ids != _GAP
        rows = self.embed(input_ids * is_piece)
        if dropout:
            # A post loses the same channels in all of its pieces.
            posts = (~is_piece).cumsum(0) // max(DILATIONS)
            kept = rows.new_ones(int(posts[-1]) + 1, rows.shape[1])
            rows = rows * torch.nn.functional.dropout(kept, dropout)[posts]
        rows = rows.T
        for layer in self.layers:
            # A gap stays zero, and so looks like the edge of a post that is read alone.
            rows = rows * is_piece
            rows = rows + layer(rows).relu()
        return rows.T[is_piece]


def _from_bytes(empty: Any, data: bytes, device: torch.device) -> Convolutions:
    weights = load(data)
    module = Convolutions(len(weights["pretrained"]), *weights["projection"].shape)
    module.load_state_dict(weights)
    return module.to(device)


def _to_bytes(module: Convolutions) -> bytes:
    return save(module.state_dict())


def build_encoder(name: str, *, width: int, dropout: float) -> Model[Sequence[Window], Floats2d]:
    """The layer's output has one row for each owned position of each window."""
    empty = Convolutions(1, 1, width)
    shim = PyTorchShim(empty, serialize_model=_to_bytes, deserialize_model=_from_bytes)
    # Thinc saves "tokenizer" with the weights.
    attrs = {"name": name, "tokenizer": "", "dropout": dropout, "get_wordpieces": _get_wordpieces}
    dims: dict[str, int | None] = {"nO": width}
    return Model("detox_convolutions", _forward, init=_init, shims=[shim], attrs=attrs, dims=dims)


def get_module(encoder: Model) -> Convolutions:
    return encoder.shims[0]._model


def _get_wordpieces(encoder: Model) -> Wordpieces:
    if not encoder.attrs["tokenizer"]:
        raise ValueError("The screen has no weights. Call nlp.initialize(), or load a pipeline.")
    return Wordpieces.of(encoder.attrs["tokenizer"])


def _init(encoder: Model, X: Any = None, Y: Any = None) -> None:
    """The vectors start as the principal components of the named encoder's."""
    name, width = encoder.attrs["name"], encoder.get_dim("nO")
    encoder.attrs["tokenizer"] = AutoTokenizer.from_pretrained(name).backend_tokenizer.to_str()
    table = AutoModel.from_pretrained(name).get_input_embeddings().weight.detach().float()
    centred = table - table.mean(dim=0)
    axes = torch.linalg.eigh(centred.T @ centred).eigenvectors[:, -width:]
    module = Convolutions(len(table), table.shape[1], width)
    module.pretrained[:] = standard = centred / centred.std()
    module.projection.data[:, : axes.shape[1]] = axes / (_PACE * (standard @ axes).std())
    encoder.shims[0]._model = module.to(get_torch_default_device())


def _forward(encoder: Model, windows: Sequence[Window], is_train: bool) -> tuple[Any, Callable]:
    module, gap = get_module(encoder), [_GAP] * max(DILATIONS)
    ids = np.array([i for window in windows for i in (*window.input_ids[window.owned], *gap)])
    with torch.set_grad_enabled(is_train):
        inputs = torch.from_numpy(ids).to(module.projection.device)
        rows = module(inputs, encoder.attrs["dropout"] if is_train else 0.0)

    def backprop(d_rows: Floats2d) -> list[Window]:
        rows.backward(xp2torch(d_rows, device=rows.device))
        return []

    return torch2xp(rows.detach(), ops=encoder.ops), backprop
