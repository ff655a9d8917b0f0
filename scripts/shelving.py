"""Lets workflows share steps and output paths without overwriting or reusing each other's files.

The paths belong to one workflow at a time. The others' files wait in shelved/, with their entries
of project.lock, so that finished steps stay finished.
"""

from enum import StrEnum
from itertools import count
from pathlib import Path
from shutil import rmtree
from typing import Any

import srsly


class Kind(StrEnum):
    TAGGER = "tagger"
    CLASSIFIER = "classifier"


_TAGGER_MODELS = ("cross-entropy", "dice", "tuned", "exported", "self-training", "span-ensemble")
_SHARED = {
    Kind.TAGGER: [
        *(f"corpus/{name}.spacy" for name in ("train", "dev", "test")),
        *(f"training/{name}" for name in _TAGGER_MODELS),
        *(f"metrics/{name}.json" for name in ("tune", "export", "test", "span_ensemble")),
        "metrics/test",
    ],
    Kind.CLASSIFIER: [
        "corpus/textcat",
        "training/textcat",
        "training/ensemble",
        "metrics/textcat.json",
    ],
}
_LOCK = "project.lock"


def _read(path: Path) -> Any:
    return srsly.read_yaml(path) if path.exists() else {}


def _move(paths: list[str], source: Path, target: Path) -> None:
    for path in paths:
        (target / path).parent.mkdir(parents=True, exist_ok=True)
        (source / path).rename(target / path)
    steps = {
        name: entry
        for name, entry in _read(source / _LOCK).items()
        if any(Path(out["path"]).is_relative_to(path) for out in entry["outs"] for path in paths)
    }
    srsly.write_yaml(target / _LOCK, {**_read(target / _LOCK), **steps})


def claim(project: Path, workflow: str, kind: Kind, package: str) -> Path | None:
    """Return the folder to which another workflow's files went, if there were any."""
    shelves, shelf = project / "shelved", None
    owners = _read(shelves / "owners.yml")
    if owners.get(kind.value) == workflow:
        return None
    own = shelves / f"{workflow}-{kind}"
    returning = [path.relative_to(own).as_posix() for path in own.glob("*/*")]
    wanted = {*_SHARED[kind], *returning}
    if package:
        wanted |= {f"packages/{package}", f"packages/{package}-py3-none-any.whl"}
    if present := [path for path in wanted if (project / path).exists()]:
        name = f"{owners.get(kind.value, 'earlier')}-{kind}"
        folders = (shelves / (f"{name}-{i}" if i > 1 else name) for i in count(1))
        _move(present, project, shelf := next(path for path in folders if not path.exists()))
    if returning:
        _move(returning, own, project)
        rmtree(own)
    shelves.mkdir(exist_ok=True)
    srsly.write_yaml(shelves / "owners.yml", {**owners, kind.value: workflow})
    return shelf
