"""A plan: the short YAML file that lists the models to train, and the ensembles to make of them."""

import re
from collections.abc import Collection, Iterator
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

from spacy.util import registry

from ...configs import resolve
from .recipes import Recipe, parse_recipe, read_mapping

TAGGER = "detox_tagger"
CLASSIFIER = "detox_aux_textcat"
BUILDER = f"components.{CLASSIFIER}.builder"
# A member's name is also a folder's and a component's.
_SAFE_NAME = re.compile(r"[\w-]+")


class SelfTraining(NamedTuple):
    teacher: str
    rounds: int
    round_size: int


class Plan(NamedTuple):
    """Each member trains one `component`. The first member is the baseline."""

    component: str
    members: dict[str, Recipe]
    ensembles: dict[str, list[str]]
    self_training: SelfTraining | None = None

    @property
    def names(self) -> list[str]:
        rounds = self.self_training.rounds if self.self_training else 0
        return [*self.members, *(round_name(i + 1) for i in range(rounds))]

    def recipe(self, name: str) -> Recipe:
        """A round of self-training has its first teacher's."""
        if self.self_training and name not in self.members:
            name = self.self_training.teacher
        return self.members[name]

    def only(self, names: Collection[str]) -> "Plan":
        """The plan for some of the models, and for the ensembles that need no other."""
        if unknown := sorted(set(names) - set(self.names)):
            raise ValueError(f"The plan has {self.names}, and not {unknown}.")
        rounds = [i + 1 for i in range(len(self.names)) if round_name(i + 1) in names]
        settings = self.self_training if rounds else None
        wanted = {*names, settings and settings.teacher}
        plan = self._replace(
            members={name: recipe for name, recipe in self.members.items() if name in wanted},
            self_training=settings and settings._replace(rounds=max(rounds)),
        )
        whole = {k: group for k, group in self.ensembles.items() if set(group) <= set(plan.names)}
        return plan._replace(ensembles=whole)


def round_name(number: int) -> str:
    return f"round-{number}"


def read_tagger_plan(path: Path, recipe: Recipe) -> Plan:
    mapping = read_mapping(path, ["taggers"], ["self_training", "ensemble"])
    taggers, ensemble = mapping["taggers"], mapping.get("ensemble", [])
    if not isinstance(taggers, dict) or not taggers:
        raise ValueError(f"{path}: taggers must give each tagger's name and its overrides.")
    for name, overrides in taggers.items():
        if not _SAFE_NAME.fullmatch(str(name)) or not isinstance(overrides, dict | None):
            raise ValueError(
                f"{path}, tagger '{name}': it needs a name of letters, digits and -, "
                "and a mapping of overrides."
            )
    members = {str(name): recipe.changed(overrides or {}) for name, overrides in taggers.items()}
    self_training = _parse_self_training(mapping.get("self_training"), list(members), path)
    plan = Plan(TAGGER, members, {"ensemble": ensemble} if ensemble else {}, self_training)
    if len(set(plan.names)) < len(plan.names):
        raise ValueError(f"{path}: a tagger has the name of a round of self-training.")
    if not isinstance(ensemble, list) or any(name not in plan.names for name in ensemble):
        raise ValueError(f"{path}: ensemble must list some of {plan.names}, not {ensemble}.")
    if len(set(ensemble)) < len(ensemble):
        raise ValueError(f"{path}: ensemble lists a member twice.")
    return plan


def _parse_self_training(settings: Any, taggers: list[str], path: Path) -> SelfTraining | None:
    match settings:
        case None:
            return None
        case {"teacher": teacher, "rounds": int(rounds), "round_size": int(size), **rest} if (
            teacher in taggers and min(rounds, size) > 0 and not rest
        ):
            return SelfTraining(teacher, rounds, size)
    raise ValueError(
        f"{path}: self_training needs a teacher among {taggers}, and rounds and round_size "
        f"above 0, not {settings}."
    )


def read_classifier_plan(path: Path) -> Plan:
    """Ensembles share the members that they have in common."""
    mapping = read_mapping(path, ["config", "epochs", "ensembles"], ["overrides"])
    recipe, plan = parse_recipe(mapping, path), Plan(CLASSIFIER, {}, {})
    if not isinstance(mapping["ensembles"], dict) or not mapping["ensembles"]:
        raise ValueError(f"{path}: ensembles must give each ensemble's name and its members.")
    for name, entries in mapping["ensembles"].items():
        where, group = f"{path}, ensemble '{name}'", plan.ensembles.setdefault(str(name), [])
        if not _SAFE_NAME.fullmatch(str(name)) or not isinstance(entries, list) or not entries:
            raise ValueError(f"{where}: it needs a name of letters, digits and -, and members.")
        for member, own in (pair for entry in entries for pair in _expand(entry, recipe, where)):
            if member in group or plan.members.setdefault(member, own) != own:
                raise ValueError(f"{where}: two members are both called {member}.")
            group.append(member)
    return plan


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _expand(entry: Any, recipe: Recipe, where: str) -> Iterator[tuple[str, Recipe]]:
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
        resolve(config)
        for seed in seeds:
            parts = [kind, *(f"{key}_{value}" for key, value in settings.items()), f"seed_{seed}"]
            name = re.sub(r"[^\w-]+", "_", "-".join(parts)).lower()
            yield name, recipe.changed({"system.seed": seed, BUILDER: config})
