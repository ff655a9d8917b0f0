"""The analyzer as a class for Ray Data's `map_batches`. It does not import Ray."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ...tables.escaping import to_json
from ..analysis import Analyzer, Settings
from ..results import Result

Outcome = Result | str


def analyze_cells(analyzer: Analyzer, cells: Sequence[Any]) -> list[Outcome]:
    """For each cell, its result or the reason why it has none."""
    problems = [_find_problem(analyzer, cell) for cell in cells]
    results = analyzer(cell for cell, problem in zip(cells, problems, strict=True) if not problem)
    return [problem or next(results) for problem in problems]


def _find_problem(analyzer: Analyzer, cell: Any) -> str | None:
    if cell is None or (isinstance(cell, str) and not cell.strip()):
        return "the post is empty."
    if not isinstance(cell, str):
        return f"the post must be text, not {type(cell).__name__}."
    return analyzer.find_problem(cell)


class BatchAnalyzer:
    """Loads a pipeline once, and adds the columns `toxic`, `result` and `error` to each batch.

    `result` is the JSON of `detox-spans check --json`. Where a post cannot be scored it is empty,
    and `error` says why.
    """

    def __init__(
        self,
        pipeline: str = "detox_spans",
        *,
        text_column: str = "text",
        threshold: float | None = None,
        allow: Sequence[str] = (),
        block: Sequence[str] = (),
        threads: int = 1,
    ) -> None:
        self._analyzer = Analyzer(Settings(pipeline, threshold, allow, block, threads))
        self._text_column = text_column

    def __call__(self, batch: Mapping[str, Any]) -> dict[str, Any]:
        if taken := sorted(batch.keys() & {"toxic", "result", "error"}):
            raise ValueError(f"The batch already has the columns {taken}. Rename them first.")
        if self._text_column not in batch:
            raise ValueError(
                f"text_column must be one of {list(batch)}, not '{self._text_column}'."
            )
        outcomes = analyze_cells(self._analyzer, np.asarray(batch[self._text_column]).tolist())
        return {
            **batch,
            "toxic": np.array([not isinstance(o, str) and o["toxic"] for o in outcomes], bool),
            "result": np.array(
                ["" if isinstance(o, str) else to_json(o) for o in outcomes], object
            ),
            "error": np.array([o if isinstance(o, str) else "" for o in outcomes], object),
        }
