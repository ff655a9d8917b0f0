"""A recipe: a spaCy config, overrides of it, and a number of epochs."""

import math
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import srsly
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import load_config
from thinc.api import Config

from ..tuning import resolve


class Recipe(NamedTuple):
    """A tagger is scored on dev `evaluations` times as it trains, and its best state is kept."""

    config: Path
    overrides: dict[str, Any]
    epochs: float
    evaluations: int

    def changed(self, overrides: dict[str, Any]) -> "Recipe":
        return self._replace(overrides=self.overrides | overrides)

    def load_config(self) -> Config:
        return load_config(self.config, overrides=self.overrides, interpolate=True)

    def count_steps(self, docs: Sequence[Doc]) -> float:
        config = self.load_config()
        examples = [
            Example(doc, doc) for doc in docs[: config["corpora"]["train"].get("limit") or None]
        ]
        return self.epochs * sum(1 for _ in resolve(config["training"]["batcher"])(examples))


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
    for key in mapping.keys() & {"epochs", "evaluations"}:
        if not isinstance(mapping[key], int | float) or mapping[key] <= 0:
            raise ValueError(f"{path}: {key} must be a number above 0, not {mapping[key]!r}.")
    epochs = mapping["epochs"]
    evaluations = math.ceil(mapping.get("evaluations", epochs))
    return Recipe(Path(mapping["config"]), mapping.get("overrides") or {}, epochs, evaluations)


def read_recipe(path: Path) -> Recipe:
    mapping = read_mapping(path, ["config", "epochs"], ["overrides", "evaluations"])
    return parse_recipe(mapping, path)
