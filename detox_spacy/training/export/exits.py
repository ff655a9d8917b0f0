"""Small heads on early layers that let a plainly clean window skip the rest. This imports torch.

Each learns the whole model's post scores, so it needs no labels.
"""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, cast

import numpy as np
import torch
from spacy.tokens import Doc
from spacy.util import minibatch

from ...arrays import Floats, sigmoid
from ...encoders.pytorch import read_layers
from ...scores import TOXIC
from ...spans.labels import POST_CUTOFF
from ...spans.models import cover
from ...spans.tagger import EMPTY_LOGIT, Tagger

_WIDTH = 128
_EPOCHS = 6
_BATCH_SIZE = 32
_LEARN_RATE = 0.003


class Exit(NamedTuple):
    """It gives all of the tagger's columns.

    A window of `min_pieces` or more takes it if `column` stays below `cut`.
    """

    hidden: torch.nn.Linear
    weight: Floats
    bias: Floats
    column: int
    cut: float
    min_pieces: int


class Windows(NamedTuple):
    """For each window, its pieces' vectors at each depth, and the whole model's post logits."""

    vectors: dict[int, list[torch.Tensor]]
    logits: torch.Tensor


def read_windows(tagger: Tagger, docs: Iterable[Doc], depths: Sequence[int]) -> Windows:
    model, head = tagger.model, tagger.model.get_ref("head")
    weight, bias = (
        torch.tensor(head.ops.to_numpy(head.get_param(name))[len(tagger.piece_labels) :])
        for name in ("W", "b")
    )
    vectors: dict[int, list[torch.Tensor]] = {depth: [] for depth in depths}
    logits = []
    for batch in minibatch(docs, 512):
        windows, _ = cover(model, batch, is_train=False)
        for layers in read_layers(model.get_ref("encoder"), windows):
            if not all(0 < depth < len(layers) - 1 for depth in depths):
                raise ValueError(f"Exits go after layers 1 to {len(layers) - 2}, not {depths}.")
            logits.append((layers[-1] @ weight.T + bias).amax(dim=0))
            for depth in depths:
                vectors[depth].append(layers[depth].half())
    return Windows(vectors, torch.stack(logits))


def _score(network: torch.nn.Module, windows: Sequence[torch.Tensor]) -> torch.Tensor:
    by_piece = network(torch.cat(list(windows)).float())
    return torch.stack([rows.amax(dim=0) for rows in by_piece.split([len(w) for w in windows])])


def _distil(vectors: Sequence[torch.Tensor], logits: torch.Tensor) -> torch.nn.Sequential:
    torch.manual_seed(0)
    network = torch.nn.Sequential(
        torch.nn.Linear(vectors[0].shape[1], _WIDTH),
        torch.nn.ReLU(),
        torch.nn.Linear(_WIDTH, logits.shape[1]),
    )
    batches = [b for _ in range(_EPOCHS) for b in torch.randperm(len(vectors)).split(_BATCH_SIZE)]
    optimizer = torch.optim.AdamW(network.parameters(), _LEARN_RATE)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1.0, 0.0, len(batches))
    for batch in batches:
        guessed = _score(network, [vectors[i] for i in batch])
        loss = torch.nn.functional.binary_cross_entropy_with_logits(
            guessed, logits[batch].sigmoid()
        )
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        schedule.step()
    return network.requires_grad_(False)


def fit_exits(
    tagger: Tagger, train: Windows, dev: Windows, *, max_missed: float, min_pieces: int
) -> dict[int, Exit]:
    """Together, the exits take at most `max_missed` of the long dev windows that the model flags.

    Short windows cost little, and are where early layers miss hate that has no rude word.
    """
    toxic, n_piece_columns = tagger.post_labels.index(TOXIC), len(tagger.piece_labels)
    calibrate = tagger.post_calibrators.get(TOXIC, sigmoid)
    flagged = calibrate(dev.logits[:, toxic].numpy()) >= POST_CUTOFF
    flagged &= np.array([len(window) >= min_pieces for window in next(iter(dev.vectors.values()))])
    if not flagged.any():
        raise ValueError(f"Early exits need toxic dev posts of {min_pieces} pieces or more.")
    # A window that leaves early must also score as clean.
    grid = np.linspace(EMPTY_LOGIT, -EMPTY_LOGIT, 4001)
    highest_cut = grid[calibrate(grid) < POST_CUTOFF].max(initial=EMPTY_LOGIT)
    exits = {}
    for depth, vectors in train.vectors.items():
        network = _distil(vectors, train.logits)
        scores = _score(network, dev.vectors[depth])[:, toxic].numpy()
        cut = np.quantile(scores[flagged], max_missed / len(train.vectors), method="lower")
        hidden, _, output = cast(Any, network)
        exits[depth] = Exit(
            hidden,
            np.pad(output.weight.numpy(), ((n_piece_columns, 0), (0, 0))),
            np.pad(output.bias.numpy(), (n_piece_columns, 0), constant_values=EMPTY_LOGIT),
            n_piece_columns + toxic,
            float(min(cut, highest_cut)),
            min_pieces,
        )
    return exits
