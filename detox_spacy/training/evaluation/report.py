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
from .intervals import Estimate
from .posts import Table
from .spans import f1_by_post, with_gold_spans

_WORST_POSTS = 50


def write_submission(examples: Sequence[Example], spans_key: str, path: Path) -> None:
    """A line for each post: its index, a tab, and the list of its toxic offsets."""
    offsets = (np.flatnonzero(char_mask(eg.predicted, spans_key)).tolist() for eg in examples)
    lines = (f"{index}\t{toxic}\n" for index, toxic in enumerate(offsets))
    path.write_text("".join(lines), encoding="utf-8")


def _format_cell(cell: Any) -> str:
    if isinstance(cell, dict):
        return str(Estimate(**cell))
    return "" if cell is None else format(cell, "," if isinstance(cell, int) else ".3f")


def format_table(table: Table) -> list[list[str]]:
    """The header, then the rows."""
    header = ["", *next(iter(table.values()))]
    return [header, *([name, *map(_format_cell, row.values())] for name, row in table.items())]


def _runs(text: str, mask: Bools) -> list[tuple[bool, str]]:
    groups = groupby(zip(text, mask.tolist(), strict=True), key=lambda pair: pair[1])
    return [(marked, "".join(char for char, _ in run)) for marked, run in groups]


def _worst_posts(examples: Sequence[Example], spans_key: str) -> list[dict[str, Any]]:
    indices = {id(example): i for i, example in enumerate(examples)}
    examples = with_gold_spans(examples, spans_key)
    f1s = f1_by_post(examples, spans_key)
    masks = [
        (char_mask(eg.reference, spans_key), char_mask(eg.predicted, spans_key)) for eg in examples
    ]
    # Many posts score 0, and those with the most wrong characters say the most.
    wrong = [-int((gold ^ predicted).sum()) for gold, predicted in masks]
    return [
        {
            "index": indices[id(examples[i])],
            "f1": f1s[i],
            "gold": _runs(examples[i].text, masks[i][0]),
            "predicted": _runs(examples[i].text, masks[i][1]),
        }
        for i in np.lexsort([np.array(wrong), f1s])[:_WORST_POSTS].tolist()
        if f1s[i] < 1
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
