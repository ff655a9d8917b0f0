"""A plan: the short YAML file that lists ensembles of classifiers and their members."""

import re
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

from spacy.util import registry

from ..recipes import SAFE_NAME, Recipe, parse_recipe, read_mapping


class Member(NamedTuple):
    """`name` serves as both a folder's and a component's."""

    name: str
    builder: dict[str, Any]
    seed: int


class Plan(NamedTuple):
    recipe: Recipe
    ensembles: dict[str, list[Member]]

    @property
    def members(self) -> list[Member]:
        """Each member once, however many ensembles have it."""
        return list({m.name: m for members in self.ensembles.values() for m in members}.values())


def read_plan(path: Path) -> Plan:
    plan = read_mapping(path, ["config", "epochs", "ensembles"], ["overrides"])
    recipe = parse_recipe(plan, path)
    if not isinstance(plan["ensembles"], dict) or not plan["ensembles"]:
        raise ValueError(f"{path}: ensembles must give each ensemble's name and its members.")
    ensembles = {}
    named: dict[str, Member] = {}
    for name, entries in plan["ensembles"].items():
        where = f"{path}, ensemble '{name}'"
        if not SAFE_NAME.fullmatch(str(name)) or not isinstance(entries, list) or not entries:
            raise ValueError(f"{where}: it needs a name of letters, digits and -, and members.")
        members = [member for entry in entries for member in _expand(entry, where)]
        for i, member in enumerate(members):
            if member in members[:i] or named.setdefault(member.name, member) != member:
                raise ValueError(f"{where}: two members are both called {member.name}.")
        ensembles[str(name)] = members
    return Plan(recipe, ensembles)


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _expand(entry: Any, where: str) -> Iterator[Member]:
    """One member for each combination of the entry's parameters and seeds."""
    if not isinstance(entry, dict) or "builder" not in entry:
        raise ValueError(f"{where}: {entry!r} must name a builder.")
    parameters = dict(entry)
    builder, seeds = parameters.pop("builder"), _as_list(parameters.pop("seeds", 0))
    if not registry.has("misc", builder) and builder not in registry.misc.get_all():
        raise ValueError(f"{where}: no builder is registered as '{builder}'.")
    if not seeds or not all(isinstance(seed, int) for seed in seeds):
        raise ValueError(f"{where}: seeds must be whole numbers, not {seeds}.")
    kind = re.sub(r"^detox\.|(Sentence)?\.v1$", "", builder)
    for values in product(*map(_as_list, parameters.values())):
        settings = dict(zip(parameters, values, strict=True))
        config = {"@misc": builder, **settings}
        # A wrong parameter should stop the run now, not hours into it.
        registry.resolve({"builder": config})
        for seed in seeds:
            parts = [kind, *(f"{key}_{value}" for key, value in settings.items()), f"seed_{seed}"]
            yield Member(re.sub(r"[^\w-]+", "_", "-".join(parts)).lower(), config, seed)
