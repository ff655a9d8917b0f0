"""Small heads on early layers that let a plainly clean window skip the rest. This imports torch.

Each learns from the whole model's scores, so it needs no labels.
"""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, cast

import numpy as np
import torch
from spacy.tokens import Doc
from spacy.util import minibatch
from torch.nn.functional import binary_cross_entropy_with_logits

from ...arrays import Floats, sigmoid
from ...encoders.pytorch import read_layers
from ...labels import POST_CUTOFF, TOXIC
from ...spans.models import cover
from ...spans.tagger import EMPTY_LOGIT, Tagger
from .cuts import highest_clean_logit

_WIDTH = 128
_EPOCHS = 6
_BATCH_SIZE = 32
_LEARN_RATE = 0.003
_PIECE_WEIGHT = 2.0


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
    """For each window, its pieces' vectors at each depth, and the whole model's logits."""

    vectors: dict[int, list[torch.Tensor]]
    piece_logits: list[torch.Tensor]
    post_logits: torch.Tensor


def read_windows(tagger: Tagger, docs: Iterable[Doc], depths: Sequence[int]) -> Windows:
    model, head = tagger.model, tagger.model.get_ref("head")
    weight, bias = (torch.tensor(head.ops.to_numpy(head.get_param(name))) for name in ("W", "b"))
    vectors: dict[int, list[torch.Tensor]] = {depth: [] for depth in depths}
    piece_logits, post_logits = [], []
    for batch in minibatch(docs, 512):
        windows, _ = cover(model, batch, is_train=False)
        for layers in read_layers(model.get_ref("encoder"), windows):
            if not all(0 < depth < len(layers) - 1 for depth in depths):
                raise ValueError(f"Exits go after layers 1 to {len(layers) - 2}, not {depths}.")
            logits = layers[-1] @ weight.T + bias
            piece_logits.append(logits[:, 0])
            post_logits.append(logits[:, len(tagger.piece_labels) :].amax(dim=0))
            for depth in depths:
                vectors[depth].append(layers[depth].half())
    return Windows(vectors, piece_logits, torch.stack(post_logits))


def _score(
    network: torch.nn.Module, windows: Sequence[torch.Tensor]
) -> tuple[torch.Tensor, torch.Tensor]:
    """A row of logits for each piece, and one for each window."""
    by_piece = network(torch.cat(list(windows)).float())
    tops = [rows.amax(dim=0) for rows in by_piece.split([len(window) for window in windows])]
    return by_piece, torch.stack(tops)


def _distil(train: Windows, depth: int, toxic: int) -> torch.nn.Sequential:
    """The `toxic` column also learns every toxic piece, not only the worst one of each window."""
    vectors, logits = train.vectors[depth], train.post_logits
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
        by_piece, by_window = _score(network, [vectors[i] for i in batch])
        marks = torch.cat([train.piece_logits[i] for i in batch]).sigmoid()
        loss = binary_cross_entropy_with_logits(by_window, logits[batch].sigmoid())
        loss += _PIECE_WEIGHT * binary_cross_entropy_with_logits(by_piece[:, toxic], marks)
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
    flagged = calibrate(dev.post_logits[:, toxic].numpy()) >= POST_CUTOFF
    flagged &= np.array([len(window) >= min_pieces for window in next(iter(dev.vectors.values()))])
    if not flagged.any():
        raise ValueError(f"Early exits need toxic dev posts of {min_pieces} pieces or more.")
    # A window that leaves early must also score as clean.
    highest_cut = highest_clean_logit(tagger)
    exits = {}
    for depth in train.vectors:
        network = _distil(train, depth, toxic)
        scores = _score(network, dev.vectors[depth])[1][:, toxic].numpy()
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
