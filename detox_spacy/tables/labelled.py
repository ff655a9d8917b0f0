"""A moderator's labelled posts: toxic or not, and of which types, where the table says."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from ..labels import TOXIC, fold_type
from .label_names import LabelNames
from .rows import Row, TableError, parse_rows
from .sources import Source
from .writing import unguard

_USUAL = LabelNames()


def _read_share(row: Row, heading: str) -> float | None:
    """A yes, a no, or the share of raters who said yes. Anything else is unknown."""
    with suppress(TableError):
        return float(_USUAL.read(row, heading))
    with suppress(TableError):
        return share if 0 <= (share := row.number(heading)) <= 1 else None
    return None


def _read_gold(row: Row, column: str, names: LabelNames, types: Sequence[str]) -> dict[str, float]:
    """A type has a column of its own, or stands in the label's place."""
    label = str(row.verbatim(column))
    named = set(map(fold_type, label.split(",")))
    if named <= set(types) and not names.is_other(label):
        gold = {TOXIC: 1.0, **{kind: float(kind in named) for kind in types}}
    else:
        gold = {TOXIC: 1.0} if names.read(row, column) else dict.fromkeys([TOXIC, *types], 0.0)
    for heading in row.cells:
        if (kind := fold_type(heading)) in types and (
            share := _read_share(row, heading)
        ) is not None:
            gold[kind] = share
    return gold


class LabelledRow(NamedTuple):
    place: str
    text: str | None
    gold: dict[str, float]


def read_labelled_rows(
    source: Source, column: str, names: LabelNames, types: Sequence[str] = ()
) -> list[LabelledRow]:
    """Every row, or a TableError that lists those with a bad label."""

    def parse(row: Row) -> LabelledRow:
        text = source.try_post(row)
        return LabelledRow(row.place, text and unguard(text), _read_gold(row, column, names, types))

    return parse_rows(source.file, source.rows(column), parse)
