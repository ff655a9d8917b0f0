"""A scan's output rows: the input's fields, then what the scan adds."""

from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any, NamedTuple

from ...moderator import in_batches
from ...tables.rows import Row, TableError, fold_name
from ...tables.sources import Source, Survey
from ...tables.writing import Columns
from ..workers import Run
from .batches import Outcome, analyze_cells

_SPAN = {"start": int, "end": int, "text": str, "label": str, "score": float, "severity": float}


class Scanned(NamedTuple):
    source: Source
    row: Row
    outcome: Outcome

    @property
    def error(self) -> str | None:
        if not isinstance(self.outcome, str):
            return None
        try:
            self.source.read_post(self.row)
        except TableError as error:
            return str(error)
        return str(self.row.error(self.outcome))


def read_batches(source: Source) -> Iterator[list[tuple[Row, str | None]]]:
    """Rows with their posts, few enough to hold at once."""
    pairs = ((row, source.try_post(row)) for row in source.rows())
    return in_batches(pairs, lambda pair: pair[0].raw or pair[1])


def scan_locally(
    sources: Sequence[Source], run: Run, language: str | None = None, workers: int = 1
) -> Iterator[Scanned]:
    """In order. Each of several workers has a batch at hand while earlier rows are written."""
    pool, begun = ThreadPoolExecutor(workers), deque[Iterator[Scanned]]()

    def finish(source: Source, batch: list[Any], answer: Any) -> Iterator[Scanned]:
        for (row, _), outcome in zip(batch, answer(), strict=True):
            yield Scanned(source, row, outcome)

    try:
        for source in sources:
            for batch in read_batches(source):
                task = partial(analyze_cells, cells=[post for _, post in batch], language=language)
                answer = pool.submit(run, task).result if workers > 1 else partial(run, task)
                begun.append(finish(source, batch, answer))
                if len(begun) > 2 * (workers - 1):
                    yield from begun.popleft()
        for rows in begun:
            yield from rows
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


class Layout:
    """Names the added fields so that none replaces one of the input's.

    A `flat` layout has a column for each score.
    """

    def __init__(self, survey: Survey, labels: Sequence[str], *, flat: bool) -> None:
        by_column = {f"score_{label}": float for label in labels}
        # Parquet has no struct without fields.
        nested = {"scores": dict.fromkeys(labels or ["toxic"], float)}
        shapes = {"toxic": bool, **(by_column if flat else nested), "spans": [_SPAN]}
        shapes |= dict.fromkeys(("masked", "error", "raw"), str)
        taken, self.prefix = set(map(fold_name, survey.fields)), ""
        while taken & {fold_name(self.prefix + name) for name in shapes | by_column | nested}:
            self.prefix += "detox_"
        self._names = {name: self.prefix + name for name in shapes}
        # Output that had no such field keeps its other names, and their order.
        shapes["reasons"], self._names["reasons"] = [str], f"{self.prefix}reasons"
        while self._names["reasons"] in taken:
            self._names["reasons"] = f"detox_{self._names['reasons']}"
        self._by_column = {label: f"{self.prefix}score_{label}" for label in labels if flat}
        self.columns = Columns(survey, {self._names[name]: shapes[name] for name in shapes})

    def record(self, scanned: Scanned) -> dict[str, Any]:
        result: Any = {} if isinstance(scanned.outcome, str) else scanned.outcome
        names, scores = self._names, result.get("scores", {})
        record = scanned.row.cells | {name: result.get(field) for field, name in names.items()}
        for label, name in self._by_column.items():
            record[name] = scores.get(label)
        record[names["error"]], record[names["raw"]] = scanned.error, scanned.row.raw
        return record
