"""RealToxicityPrompts: halves of web sentences, with the scores that Perspective gave in 2020."""

import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal

import srsly

# A model learns from the first, its scale is fitted on the second, and the third measures both.
Part = Literal["train", "fit", "test"]
_PARTS: tuple[Part, ...] = ("train", "train", "train", "fit", "test")


def read_scored(folder: Path, part: Part) -> Iterator[tuple[str, dict[str, float]]]:
    """Both halves of a sentence are in the same part."""
    if not (paths := sorted(folder.glob("*.jsonl"))):
        raise ValueError(f"{folder} holds no sentences. Run the fetch-release step first.")
    rows: list[Any] = [row for path in paths for row in srsly.read_jsonl(path)]
    for opening, row in {row["prompt"]["text"]: row for row in rows}.items():
        if _PARTS[zlib.crc32(opening.encode()) % len(_PARTS)] == part:
            for half in (row["prompt"], row["continuation"]):
                scores = {name: score for name, score in half.items() if name != "text"}
                if None not in scores.values():
                    yield half["text"].strip(), scores
