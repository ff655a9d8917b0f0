"""A scan's output rows: the input's fields, then what the scan adds."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from ...corpora.rows import Row, TableError, fold_name
from ..analysis import Analyzer
from .batches import Outcome, analyze_cells
from .inputs import Source, Survey

_RESULT_FIELDS = ("toxic", "scores", "spans", "masked")
ADDED = (*_RESULT_FIELDS, "error", "raw")


class Scanned(NamedTuple):
    source: Source
    row: Row
    outcome: Outcome

    @property
    def error(self) -> str | None:
        if not isinstance(self.outcome, str):
            return None
        try:
            self.row.verbatim(self.source.text_column)
        except TableError as error:
            return str(error)
        return str(self.row.error(self.outcome))

    def added(self) -> dict[str, Any]:
        failed = isinstance(self.outcome, str)
        result: Any = dict.fromkeys(_RESULT_FIELDS) if failed else self.outcome
        return {**result, "error": self.error, "raw": self.row.raw}


def scan_locally(sources: Sequence[Source], analyzer: Analyzer) -> Iterator[Scanned]:
    for source in sources:
        for batch in source.batches():
            outcomes = analyze_cells(analyzer, [post for _, post in batch])
            for (row, _), outcome in zip(batch, outcomes, strict=True):
                yield Scanned(source, row, outcome)


def score_column(label: str) -> str:
    return f"score_{label}"


def choose_prefix(survey: Survey, labels: Sequence[str]) -> str:
    """What to put before the added fields' names, so that none replaces one of the input's."""
    taken, prefix = set(map(fold_name, survey.fields)), ""
    while taken & {fold_name(prefix + name) for name in (*ADDED, *map(score_column, labels))}:
        prefix += "detox_"
    return prefix
