"""`detox-spans evaluate`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.table import Table

from .options import PIPELINE, Allow, Block, Encoding, Pipeline, TextColumn, make_settings
from .scan import make_progress
from .terminal import Status, ending_cleanly, make_console, print_line, print_notice

if TYPE_CHECKING:
    from ...training.evaluation.verdicts import Point

_THRESHOLDS = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99)
# Below this many flags, a precision is uncertain by more than ten points.
_FEW_POSTS = 50


def _show(points: list["Point"], best: "Point | None", precision: float) -> None:
    console, table = make_console(), Table(box=None, pad_edge=False)
    for name in ("Threshold", "Flagged", "Precision", "Recall"):
        table.add_column(name, justify="right")
    for point in points:
        shown = "" if point["precision"] is None else f"{point['precision']:.1%}"
        table.add_row(
            f"{point['threshold']:.2f}", f"{point['flagged']:,}", shown, f"{point['recall']:.1%}"
        )
    console.print(table, "", sep="\n", soft_wrap=False)
    if best is None:
        console.print(f"No threshold reaches a precision of {precision:.1%}.")
        return
    console.print(
        f"--threshold {best['threshold']} gives a precision of {best['precision']:.1%} "
        f"and a recall of {best['recall']:.1%}."
    )
    if best["flagged"] < _FEW_POSTS:
        console.print(
            f"That rests on {best['flagged']} flagged posts. Label more to be sure of it."
        )


def evaluate(
    file: Annotated[Path, typer.Argument(help="A table of posts, each labelled toxic or not.")],
    precision: Annotated[float, typer.Option(min=0, max=1, help="The precision to reach.")] = 0.9,
    text_column: TextColumn = None,
    label_column: Annotated[str, typer.Option(help="The column of labels.")] = "label",
    toxic_labels: Annotated[
        str, typer.Option(help="The labels of toxic posts, if not 1, yes, toxic and the like.")
    ] = "",
    other_labels: Annotated[str, typer.Option(help="The labels of the other posts.")] = "",
    encoding: Encoding = "utf-8",
    as_json: Annotated[bool, typer.Option("--json", help="Print the figures as JSON.")] = False,
    allow: Allow = None,
    block: Block = None,
    pipeline: Pipeline = PIPELINE,
) -> None:
    """Measure precision and recall on your own labelled posts, and choose a threshold."""
    with ending_cleanly():
        from ...tables.escaping import to_json
        from ...tables.label_names import LabelNames
        from ...tables.reading import find_text_column, read_table
        from ...tables.rows import parse_rows
        from ...tables.sources import Source
        from ...training.evaluation.verdicts import Judged, Verdicts
        from ..analysis import Analyzer
        from ..results import as_marks
        from ..scanning.records import scan_locally

        source = Source(file, text_column or find_text_column(file, encoding=encoding), encoding)
        names = LabelNames(toxic_labels, other_labels, option="--toxic-labels")
        rows = read_table(file, [source.text_column, label_column], encoding=encoding)
        labels = parse_rows(file, rows, lambda row: names.read(row, label_column))
        # At a threshold of 0, each post's score is the highest threshold that flags it.
        analyzer = Analyzer(make_settings(pipeline, 0.0, allow, block))
        analyzer.digits, judged = 12, []
        with make_progress() as progress:
            scan = progress.track(
                scan_locally([source], analyzer), len(labels), description="Scoring"
            )
            for scanned, label in zip(scan, labels, strict=True):
                if isinstance(scanned.outcome, str):
                    print_notice(f"Left out {scanned.error}")
                else:
                    scores, spans = scanned.outcome["scores"], as_marks(scanned.outcome["spans"])
                    judged.append(Judged({"toxic": label}, scores, spans))
        if not (verdicts := Verdicts.of(judged)).has_both_classes:
            raise ValueError(f"{file} needs both toxic posts and others.")
        points = list(map(verdicts.measure, _THRESHOLDS))
        best, gold = verdicts.reach_precision(precision), verdicts.gold
        if as_json:
            counts = {"posts": len(gold), "toxic": int(gold.sum())}
            print_line(to_json({**counts, "thresholds": points, "chosen": best}))
        else:
            make_console().print(f"{len(gold):,} posts, {gold.sum():,} labelled toxic", end="\n\n")
            _show(points, best, precision)
    if len(judged) < len(labels):
        raise typer.Exit(Status.ROWS_FAILED)
