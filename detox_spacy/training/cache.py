"""The record in a model's folder of what it was trained from, so that a rerun can skip it."""

import hashlib
import json
from pathlib import Path
from typing import Any

from ..formats import check_version

FORMAT_VERSION = 1
_NAME = "cache.json"


def read_cache(folder: Path) -> dict[str, Any]:
    path = folder / _NAME
    cache = json.loads(path.read_bytes()) if path.exists() else {}
    check_version(cache, FORMAT_VERSION, str(path))
    return cache


def write_cache(folder: Path, cache: dict[str, Any]) -> None:
    draft = folder / "cache.part"
    draft.write_text(json.dumps({**cache, "version": FORMAT_VERSION}), encoding="utf-8")
    draft.replace(folder / _NAME)


def clear_cache(folder: Path) -> None:
    (folder / _NAME).unlink(missing_ok=True)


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
