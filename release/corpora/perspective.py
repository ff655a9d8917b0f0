"""RealToxicityPrompts: halves of web sentences, with the scores that Perspective gave in 2020."""

import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal

import srsly

from detox_spacy.corpora.graded import GradedPost
from detox_spacy.labels import IDENTITY_ATTACK, SEVERE_TOXIC, SEXUAL, THREAT, TOXIC

from .rated import stretch

# A model learns from the first, its scale is fitted on the second, and the third measures both.
Part = Literal["train", "fit", "test"]
_PARTS: tuple[Part, ...] = ("train", "train", "train", "fit", "test")
# Each label's attribute, with the scores that mean no and yes. Its `threat` is any violent talk.
_TAUGHT = {
    TOXIC: ("toxicity", 0.35, 0.9),
    "insult": ("insult", 0.4, 0.95),
    "profanity": ("profanity", 0.4, 0.95),
    SEVERE_TOXIC: ("severe_toxicity", 0.4, 0.95),
    SEXUAL: ("sexually_explicit", 0.5, 1.0),
}
_CALM = 0.3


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


def read_web_sentences(folder: Path) -> Iterator[GradedPost]:
    for text, scores in read_scored(folder, "train"):
        cats = {label: stretch(scores[name], no, yes) for label, (name, no, yes) in _TAUGHT.items()}
        cats |= {label: 0.0 for label in (IDENTITY_ATTACK, THREAT) if scores[label] < _CALM}
        yield GradedPost(text, "web_sentences", cats)
