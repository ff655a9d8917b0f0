"""The moderator as a class for Ray Data's `map_batches`. It does not import Ray."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ...moderator import Moderator
from ...policy.files import gather_settings
from ...results import Result
from ...tables.escaping import to_json

Outcome = Result | str


def analyze_cells(
    moderator: Moderator, cells: Iterable[Any], language: str | None = None
) -> list[Outcome]:
    """For each cell, its result or the reason why it has none."""
    outcomes = moderator.judge(cells, language=language)
    return [found if isinstance(found, str) else found.to_result() for found in outcomes]


class BatchAnalyzer:
    """Loads a pipeline once, and adds the columns `toxic`, `result` and `error` to each batch.

    `result` is the JSON of `detox-spans check --json`. Where a post cannot be scored it is empty,
    and `error` says why. `policy` is a policy file, which the other arguments override.
    """

    def __init__(
        self,
        pipeline: str | Sequence[str] | None = None,
        *,
        text_column: str = "text",
        threshold: float | None = None,
        allow: Sequence[str] = (),
        block: Sequence[str] = (),
        threads: int = 1,
        policy: str | Path | None = None,
    ) -> None:
        settings = gather_settings(
            policy, threshold, pipeline=pipeline, allow=allow or None, block=block or None
        )
        self._moderator = Moderator(**settings, threads=threads)
        self._text_column = text_column

    def __call__(self, batch: Mapping[str, Any]) -> dict[str, Any]:
        if taken := sorted(batch.keys() & {"toxic", "result", "error"}):
            raise ValueError(f"The batch already has the columns {taken}. Rename them first.")
        if self._text_column not in batch:
            raise ValueError(
                f"text_column must be one of {list(batch)}, not '{self._text_column}'."
            )
        outcomes = analyze_cells(self._moderator, np.asarray(batch[self._text_column]).tolist())
        return {
            **batch,
            "toxic": np.array([not isinstance(o, str) and o["toxic"] for o in outcomes], bool),
            "result": np.array(
                ["" if isinstance(o, str) else to_json(o) for o in outcomes], object
            ),
            "error": np.array([str(o) if isinstance(o, str) else "" for o in outcomes], object),
        }
