"""One run of `spacy train`, and the record of what it was trained from, so a rerun can skip it."""

import json
import shutil
from pathlib import Path
from typing import Any

from spacy.cli.train import train

from ...formats import check_version
from ...tables.drafts import replacing

FORMAT_VERSION = 1
BEST, LAST = "model-best", "model-last"
_CACHE = "cache.json"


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
    train(config, folder, use_gpu=gpu_id, overrides=overrides)
    shutil.rmtree(folder / (LAST if pipeline.name == BEST else BEST))
    with replacing(folder / _CACHE) as draft:
        draft.write_text(json.dumps({"recipe": inputs, "version": FORMAT_VERSION}), "utf-8")
