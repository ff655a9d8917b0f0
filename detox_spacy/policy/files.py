"""policy.toml, which has the arguments of a Moderator under the same names."""

import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ..labels import TOXIC
from .names import read_choice

_KEYS = ("pipeline", "thresholds", "ignore", "allow", "block", "markup", "skip", "effort")


def read_policy(path: Path) -> dict[str, Any]:
    try:
        typed = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except UnicodeError as error:
        raise ValueError(f"{path} is not UTF-8 text. Save a policy as UTF-8.") from error
    except tomllib.TOMLDecodeError as error:
        raise ValueError(f"{path} is not TOML: {error}") from error
    settings = {read_choice(str(path), key, _KEYS): value for key, value in typed.items()}
    if not isinstance(thresholds := settings.get("thresholds", {}), dict):
        raise ValueError(f"{path}: write [thresholds], and under it a line such as toxic = 0.7.")
    if late := sorted(thresholds.keys() & _KEYS):
        raise ValueError(f"{path}: move {late[0]} above [thresholds], or it counts as one.")
    # A pipeline's folder is named from the file, wherever the command runs.
    if "pipeline" in settings:
        name = str(settings["pipeline"])
        settings["pipeline"] = str(folder) if (folder := path.parent / name).is_dir() else name
    return settings


def gather_settings(
    path: str | Path | None,
    pipeline: str | None,
    threshold: float | None,
    allow: Sequence[str] | None,
    block: Sequence[str] | None,
    effort: str | None = None,
) -> dict[str, Any]:
    """A policy file's settings, if there is one, under those that are given apart from it."""
    settings = read_policy(Path(path)) if path else {}
    given = {"pipeline": pipeline, "allow": allow, "block": block, "effort": effort}
    settings |= {key: value for key, value in given.items() if value is not None}
    if threshold is not None:
        settings["thresholds"] = {**settings.get("thresholds", {}), TOXIC: threshold}
    return settings
