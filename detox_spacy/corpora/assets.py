"""Fetching a project's assets. Unlike `spacy project assets`, any failure stops the run."""

import hashlib
import shutil
from http.client import HTTPException
from pathlib import Path
from typing import NamedTuple
from urllib.request import urlopen

from ..tables.writing import replacing

_TIMEOUT_SECONDS = 60


class AssetError(ValueError):
    """An asset that could not be had intact. The message says what to do."""


class Asset(NamedTuple):
    # Relative to the assets folder, and to a local folder that stands in for the URLs.
    path: str
    url: str
    md5: str


def fetch(asset: Asset, assets_dir: Path, *, local_dir: Path | None = None) -> bool:
    """Put a verified copy in place, replacing a damaged one. False if it was already there."""
    target = assets_dir / asset.path
    if target.is_file() and md5(target) == asset.md5:
        return False
    target.parent.mkdir(parents=True, exist_ok=True)
    with replacing(target) as incoming:
        if local_dir is None:
            _download(asset, incoming)
        else:
            _copy(asset, local_dir, incoming)
        if (found := md5(incoming)) != asset.md5:
            source = asset.url if local_dir is None else local_dir / asset.path
            raise AssetError(
                f"{source} has the checksum {found}, not {asset.md5}. It is damaged or has "
                f"changed: get an intact copy, or update the checksum in project.yml. "
                f"{_local_advice(asset)}"
            )
    return True


def md5(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, lambda: hashlib.md5(usedforsecurity=False)).hexdigest()


def _local_advice(asset: Asset) -> str:
    return (
        f"To use a local copy, save {asset.url} as FOLDER/{asset.path} and run: "
        "spacy project run all . --vars.data_dir FOLDER"
    )


def _download(asset: Asset, target: Path) -> None:
    try:
        with urlopen(asset.url, timeout=_TIMEOUT_SECONDS) as response, target.open("wb") as file:
            shutil.copyfileobj(response, file)
    except (OSError, HTTPException) as error:
        raise AssetError(
            f"{asset.path} could not be downloaded ({error}). Check the network and run again. "
            f"{_local_advice(asset)}"
        ) from error


def _copy(asset: Asset, local_dir: Path, target: Path) -> None:
    source = local_dir / asset.path
    if not source.is_file():
        raise AssetError(f"{source} does not exist. {_local_advice(asset)}")
    shutil.copyfile(source, target)
