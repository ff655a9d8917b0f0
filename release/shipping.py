"""Puts an exported pipeline into its package."""

import shutil
from importlib.metadata import version
from pathlib import Path

import spacy
import srsly
from spacy.util import load_config, load_meta

from detox_spacy.labels import TOXIC

from .settings import Package

_PACKAGE_FILES = ("__init__.py", "py.typed")
_META = {"author": "The detox-spans maintainers", "license": "MIT"}


def ship(pipeline: Path, settings: Package, language: str) -> None:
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
