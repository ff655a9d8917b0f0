"""A table in one tokenizer's wordpieces, and batches of it that are laid out on the device."""

from collections.abc import Iterator
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
import torch
from tokenizers import Tokenizer

from detox_spacy.arrays import Ints

from ..corpora.table import Table

# A window of 256, less its two special tokens.
_MAX_PIECES = 254
# Between a width and its double there are so many others, which keeps padding under a sixteenth.
_WIDTH_STEPS = 16
_MAX_JOINED_POST = 64
_ROW_END_CHANCE = 0.2
_CHUNK = 20_000


class Batch(NamedTuple):
    """Rows of one width. A row holds one post, or several in turn.

    At each position, `pieces` has the piece's index in the table, and `owners` its post's index
    in `posts`. Both are -1 at special tokens and padding.
    """

    input_ids: torch.Tensor
    attention_mask: torch.Tensor
    pieces: torch.Tensor
    owners: torch.Tensor
    posts: torch.Tensor


class Pieces:
    """Post `i` has the pieces from `bounds[i]` to `bounds[i + 1]`. `ends` are their characters'."""

    def __init__(self, table: Table, tokenizer: Any, device: torch.device) -> None:
        splitter = Tokenizer.from_str(tokenizer.backend_tokenizer.to_str())
        splitter.no_padding()
        splitter.enable_truncation(_MAX_PIECES)
        splitter.encode_special_tokens = True
        lengths: list[int] = []
        ids, ends = [], []
        for start in range(0, len(table.texts), _CHUNK):
            split = splitter.encode_batch(table.texts[start : start + _CHUNK], False, False)
            lengths += map(len, split)
            ids.append(np.fromiter(chain.from_iterable(post.ids for post in split), np.int64))
            ends.append(np.fromiter((end for post in split for _, end in post.offsets), np.int64))
        self.lengths = np.array(lengths)
        self.bounds = np.cumsum([0, *lengths])
        self.ends = np.concatenate(ends) + table.bounds[:-1].repeat(lengths)
        self.ids = torch.from_numpy(np.concatenate(ids)).to(device)
        self.device = device
        self._tokenizer = tokenizer

    def join(self, posts: Ints, share: float, random: np.random.Generator) -> tuple[Ints, Ints]:
        """The posts in a new order, and each one's row. This share of the short ones share rows."""
        is_joined = (self.lengths[posts] <= _MAX_JOINED_POST) & (random.random(len(posts)) < share)
        alone, joined = posts[~is_joined], posts[is_joined]
        filled = np.cumsum(self.lengths[joined]) // (_MAX_PIECES - _MAX_JOINED_POST)
        starts_row = (np.diff(filled, prepend=-1) > 0) | (
            random.random(len(joined)) < _ROW_END_CHANCE
        )
        rows = np.cumsum(np.concatenate([np.ones(len(alone), bool), starts_row])) - 1
        return np.concatenate([alone, joined]), rows

    def batches(self, posts: Ints, rows: Ints, size: int) -> list[Batch]:
        """Batches of about `size` positions, from the narrowest rows to the widest."""
        filled = np.bincount(rows, self.lengths[posts]).astype(np.int64) + 2
        steps = 2 ** np.log2(np.maximum(filled // _WIDTH_STEPS, 1)).astype(np.int64)
        widths = -(-filled // steps) * steps
        by_width = np.argsort(widths, kind="stable")
        filled, widths, rows = filled[by_width], widths[by_width], np.argsort(by_width)[rows]
        by_row = np.argsort(rows, kind="stable")
        posts, rows = posts[by_row], rows[by_row]
        row_starts = np.cumsum([0, *widths.tolist()])
        first_posts = np.searchsorted(rows, np.arange(len(widths) + 1))
        grids = self._lay_out(posts, rows, row_starts, first_posts, filled)
        on_device = self._tensor(posts)
        batches = []
        for first, stop in _cut(widths, size):
            part = slice(row_starts[first], row_starts[stop])
            ids, mask, pieces, owners = (grid[part].view(stop - first, -1) for grid in grids)
            owners = (owners - first_posts[first]).clamp(min=-1)
            own_posts = on_device[first_posts[first] : first_posts[stop]]
            batches.append(Batch(ids, mask, pieces, owners, own_posts))
        return batches

    def in_order(self, size: int) -> list[Batch]:
        """Every post once, in a row of its own."""
        posts = np.arange(len(self.lengths))
        return self.batches(posts, posts, size)

    def _lay_out(
        self, posts: Ints, rows: Ints, row_starts: Ints, first_posts: Ints, filled: Ints
    ) -> list[torch.Tensor]:
        """A batch's four grids, for all rows end to end."""
        lengths = self.lengths[posts]
        before = np.cumsum(lengths) - lengths
        post_starts = row_starts[rows] + 1 + before - before[first_posts[rows]]
        owner = torch.repeat_interleave(self._tensor(lengths))
        within = torch.arange(len(owner), device=self.device) - self._tensor(before)[owner]
        places = self._tensor(post_starts)[owner] + within
        ids, pieces, owners = (
            torch.full((row_starts[-1],), blank, device=self.device)
            for blank in (self._tokenizer.pad_token_id, -1, -1)
        )
        pieces[places] = self._tensor(self.bounds[posts])[owner] + within
        owners[places], ids[places] = owner, self.ids[pieces[places]]
        mask = owners >= 0
        for offset, special in (
            (0, self._tokenizer.cls_token_id),
            (filled - 1, self._tokenizer.sep_token_id),
        ):
            edge = self._tensor(row_starts[:-1] + offset)
            ids[edge], mask[edge] = special, True
        return [ids, mask, pieces, owners]

    def _tensor(self, array: Ints) -> torch.Tensor:
        return torch.from_numpy(array).to(self.device)


def _cut(widths: Ints, size: int) -> Iterator[tuple[int, int]]:
    """The first row of each batch, and the one after its last."""
    for width, start, count in zip(
        *np.unique(widths, return_index=True, return_counts=True), strict=True
    ):
        step = max(1, size // width)
        yield from ((i, min(i + step, start + count)) for i in range(start, start + count, step))
