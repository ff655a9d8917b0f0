"""Fetching a project's assets. Unlike `spacy project assets`, any failure stops the run."""

import shutil
from pathlib import Path
from typing import NamedTuple

from ..extras import import_train_extra


class Asset(NamedTuple):
    # Relative to the assets folder, and to a local folder that stands in for the URLs.
    path: str
    url: str
    md5: str


def fetch(asset: Asset, assets_dir: Path, *, local_dir: Path | None = None) -> None:
    """Put a verified copy in place, replacing a damaged one."""
    pooch, target = import_train_extra("pooch", purpose="Fetching data"), assets_dir / asset.path
    source = str(local_dir / asset.path) if local_dir else asset.url
    copy = (lambda path, draft, _: shutil.copyfile(path, draft)) if local_dir else None
    try:
        pooch.retrieve(source, f"md5:{asset.md5}", target.name, target.parent, downloader=copy)
    except (OSError, ValueError) as error:
        is_changed = type(error) is ValueError
        cause = f"lacks the checksum {asset.md5}" if is_changed else f"cannot be read ({error})"
        raise ValueError(
            f"{source} {cause}. To use a local copy, save an intact {asset.url} as "
            f"FOLDER/{asset.path}, and add: --vars.data_dir FOLDER"
        ) from error
