"""A moderator's labelled posts: toxic or not, and of which types, where the table says."""

from collections.abc import Sequence
from typing import NamedTuple

from ..labels import TOXIC
from .label_names import LabelNames
from .rows import Row, fold_name, parse_rows
from .sources import Source
from .writing import unguard

_USUAL = LabelNames(option="--toxic-labels")


def _fold_type(name: object) -> str:
    return "_".join(fold_name(str(name)).replace("-", " ").split())


def _read_gold(row: Row, column: str, names: LabelNames, types: Sequence[str]) -> dict[str, float]:
    """A type has a column of its own, or stands in the label's place. A blank cell is unknown."""
    named = {_fold_type(part) for part in str(row.verbatim(column)).split(",")}
    if named <= set(types):
        gold = {TOXIC: 1.0, **{kind: float(kind in named) for kind in types}}
    else:
        gold = {TOXIC: float(names.read(row, column))}
    if not gold[TOXIC]:
        gold |= dict.fromkeys(types, 0.0)
    for heading in row.cells:
        if (kind := _fold_type(heading)) in types and not row.is_blank(heading):
            gold[kind] = float(_USUAL.read(row, heading))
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
