"""The files that an evaluation leaves for a person, and for SemEval's own scorer."""

from collections.abc import Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined
from spacy.training import Example

from ...arrays import Bools
from ...spans.offsets import char_mask
from ...spans.scorer import compare_masks
from .intervals import Table

_WORST_POSTS = 50


def write_submission(examples: Sequence[Example], spans_key: str, path: Path) -> None:
    """A line for each post: its index, a tab, and the list of its toxic offsets."""
    offsets = (np.flatnonzero(char_mask(eg.predicted, spans_key)).tolist() for eg in examples)
    lines = (f"{index}\t{toxic}\n" for index, toxic in enumerate(offsets))
    path.write_text("".join(lines), encoding="utf-8")


def _format_cell(cell: Any) -> str:
    if isinstance(cell, dict):
        return "{value:.3f} ({low:.3f} to {high:.3f})".format_map(cell)
    return "" if cell is None else format(cell, "," if isinstance(cell, int) else ".3f")


def format_table(table: Table) -> list[list[str]]:
    """The header, then the rows."""
    header = ["", *next(iter(table.values()))]
    return [header, *([name, *map(_format_cell, row.values())] for name, row in table.items())]


def _runs(text: str, mask: Bools) -> list[tuple[bool, str]]:
    groups = groupby(zip(text, mask.tolist(), strict=True), key=lambda pair: pair[1])
    return [(marked, "".join(char for char, _ in run)) for marked, run in groups]


def _worst_posts(examples: Sequence[Example], spans_key: str) -> list[dict[str, Any]]:
    faults = []
    for index, example in enumerate(examples):
        gold, predicted = (char_mask(doc, spans_key) for doc in (example.y, example.x))
        if spans_key in example.y.spans and (f1 := compare_masks(predicted, gold).f) < 1:
            # Many posts score 0, and those with the most wrong characters say the most.
            faults.append((f1, -(gold ^ predicted).sum(), index, example.text, gold, predicted))
    return [
        {"index": index, "f1": f1, "gold": _runs(text, gold), "predicted": _runs(text, predicted)}
        for f1, _, index, text, gold, predicted in sorted(faults)[:_WORST_POSTS]
    ]


def write_report(
    examples: Sequence[Example], spans_key: str, figures: dict[str, Any], path: Path, *, title: str
) -> None:
    environment = Environment(
        loader=PackageLoader(__package__, "."), autoescape=True, undefined=StrictUndefined
    )
    page = environment.get_template("report.html").render(
        figures,
        title=title,
        tables={name: format_table(table) for name, table in figures["tables"].items()},
        worst=_worst_posts(examples, spans_key),
    )
    path.write_text(page, encoding="utf-8")
