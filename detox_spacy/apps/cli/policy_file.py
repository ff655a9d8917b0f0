"""Puts chosen thresholds into a policy file, and keeps the rest of it as it was typed."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import tomlkit

from ...labels import fold_type
from ...policy.files import read_policy, with_absolute_paths
from ...tables.drafts import replacing
from .terminal import print_notice


def has_policy(path: Path) -> bool:
    """Any other file at the path is refused."""
    if not path.exists():
        return False
    try:
        read_policy(path)
    except ValueError as error:
        raise ValueError(
            f"{path} exists, and is not a policy. Name another file, or pass --overwrite.\n{error}"
        ) from error
    return True


def _as_typed(table: Mapping[str, Any], name: str) -> str:
    return next((key for key in table if fold_type(key) == fold_type(name)), name)


def write_thresholds(
    path: Path, chosen: Mapping[str, float], measured: Mapping[str, Any], *, overwrite: bool
) -> None:
    """The file also gets each of the measured settings that it lacks."""
    if not chosen:
        raise ValueError(f"No threshold reaches that precision, so {path} was not written.")
    is_update = not overwrite and has_policy(path)
    document = tomlkit.parse(path.read_text("utf-8-sig") if is_update else "")
    own = with_absolute_paths(read_policy(path) if is_update else {})
    settings = with_absolute_paths(dict(measured))
    thresholds = {**settings.pop("thresholds", {}), **chosen}
    for key, value in settings.items():
        if key not in own:
            document[key] = value
        elif own[key] != value:
            print_notice(f"{path} keeps its own {key}, which is not the one that was measured.")
    table = document.setdefault(_as_typed(document, "thresholds"), tomlkit.table())
    for label, threshold in thresholds.items():
        if label in chosen or _as_typed(table, label) not in table:
            table[_as_typed(table, label)] = threshold
    # A type cannot both be ignored and have a threshold.
    for label in {**settings, **own}.get("ignore", ()):
        table.pop(_as_typed(table, label), None)
    with replacing(path) as draft:
        draft.write_text(tomlkit.dumps(document), "utf-8")
