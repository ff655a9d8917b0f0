"""A plan of taggers: how each differs from a recipe, which one self-trains, and which combine."""

from pathlib import Path
from typing import Any, NamedTuple

from ..recipes import SAFE_NAME, read_mapping


class SelfTraining(NamedTuple):
    teacher: str
    rounds: int
    round_size: int


class Plan(NamedTuple):
    """`taggers` gives each one's config overrides. The first is the baseline."""

    taggers: dict[str, dict[str, Any]]
    self_training: SelfTraining | None
    ensemble: list[str]

    @property
    def names(self) -> list[str]:
        rounds = self.self_training.rounds if self.self_training else 0
        return [*self.taggers, *(round_name(i + 1) for i in range(rounds))]


def round_name(number: int) -> str:
    return f"round-{number}"


def read_plan(path: Path) -> Plan:
    mapping = read_mapping(path, ["taggers"], ["self_training", "ensemble"])
    taggers = _parse_taggers(mapping["taggers"], path)
    self_training = None
    if "self_training" in mapping:
        self_training = _parse_self_training(mapping["self_training"], list(taggers), path)
    plan = Plan(taggers, self_training, mapping.get("ensemble", []))
    if len(set(plan.names)) < len(plan.names):
        raise ValueError(f"{path}: a tagger has the name of a round of self-training.")
    if not isinstance(plan.ensemble, list) or any(m not in plan.names for m in plan.ensemble):
        raise ValueError(f"{path}: ensemble must list some of {plan.names}, not {plan.ensemble}.")
    if len(set(plan.ensemble)) < len(plan.ensemble):
        raise ValueError(f"{path}: ensemble lists a member twice.")
    return plan


def _parse_taggers(taggers: Any, path: Path) -> dict[str, dict[str, Any]]:
    if not isinstance(taggers, dict) or not taggers:
        raise ValueError(f"{path}: taggers must give each tagger's name and its overrides.")
    for name, overrides in taggers.items():
        if not SAFE_NAME.fullmatch(str(name)) or not isinstance(overrides, dict | None):
            raise ValueError(
                f"{path}, tagger '{name}': it needs a name of letters, digits and -, "
                "and a mapping of overrides."
            )
    return {str(name): overrides or {} for name, overrides in taggers.items()}


def _parse_self_training(settings: Any, taggers: list[str], path: Path) -> SelfTraining:
    match settings:
        case {"teacher": teacher, "rounds": int(rounds), "round_size": int(size), **rest} if (
            teacher in taggers and min(rounds, size) > 0 and not rest
        ):
            return SelfTraining(teacher, rounds, size)
    raise ValueError(
        f"{path}: self_training needs a teacher among {taggers}, and rounds and round_size "
        f"above 0, not {settings}."
    )
