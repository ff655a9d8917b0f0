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

from ...configs import resolve
from ...corpora.docs import read_docs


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

    def read_gold(self, default: Path) -> list[Doc]:
        """The posts that it trains on: those of `default`, unless it names a corpus."""
        limit = self.load_config()["corpora"]["train"].get("limit")
        return read_docs(Path(self.overrides.get("paths.train", default)))[: limit or None]

    def count_batches(self, docs: Sequence[Doc]) -> int:
        batcher = resolve(self.load_config()["training"]["batcher"])
        return sum(1 for _ in batcher([Example(doc, doc) for doc in docs]))


def recover_recipe(pipeline: Path, corpus: Path) -> Recipe:
    """The recipe by which `spacy train` made this pipeline from this corpus."""
    recipe = Recipe(pipeline / "config.cfg", {"paths.train": str(corpus)}, 1, 1)
    training = recipe.load_config()["training"]
    steps, between = (resolve(training[key]) for key in ("max_steps", "eval_frequency"))
    epochs = steps / recipe.count_batches(recipe.read_gold(corpus))
    return recipe._replace(epochs=epochs, evaluations=max(1, steps // between))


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
