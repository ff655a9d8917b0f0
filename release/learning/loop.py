"""Fits a network to a table's labels, and reads a table with one."""

import time
from collections.abc import Iterator
from itertools import islice

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits
from wasabi import msg

from detox_spacy.arrays import Floats
from detox_spacy.encoders.pytorch import has_bfloat16
from detox_spacy.labels import TOXIC

from ..corpora.graded import PIECE_LABELS, POST_LABELS
from ..corpora.table import Table
from ..recipe import Schedule
from .cores import share_cores
from .networks import split_logits
from .pieces import Batch, Pieces

# What one target counts for in the loss. A post has about forty pieces.
_PIECE_WEIGHTS = [1.0 if label == TOXIC else 0.3 for label in PIECE_LABELS]
_POST_WEIGHTS = [8.0 if label == TOXIC else 2.0 for label in POST_LABELS]
_WARM_UP = 0.06
_REPORTS = 10
_READING_PIECES = 8192


def mixed_precision(device: torch.device) -> torch.autocast:
    return torch.autocast(device.type, torch.bfloat16, enabled=has_bfloat16(device.type == "cuda"))


def _loss(logits: torch.Tensor, targets: torch.Tensor, weights: torch.Tensor) -> torch.Tensor:
    """An unknown target counts for nothing."""
    known = weights * ~targets.isnan()
    return binary_cross_entropy_with_logits(
        logits, targets.nan_to_num().float(), known, reduction="sum"
    )


def _draw_batches(pieces: Pieces, copies: Floats, schedule: Schedule, seed: int) -> Iterator[Batch]:
    random = np.random.default_rng(seed)
    while True:
        counts = (copies + random.random(len(copies))).astype(int)
        posts = random.permutation(np.arange(len(copies)).repeat(counts))
        batches = pieces.batches(
            *pieces.join(posts, schedule.joined, random), schedule.batch_pieces
        )
        yield from (batches[i] for i in random.permutation(len(batches)))


def _make_optimizer(network: torch.nn.Module, learn_rate: float) -> torch.optim.Optimizer:
    for table in network.modules():
        if isinstance(table, torch.nn.Embedding) and table.weight.requires_grad:
            # A batch then adds only its own rows to the gradient.
            table.sparse, table.weight.grad = True, torch.zeros_like(table.weight)
    learning = [weights for weights in network.parameters() if weights.requires_grad]
    groups = [
        {"params": [weights for weights in learning if weights.ndim > 1], "weight_decay": 0.01},
        {"params": [weights for weights in learning if weights.ndim == 1], "weight_decay": 0.0},
    ]
    return torch.optim.AdamW(groups, learn_rate, betas=(0.9, 0.98), eps=1e-6, fused=True)


def fit(
    network: torch.nn.Module,
    table: Table,
    pieces: Pieces,
    schedule: Schedule,
    *,
    draws: Floats,
    seed: int,
) -> None:
    """`draws` says how often an epoch draws each post, on average."""
    device, started = pieces.device, time.perf_counter()
    post_targets = torch.from_numpy(table.cats).to(device)
    # Index -1, which special tokens and padding have, is a row of unknown targets.
    unknown = np.full((1, len(PIECE_LABELS)), np.nan, np.float16)
    piece_targets = torch.from_numpy(np.vstack([table.marks.at(pieces.ends - 1), unknown])).to(
        device
    )
    piece_weights, post_weights = (
        torch.tensor(w, device=device) for w in (_PIECE_WEIGHTS, _POST_WEIGHTS)
    )

    optimizer = _make_optimizer(network.to(device).train(), schedule.learn_rate)
    steps, warm_up = schedule.steps, _WARM_UP * schedule.steps
    rate = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / warm_up, (steps - step) / (steps - warm_up), 1)
    )

    def learn(batch: Batch) -> torch.Tensor:
        with mixed_precision(device):
            logits = network(batch)
        piece_logits, post_logits = split_logits(logits, batch)
        loss = _loss(piece_logits, piece_targets[batch.pieces.flatten()], piece_weights)
        loss = loss + _loss(post_logits, post_targets[batch.posts], post_weights)
        (loss / schedule.batch_pieces / schedule.batches).backward()
        return loss.detach() / schedule.batch_pieces

    batches = _draw_batches(pieces, draws, schedule, seed)
    losses: list[torch.Tensor] = []
    with share_cores(device, schedule.batches) as pool:
        for step in range(1, steps + 1):
            losses += pool.map(learn, islice(batches, schedule.batches))
            torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0, foreach=True)
            optimizer.step()
            optimizer.zero_grad(set_to_none=False)
            rate.step()
            if step % max(1, steps // _REPORTS) == 0:
                seconds, mean = time.perf_counter() - started, torch.stack(losses).mean()
                msg.text(f"Step {step:,} of {steps:,}: loss {mean:.4f}, {seconds:.0f} s")
                losses.clear()


@torch.no_grad()
def predict(network: torch.nn.Module, pieces: Pieces) -> tuple[Floats, Floats]:
    """The probabilities of each piece, and of each post."""
    network.to(device := pieces.device).eval()
    by_piece = torch.zeros(len(pieces.ids) + 1, len(PIECE_LABELS), dtype=torch.half, device=device)
    by_post = torch.zeros(len(pieces.lengths), len(POST_LABELS), device=device)
    for batch in pieces.in_order(_READING_PIECES):
        with mixed_precision(device):
            logits = network(batch)
        piece_logits, post_logits = split_logits(logits, batch)
        by_piece[batch.pieces.flatten()] = piece_logits.sigmoid().half()
        by_post[batch.posts] = post_logits.sigmoid()
    return by_piece[:-1].cpu().numpy(), by_post.cpu().numpy()
