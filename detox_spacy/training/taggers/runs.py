"""One run of `spacy train`, which a finished folder makes unnecessary."""

import math
import shutil
from pathlib import Path
from typing import Any

from spacy.cli.train import train
from spacy.util import load_config, logger

from ...corpora.docs import read_docs
from ..cache import clear_cache, fingerprint, read_cache, write_cache
from ..recipes import SCHEDULE, Recipe

BEST = "model-best"


def is_finished(folder: Path, inputs: str) -> bool:
    """Whether the folder holds a model that was trained from inputs with this fingerprint."""
    finished = read_cache(folder).get("recipe") == inputs and (folder / BEST).exists()
    if finished:
        logger.info("Skipping %s: it is already trained", folder.name)
    return finished


def run_training(
    config: Path, overrides: dict[str, Any], folder: Path, *, inputs: str, gpu_id: int
) -> None:
    clear_cache(folder)
    train(config, folder, use_gpu=gpu_id, overrides=overrides)
    shutil.rmtree(folder / "model-last")
    write_cache(folder, {"recipe": inputs})


def schedule(steps: float, evaluations: int) -> dict[str, int]:
    """Overrides for about so many steps. They end on an evaluation, or the last would be lost."""
    between = math.ceil(steps / evaluations)
    return {
        "training.eval_frequency": between,
        f"{SCHEDULE}.total_steps": between * evaluations,
    }


def train_tagger(recipe: Recipe, corpus: Path, folder: Path, *, gpu_id: int) -> None:
    """Train for the recipe's epochs, with an evaluation after each."""
    train_path, dev_path = corpus / "train.spacy", corpus / "dev.spacy"
    limit = recipe.load_config()["corpora"]["train"].get("limit")
    steps = recipe.epochs * recipe.count_batches(read_docs(train_path)[: limit or None])
    overrides = {
        **recipe.overrides,
        **schedule(steps, math.ceil(recipe.epochs)),
        "paths.train": str(train_path),
        "paths.dev": str(dev_path),
    }
    settings = load_config(recipe.config, overrides=overrides).to_str()
    inputs = fingerprint(settings, train_path, dev_path)
    if not is_finished(folder, inputs):
        run_training(recipe.config, overrides, folder, inputs=inputs, gpu_id=gpu_id)
