"""Puts an exported pipeline into the `detox_spans` package."""

import shutil
from importlib.metadata import version
from pathlib import Path

import spacy
import srsly
from spacy.util import load_config, load_meta

from detox_spacy.labels import TOXIC

_MAX_BYTES = 30_000_000
_PACKAGE_FILES = ("__init__.py", "py.typed")
_META = {
    "name": "detox_spans",
    "description": "Finds the toxic words in an English post.",
    "author": "The detox-spans maintainers",
    "license": "MIT",
}


def ship(pipeline: Path, package: Path) -> None:
    if not all((package / name).is_file() for name in _PACKAGE_FILES):
        raise ValueError(f"{package} is not the detox_spans package. Ship from the checkout.")
    for name, component in load_config(pipeline / "config.cfg")["components"].items():
        if "model" in component and component["model"]["@architectures"] != "detox.OnnxTagger.v1":
            raise ValueError(f"'{name}' does not run on ONNX Runtime. Export the pipeline first.")
    if TOXIC not in spacy.load(pipeline)("Hello").cats:
        raise ValueError(
            f"{pipeline} gives no post scores, so it cannot tell a clean post from a toxic one. "
            "Ship a pipeline from the release workflow."
        )
    size = sum(file.stat().st_size for file in pipeline.rglob("*") if file.is_file())
    if size > _MAX_BYTES:
        raise ValueError(f"{pipeline} has {size:,} bytes; the package may have {_MAX_BYTES:,}.")
    meta = {**load_meta(pipeline / "meta.json"), **_META, "version": version("detox-spans")}
    meta.pop("requirements", None)
    for old in package.iterdir():
        if old.is_dir():
            shutil.rmtree(old)
        elif old.name not in _PACKAGE_FILES:
            old.unlink()
    shutil.copytree(pipeline, package, dirs_exist_ok=True)
    srsly.write_json(package / "meta.json", meta)
