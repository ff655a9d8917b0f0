"""A scan's output rows: the input's fields, then what the scan adds."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from ...moderator import Moderator, in_batches
from ...tables.rows import Row, TableError, fold_name
from ...tables.sources import Source, Survey
from ...tables.writing import Columns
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
    sources: Sequence[Source], moderator: Moderator, language: str | None = None
) -> Iterator[Scanned]:
    for source in sources:
        for batch in read_batches(source):
            answers = analyze_cells(moderator, [post for _, post in batch], language)
            for (row, _), answer in zip(batch, answers, strict=True):
                yield Scanned(source, row, answer)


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
        self.columns = Columns(survey, {self._names[name]: shapes[name] for name in shapes})

    def record(self, scanned: Scanned) -> dict[str, Any]:
        result: Any = {} if isinstance(scanned.outcome, str) else scanned.outcome
        scores = {f"score_{label}": score for label, score in result.get("scores", {}).items()}
        values = {**result, **scores, "error": scanned.error, "raw": scanned.row.raw}
        return scanned.row.cells | {name: values.get(field) for field, name in self._names.items()}
