"""Checks the names and lists in a policy, which people type by hand."""

from collections.abc import Collection, Iterable
from difflib import get_close_matches
from typing import Any

from ..labels import fold_type


def read_names(setting: str, value: Any) -> list[str]:
    if isinstance(value, str) or not isinstance(value, Iterable):
        raise ValueError(f"{setting} must be a list of strings, not {value!r:.60}.")
    names = list(value)
    if wrong := [name for name in names if not isinstance(name, str)]:
        raise ValueError(f"{setting} must be a list of strings, and holds {wrong[0]!r:.60}.")
    return names


def read_choice(setting: str, name: Any, choices: Collection[str]) -> str:
    """One of the choices, typed in any letter case."""
    folded = fold_type(str(name))
    if folded not in choices:
        hint = "".join(f" Did you mean '{near}'?" for near in get_close_matches(folded, choices, 1))
        known = ", ".join(choices) or "nothing for this pipeline"
        raise ValueError(f"{setting} has {name!r:.60}, and takes {known}.{hint}")
    return folded
