"""A model's scores by a hash of each post, so that it can be compared without its weights.

The file holds no text. A piece's "toxic" is kept to the nearest of 256 levels, which never moves
it across 0.5.
"""

import hashlib
import lzma
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import srsly

from ...arrays import as_ranges
from ...formats import check_version
from ...labels import TOXIC
from ...scores import ScoredRanges
from ...tables.drafts import replacing

FORMAT_VERSION = 1
_LEVELS = 256


def _key(text: str) -> bytes:
    return hashlib.blake2b(text.encode(), digest_size=8).digest()


class SavedScores:
    """`inputs` is the fingerprint of the model that gave them."""

    def __init__(self, path: Path) -> None:
        self.path = path
        stored: Any = (
            srsly.msgpack_loads(lzma.decompress(path.read_bytes())) if path.exists() else {}
        )
        check_version(stored, FORMAT_VERSION, str(path))
        self.inputs: str | None = stored.get("inputs")
        # For each post: the steps between its pieces' edges, their levels, and its own scores.
        self._posts: dict[bytes, Any] = {
            key: rest for key, *rest in zip(*stored.get("columns", ()), strict=True)
        }

    def start_again(self, inputs: str) -> None:
        self.inputs, self._posts = inputs, {}

    def missing(self, texts: Iterable[str]) -> list[str]:
        return [text for text in dict.fromkeys(texts) if _key(text) not in self._posts]

    def __getitem__(self, text: str) -> ScoredRanges:
        steps, levels, cats = self._posts[_key(text)]
        scores = (np.frombuffer(levels, np.uint8) + 0.5) / _LEVELS
        return ScoredRanges(ranges=as_ranges(np.cumsum(steps)), scores={TOXIC: scores}, cats=cats)

    def __setitem__(self, text: str, record: ScoredRanges) -> None:
        levels = np.minimum(record.scores.get(TOXIC, np.zeros(0)) * _LEVELS, _LEVELS - 1)
        steps = np.diff(record.ranges.ravel(), prepend=0).tolist()
        self._posts[_key(text)] = steps, levels.astype(np.uint8).tobytes(), record.cats

    def save(self) -> None:
        # Like values side by side compress better.
        columns = [list(self._posts), *zip(*self._posts.values(), strict=True)]
        stored = {"version": FORMAT_VERSION, "inputs": self.inputs, "columns": columns}
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(self.path) as draft:
            draft.write_bytes(lzma.compress(srsly.msgpack_dumps(stored)))
