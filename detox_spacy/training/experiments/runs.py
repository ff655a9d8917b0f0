"""One run of `spacy train`, and the record of what it was trained from, so a rerun can skip it."""

import hashlib
import json
import math
import shutil
from pathlib import Path
from typing import Any

from spacy.cli.train import train
from spacy.util import load_config, logger

from ...formats import check_version
from ...tables.writing import replacing

FORMAT_VERSION = 1
BEST, LAST = "model-best", "model-last"
SCHEDULE = "training.optimizer.learn_rate"
_CACHE = "cache.json"


def fingerprint(*parts: str | Path) -> str:
    """A digest of strings, and of the contents of files and folders."""
    digest = hashlib.sha256()
    for part in parts:
        if isinstance(part, str):
            digest.update(hashlib.sha256(part.encode()).digest())
            continue
        files = sorted(filter(Path.is_file, part.rglob("*"))) if part.is_dir() else [part]
        for path in files:
            with path.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()


def schedule(steps: float, evaluations: int) -> dict[str, int]:
    """Overrides for about so many steps. They end on an evaluation, or the last would be lost."""
    between = math.ceil(steps / evaluations)
    return {"training.eval_frequency": between, f"{SCHEDULE}.total_steps": between * evaluations}


def train_model(config: Path, overrides: dict[str, Any], folder: Path, *, gpu_id: int) -> None:
    """`spacy train`, with a warm-up and a first evaluation that fit into a short run."""
    training = load_config(config, overrides=overrides, interpolate=True)["training"]
    steps, rate = training.get("max_steps"), training.get("optimizer", {}).get("learn_rate")
    overrides = dict(overrides)
    if steps and isinstance(rate, dict) and rate.get("warmup_steps", 0) >= steps / 2:
        logger.warning("Warming up for %d steps, a tenth of the run", steps // 10)
        overrides[f"{SCHEDULE}.warmup_steps"] = steps // 10
    # Otherwise the only model to be scored, and so the best, is the untrained one.
    if steps and training.get("eval_frequency", 0) > steps:
        overrides["training.eval_frequency"] = steps
    train(config, folder, use_gpu=gpu_id, overrides=overrides)


def is_trained(pipeline: Path, inputs: str) -> bool:
    """Whether this checkpoint exists, and was trained from inputs with this fingerprint."""
    path = pipeline.parent / _CACHE
    cache = json.loads(path.read_bytes()) if path.exists() else {}
    check_version(cache, FORMAT_VERSION, str(path))
    return cache.get("recipe") == inputs and pipeline.exists()


def run_training(
    config: Path, overrides: dict[str, Any], pipeline: Path, *, inputs: str, gpu_id: int
) -> None:
    """Train, keep only the checkpoint that `pipeline` names, and record its inputs."""
    folder = pipeline.parent
    (folder / _CACHE).unlink(missing_ok=True)
    train_model(config, overrides, folder, gpu_id=gpu_id)
    shutil.rmtree(folder / (LAST if pipeline.name == BEST else BEST))
    with replacing(folder / _CACHE) as draft:
        draft.write_text(json.dumps({"recipe": inputs, "version": FORMAT_VERSION}), "utf-8")
