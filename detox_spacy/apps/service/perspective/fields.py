"""Google's `fields` parameter, such as `languages,attributeScores/*(summaryScore/value)`."""

import re
from collections.abc import Collection
from typing import Any

from ..errors import ApiError

Paths = list[tuple[str, ...]]

_MAX_CHARACTERS = 1_000
_NAME = r"(?:[\w@]+|\*)"
_STEP = re.compile(rf"({_NAME}(?:[/.]{_NAME})*)(?:(\()|(\)*)(?:,(?!$)|$))")


def parse_fields(selection: str, known: Collection[str]) -> Paths:
    """The path to each selected field. `known` are the fields that an answer may have."""
    invalid = ApiError(f"Invalid field selection {selection:.100}")
    if len(selection := "".join(selection.split())) > _MAX_CHARACTERS:
        raise invalid
    paths: Paths = []
    parents: Paths = [()]
    position = 0
    while position < len(selection):
        if not (step := _STEP.match(selection, position)):
            raise invalid
        path = (*parents[-1], *re.split("[/.]", step[1]))
        if path[0] not in ("*", *known) or len(step[3] or "") >= len(parents):
            raise invalid
        if step[2]:
            parents.append(path)
        else:
            paths.append(path)
            del parents[len(parents) - len(step[3]) :]
        position = step.end()
    if len(parents) > 1:
        raise invalid
    return paths or [()]


def select(value: Any, paths: Paths) -> Any:
    if () in paths:
        return value
    if isinstance(value, list):
        return [select(item, paths) for item in value]
    if not isinstance(value, dict):
        return value
    within = {name: [path[1:] for path in paths if path[0] in (name, "*")] for name in value}
    return {name: select(value[name], rest) for name, rest in within.items() if rest}
