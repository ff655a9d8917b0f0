"""The networks that learn from a table. Each gives a logit for every label at every piece."""

from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from transformers import AutoModel, AutoTokenizer

from detox_spacy.spans.tagger import EMPTY_LOGIT
from detox_spacy.training.screen import WIDTH, Screen

from ..corpora.graded import PIECE_LABELS, POST_LABELS
from .pieces import Batch

N_COLUMNS = len(PIECE_LABELS) + len(POST_LABELS)
HEAD = "head.safetensors"
# Most pieces are clean, and a post's logit is the highest of many.
_FIRST_LOGIT = -3.0


class Reader(torch.nn.Module):
    """A detox.TransformerTagger.v1 without Thinc around it. The teacher is one too."""

    def __init__(self, encoder: str | Path, dropout: float = 0.0) -> None:
        super().__init__()
        self.tokenizer = AutoTokenizer.from_pretrained(encoder)
        self.encoder = AutoModel.from_pretrained(
            encoder,
            dtype=torch.float32,
            hidden_dropout_prob=dropout,
            attention_probs_dropout_prob=0.0,
            # In bfloat16 on a CPU, fused attention has a slower backward pass.
            attn_implementation="eager",
        )
        self.head = torch.nn.Linear(self.encoder.config.hidden_size, N_COLUMNS)
        torch.nn.init.constant_(self.head.bias, _FIRST_LOGIT)

    def forward(self, batch: Batch) -> torch.Tensor:
        rows = self.encoder(batch.input_ids, batch.attention_mask).last_hidden_state
        # In bfloat16, many pieces would tie for a post's highest logit.
        with torch.autocast(rows.device.type, enabled=False):
            return self.head(rows.float())

    @torch.no_grad()
    def pull_back(self, start: "Reader", share: float) -> None:
        """Moves the encoder this share of the way back to its weights before tuning."""
        for tuned, first in zip(self.encoder.parameters(), start.encoder.parameters(), strict=True):
            tuned.lerp_(first.to(tuned.device), share)

    def save(self, folder: Path) -> None:
        self.encoder.save_pretrained(folder)
        self.tokenizer.save_pretrained(folder)
        save_file(self.head.state_dict(), folder / HEAD)

    @classmethod
    def load(cls, folder: Path) -> "Reader":
        reader = cls(folder)
        reader.head.load_state_dict(load_file(folder / HEAD))
        return reader


class Screener(torch.nn.Module):
    """A screen whose embeddings start as the principal components of a reader's."""

    def __init__(self, reader: Reader) -> None:
        super().__init__()
        table = reader.encoder.get_input_embeddings().weight.detach()
        centred = table - table.mean(dim=0)
        axes = torch.linalg.eigh((centred.T @ centred).cpu()).eigenvectors[:, -WIDTH:]
        reduced = centred @ axes.to(table.device)
        self.screen = Screen(len(table), N_COLUMNS, reduced.shape[1])
        self.screen.embeddings.weight.data.copy_(reduced / reduced.std())
        torch.nn.init.constant_(self.screen.head.bias, _FIRST_LOGIT)

    def forward(self, batch: Batch) -> torch.Tensor:
        return self.screen(batch.input_ids, batch.owners >= 0).float()


def split_logits(logits: torch.Tensor, batch: Batch) -> tuple[torch.Tensor, torch.Tensor]:
    """The pieces' own columns at every position, and each post's highest logits in the others."""
    pieces, posts = logits.flatten(0, 1).split([len(PIECE_LABELS), len(POST_LABELS)], dim=1)
    # The first row gathers the special tokens and the padding.
    tops = posts.new_full((len(batch.posts) + 1, len(POST_LABELS)), EMPTY_LOGIT)
    owners = (batch.owners.flatten() + 1)[:, None].expand_as(posts)
    return pieces, tops.scatter_reduce(0, owners, posts, "amax")[1:]
