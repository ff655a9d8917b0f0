"""The version check that every stored format shares."""

from collections.abc import Mapping
from typing import Any


def check_version(stored: Mapping[str, Any], supported: int, what: str) -> None:
    version = stored.get("version", 1)
    if version > supported:
        raise ValueError(
            f"{what} is in format {version}, and this release reads up to format {supported}. "
            "Upgrade detox-spans."
        )
