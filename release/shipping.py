"""Puts an exported pipeline into its package."""

import shutil
from importlib.metadata import version
from pathlib import Path

import spacy
import srsly
from spacy.util import load_config, load_meta
from wasabi import msg

from detox_spacy.labels import TOXIC

from .comparing import find_losses, measure
from .settings import Package

_PACKAGE_FILES = ("__init__.py", "py.typed")
_META = {"author": "The detox-spans maintainers", "license": "MIT"}


def _compare(pipeline: Path, package: Path, dev: Path, allow_worse: bool) -> None:
    shipped, candidate = measure(package, dev), measure(pipeline, dev)
    rows = [(name, f"{shipped[name]:.4f}", f"{candidate[name]:.4f}") for name in shipped]
    msg.table(rows, header=(f"On {dev}", "Shipped", "Candidate"), divider=True)
    if (losses := find_losses(shipped, candidate)) and not allow_worse:
        raise ValueError(
            f"{pipeline} is worse than {package} in {' and '.join(losses)}, so nothing was "
            "replaced. To ship it all the same, pass --allow-worse."
        )


def ship(
    pipeline: Path, settings: Package, language: str, dev: Path, *, allow_worse: bool = False
) -> None:
    package, limit = settings.folder, settings.max_bytes
    if not all((package / name).is_file() for name in _PACKAGE_FILES):
        raise ValueError(f"{package} is not a pipeline's package. Ship from the checkout.")
    config = load_config(pipeline / "config.cfg")
    if config["nlp"]["lang"] != language:
        raise ValueError(f"{pipeline} reads '{config['nlp']['lang']}', and {package} '{language}'.")
    for name, component in config["components"].items():
        if "model" in component and component["model"]["@architectures"] != "detox.OnnxTagger.v1":
            raise ValueError(f"'{name}' does not run on ONNX Runtime. Export the pipeline first.")
    if TOXIC not in spacy.load(pipeline)("Hello").cats:
        raise ValueError(
            f"{pipeline} gives no post scores, so it cannot tell a clean post from a toxic one. "
            "Ship a pipeline from the release workflow."
        )
    size = sum(file.stat().st_size for file in pipeline.rglob("*") if file.is_file())
    if size > limit:
        raise ValueError(f"{pipeline} has {size:,} bytes; the package may have {limit:,}.")
    if (package / "config.cfg").exists():
        _compare(pipeline, package, dev, allow_worse)
    meta = {**load_meta(pipeline / "meta.json"), **_META, "version": version("detox-spans")}
    meta |= {"name": package.name, "description": settings.description}
    meta.pop("requirements", None)
    for old in package.iterdir():
        if old.is_dir():
            shutil.rmtree(old)
        elif old.name not in _PACKAGE_FILES:
            old.unlink()
    shutil.copytree(pipeline, package, dirs_exist_ok=True)
    srsly.write_json(package / "meta.json", meta)
