"""policy.toml, which has the arguments of a Moderator under the same names."""

import tomllib
from pathlib import Path
from typing import Any

from ..labels import TOXIC
from .names import read_choice, read_names

_KEYS = (
    "pipeline",
    "thresholds",
    "ignore",
    "allow",
    "block",
    "markup",
    "skip",
    "foreign",
    "effort",
)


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
    if isinstance(named := settings.get("pipeline"), list):
        settings["pipeline"] = [_find_pipeline(n, path) for n in read_names("pipeline", named)]
    elif named is not None:
        settings["pipeline"] = _find_pipeline(str(named), path)
    return settings


def _find_pipeline(name: str, policy: Path) -> str:
    """A folder is named from the file, wherever the command runs."""
    return str(folder) if (folder := policy.parent / name).is_dir() else name


def with_absolute_paths(settings: dict[str, Any]) -> dict[str, Any]:
    """For use in another folder."""

    def resolve(name: str) -> str:
        return str(Path(name).resolve()) if Path(name).exists() else name

    if (named := settings.get("pipeline")) is None:
        return settings
    paths = resolve(named) if isinstance(named, str) else list(map(resolve, named))
    return {**settings, "pipeline": paths}


def gather_settings(
    path: str | Path | None, threshold: float | None, **given: Any
) -> dict[str, Any]:
    """A policy file's settings, if there is one, under those that are given apart from it."""
    settings = read_policy(Path(path)) if path else {}
    settings |= {key: value for key, value in given.items() if value is not None}
    if threshold is not None:
        settings["thresholds"] = {**settings.get("thresholds", {}), TOXIC: threshold}
    return settings
