"""A recipe: a spaCy config, overrides of it, and a number of epochs."""

import re
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import srsly
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import load_config, registry
from thinc.api import Config

SAFE_NAME = re.compile(r"[\w-]+")
SCHEDULE = "training.optimizer.learn_rate"


class Recipe(NamedTuple):
    config: Path
    overrides: dict[str, Any]
    epochs: float

    def load_config(self) -> Config:
        return load_config(self.config, overrides=self.overrides, interpolate=True)

    def count_batches(self, docs: Sequence[Doc]) -> int:
        """The steps in one epoch of these posts."""
        batcher = registry.resolve({"it": self.load_config()["training"]["batcher"]})["it"]
        return sum(1 for _ in batcher([Example(doc, doc) for doc in docs]))


def read_mapping(
    path: Path, required: Collection[str], optional: Collection[str]
) -> dict[str, Any]:
    mapping = srsly.read_yaml(path)
    if not isinstance(mapping, dict) or mapping.keys() - set(optional) != set(required):
        raise ValueError(
            f"{path} must have the keys {sorted(required)}, and may have {' and '.join(optional)}."
        )
    return mapping


def parse_recipe(mapping: dict[str, Any], path: Path) -> Recipe:
    epochs = mapping["epochs"]
    if not isinstance(epochs, int | float) or epochs <= 0:
        raise ValueError(f"{path}: epochs must be a number above 0, not {epochs!r}.")
    return Recipe(Path(mapping["config"]), mapping.get("overrides") or {}, epochs)


def read_recipe(path: Path) -> Recipe:
    return parse_recipe(read_mapping(path, ["config", "epochs"], ["overrides"]), path)
