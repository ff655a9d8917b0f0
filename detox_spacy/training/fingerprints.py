"""What a run learns from, as a digest, so that its results are reused only for the same inputs."""

import hashlib
from pathlib import Path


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
