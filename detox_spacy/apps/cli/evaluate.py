"""`detox-spans evaluate`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from rich.table import Table

from .options import (
    Allow,
    Block,
    Effort,
    Encoding,
    Format,
    LabelColumn,
    OtherLabels,
    Pipeline,
    PolicyFile,
    TextColumn,
    ToxicLabels,
    make_settings,
)
from .terminal import (
    Overwrite,
    Status,
    ending_cleanly,
    make_console,
    make_progress,
    print_line,
    print_notice,
)

if TYPE_CHECKING:
    from ...training.evaluation.verdicts import Verdicts

_THRESHOLDS = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99)
# Below this many flags, a precision is uncertain by more than ten points.
_FEW_POSTS = 50


def _measure(verdicts: "Verdicts", precision: float) -> dict[str, Any]:
    return {
        "posts": len(verdicts.gold),
        "toxic": int(verdicts.gold.sum()),
        "thresholds": list(map(verdicts.measure, _THRESHOLDS)),
        "chosen": verdicts.reach_precision(precision),
    }


def _show(label: str, figures: dict[str, Any], precision: float) -> None:
    console, table, best = make_console(), Table(box=None, pad_edge=False), figures["chosen"]
    console.print(f"{figures['posts']:,} posts, {figures['toxic']:,} labelled {label}", end="\n\n")
    for name in ("Threshold", "Flagged", "Precision", "Recall"):
        table.add_column(name, justify="right")
    for point in figures["thresholds"]:
        shown = "" if point["precision"] is None else f"{point['precision']:.1%}"
        table.add_row(
            f"{point['threshold']:.2f}", f"{point['flagged']:,}", shown, f"{point['recall']:.1%}"
        )
    console.print(table, "", sep="\n", soft_wrap=False)
    if best is None:
        console.print(f"No threshold reaches a precision of {precision:.1%}.")
        return
    setting = "--threshold" if label == "toxic" else f"In a policy, {label} ="
    console.print(
        f"{setting} {best['threshold']} gives a precision of {best['precision']:.1%} "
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
    label_column: LabelColumn = "label",
    toxic_labels: ToxicLabels = "",
    other_labels: OtherLabels = "",
    format: Format = None,
    encoding: Encoding = "utf-8",
    as_json: Annotated[bool, typer.Option("--json", help="Print the figures as JSON.")] = False,
    write_policy: Annotated[
        Path | None,
        typer.Option(help="A policy file to write or update, with the chosen thresholds."),
    ] = None,
    overwrite: Overwrite = False,
    allow: Allow = None,
    block: Block = None,
    policy: PolicyFile = None,
    pipeline: Pipeline = None,
    effort: Effort = None,
) -> None:
    """Measure precision and recall on your own labelled posts, and choose thresholds."""
    with ending_cleanly():
        from ...labels import POST_ONLY, TOXIC
        from ...moderator import Moderator
        from ...tables.drafts import check_target
        from ...tables.escaping import to_json
        from ...tables.label_names import LabelNames
        from ...tables.labelled import read_labelled_rows
        from ...tables.sources import open_sources
        from ...training.evaluation.verdicts import Judged, Verdicts
        from .policy_file import has_policy, write_thresholds

        if write_policy:
            check_target(write_policy, [file, *(allow or ()), *(block or ())])
        if write_policy and not overwrite and has_policy(write_policy) and not policy:
            print_notice(f"Measuring with the settings of {write_policy}, which will be kept.")
            policy = write_policy
        names = LabelNames(toxic_labels, other_labels, option="--toxic-labels")
        settings = make_settings(policy, pipeline, None, allow, block, effort)
        # At a threshold of 0, each post has every span that a higher one could count.
        everything = dict.fromkeys([TOXIC, *settings.get("thresholds", ())], 0.0)
        moderator = Moderator(**{**settings, "thresholds": everything})
        labels = [*moderator.types, *(k for k in POST_ONLY if k in moderator.labels)]
        with open_sources([file], text_column or (), encoding, format) as (source,):
            labelled = read_labelled_rows(source, label_column, names, labels)
        judged = []
        with make_progress() as progress:
            outcomes = moderator.judge(row.text for row in labelled)
            tracked = progress.track(outcomes, len(labelled), description="Scoring")
            for outcome, row in zip(tracked, labelled, strict=True):
                if isinstance(outcome, str):
                    print_notice(f"Left out {row.place}: {outcome}")
                else:
                    judged.append(Judged(row.gold, outcome.cats, outcome.spans))
        by_label = {label: Verdicts.of(judged, label) for label in (TOXIC, *labels)}
        figures = {k: _measure(v, precision) for k, v in by_label.items() if v.has_both_classes}
        if TOXIC not in figures:
            raise ValueError(f"{file} needs both toxic posts and others.")
        if as_json:
            types = {label: own for label, own in figures.items() if label != TOXIC}
            print_line(to_json({**figures[TOXIC], "types": types}))
        for label, own in {} if as_json else figures.items():
            _show(label, own, precision)
            make_console().print()
        if write_policy:
            chosen = {k: own["chosen"]["threshold"] for k, own in figures.items() if own["chosen"]}
            write_thresholds(write_policy, chosen, settings, overwrite=overwrite)
    if len(judged) < len(labelled):
        raise typer.Exit(Status.ROWS_FAILED)
