"""`detox-spans adapt`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.table import Table

from .options import (
    Effort,
    Encoding,
    Format,
    LabelColumn,
    OtherLabels,
    Pipeline,
    TextColumn,
    ToxicLabels,
)
from .terminal import Status, ending_cleanly, make_console, make_progress, print_notice

if TYPE_CHECKING:
    from ...tables.labelled import LabelledRow
    from ...tables.sources import Source
    from ...training.adapting.adaptation import Adaptation
    from ...training.adapting.corrections import Corrections

_SHOWN_CHARACTERS = 70


def _show(adaptation: "Adaptation", gold: list[bool]) -> None:
    console, table = make_console(), Table("", *adaptation.before, box=None, pad_edge=False)
    for name, figures in (("Before", adaptation.before), ("After", adaptation.after)):
        table.add_row(name, *(f"{value:.3f}" for value in figures.values()))
    console.print(f"{len(gold):,} distinct posts, {sum(gold):,} labelled toxic", end="\n\n")
    console.print(table, "", sep="\n", soft_wrap=False)
    console.print("After is cross-validated: no post is scored by a model that learnt from it.")
    if adaptation.is_play_only and not adaptation.worse:
        console.print("It learnt only which threats are play, as the rest made it no better.")
    if adaptation.allow:
        console.print(
            "Words to allow, marked in posts you found fine:", ", ".join(adaptation.allow)
        )
    if adaptation.block:
        console.print("Words to block, in toxic posts it missed:", ", ".join(adaptation.block))


def _show_corrections(corrections: "Corrections", rows: list["LabelledRow"]) -> None:
    from ...tables.escaping import escape_controls

    console = make_console()
    console.print(
        f"\nIt follows {corrections.followed:,} of your {corrections.total:,} corrections, the "
        "decisions that went against the pipeline."
    )
    for (cause, remedy), indices in corrections.unfollowed.items():
        console.print(f"\n{cause}\n{remedy}")
        for row in (rows[index] for index in indices):
            text = " ".join(str(row.text).split())
            shown = text[:_SHOWN_CHARACTERS] + "…" * (len(text) > _SHOWN_CHARACTERS)
            console.print(escape_controls(f"  {row.place}: {shown}"))


def _find_unjudged(source: "Source") -> set[str]:
    """The places of the rows that the review page listed as not judged."""
    from ...tables.rows import find_values

    return {row.place for row in source.rows() if any(find_values(row.cells, "unjudged"))}


def _check_output(output: Path, pipeline: str, overwrite: bool) -> None:
    from ...training import saving

    saving.check_replaceable(output, overwrite=True)
    if output.resolve() == Path(pipeline).resolve():
        raise ValueError(f"{output} is the pipeline to adapt. Keep it, and name another folder.")
    is_ours = "detox_adapter" in saving.pipeline_entries(output)
    if saving.holds_files(output) and not (is_ours or overwrite):
        raise ValueError(
            f"{output} was not written by adapt. Name another folder, or give --overwrite, which "
            "replaces any pipeline there and keeps the other files."
        )


def adapt(
    files: Annotated[list[Path], typer.Argument(help="Tables of posts labelled toxic or not.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The pipeline folder to write.")],
    text_column: TextColumn = None,
    label_column: LabelColumn = "label",
    toxic_labels: ToxicLabels = "",
    other_labels: OtherLabels = "",
    format: Format = None,
    encoding: Encoding = "utf-8",
    pipeline: Pipeline = None,
    effort: Effort = None,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Write into a folder that adapt did not write.")
    ] = False,
) -> None:
    """Learn your community's norms from your decisions, and save a pipeline that follows them."""
    with ending_cleanly():
        import numpy as np

        from ...labels import TOXIC
        from ...moderator import find_problem
        from ...tables.label_names import LabelNames
        from ...tables.labelled import read_labelled_rows
        from ...tables.sources import open_sources
        from ...text.duplicates import duplicate_key
        from ...training.adapting import adaptation
        from ...training.adapting.vocabulary import Vocabulary

        pipeline = pipeline or "detox_spans"
        _check_output(output, pipeline, overwrite)
        names = LabelNames(toxic_labels, other_labels, option="--toxic-labels")
        with open_sources(files, text_column or (), encoding, format) as sources:
            rows = [row for s in sources for row in read_labelled_rows(s, label_column, names)]
            unjudged = {place for source in sources for place in _find_unjudged(source)}
        if unjudged:
            print_notice(f"Left out the rows that the scan could not judge: {len(unjudged):,}.")
        nlp, posts, n_failed = adaptation.load_at_effort(pipeline, effort), {}, 0
        for row in (row for row in rows if row.place not in unjudged):
            if problem := find_problem(row.text, nlp.max_length):
                print_notice(f"Left out {row.place}: {problem}")
                n_failed += 1
            elif row.text:
                # A copy on both sides of a fold would flatter the figures. The last label stands.
                posts[duplicate_key(row.text)] = row
        rows = list(posts.values())
        adaptation.check_labels(gold := [bool(row.gold[TOXIC]) for row in rows])
        with make_progress() as progress:
            texts = progress.track([str(row.text) for row in rows], description="Scoring")
            seen = adaptation.read_posts(nlp, texts)
        _show(adapted := adaptation.adapt(seen, np.array(gold), Vocabulary(nlp)), gold)
        if adapted.worse:
            raise ValueError(
                f"Adapting did worse in {' and '.join(adapted.worse)}, so nothing was saved. "
                "Decide more posts, or choose a threshold with detox-spans evaluate."
            )
        _show_corrections(adapted.corrections, rows)
        adaptation.save_adapted(pipeline, adapted.norms, output, effort)
        print_notice(f"Saved {output}. Use it with --pipeline {output}")
    if n_failed:
        raise typer.Exit(Status.ROWS_FAILED)
