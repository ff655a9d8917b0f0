"""The screen: a few convolutions over wordpieces, which give the same columns as the reader.

This module imports torch, so nothing that an entry point loads may import it.
"""

from pathlib import Path

import torch
from safetensors.torch import load_file, save_file

WIDTH = 96
# A piece sees 15 others on each side.
DILATIONS = (1, 2, 4, 8)


class Screen(torch.nn.Module):
    """Reads a text's pieces without special tokens, and at any length."""

    def __init__(self, vocab_size: int, n_columns: int, width: int = WIDTH) -> None:
        super().__init__()
        self.embeddings = torch.nn.Embedding(vocab_size, width)
        self.layers = torch.nn.ModuleList(
            torch.nn.Conv1d(width, width, 3, padding=step, dilation=step) for step in DILATIONS
        )
        self.head = torch.nn.Linear(width, n_columns)

    def forward(self, input_ids: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        """Masked positions stay zero, so padding and a text's own edges look alike."""
        rows, keep = self.embeddings(input_ids).transpose(1, 2), mask[:, None]
        for layer in self.layers:
            rows = rows * keep
            rows = rows + layer(rows).relu()
        return self.head(rows.transpose(1, 2))

    def save(self, path: Path) -> None:
        save_file(self.state_dict(), path)

    @classmethod
    def load(cls, path: Path) -> "Screen":
        weights = load_file(path)
        vocab_size, width = weights["embeddings.weight"].shape
        screen = cls(vocab_size, len(weights["head.bias"]), width)
        screen.load_state_dict(weights)
        return screen.eval()
