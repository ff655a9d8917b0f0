"""The options and outputs that several steps share."""

import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any

import srsly
import typer
from wasabi import msg

from ...corpora.docs import write_corpus
from ...training.evaluation.intervals import Table
from ...training.evaluation.report import format_table

Dev = Annotated[Path, typer.Option(exists=True, help="The dev corpus.")]
Encoding = Annotated[str, typer.Option(help="The table's encoding, such as cp1252 or utf-16.")]
GpuId = Annotated[int, typer.Option(min=-1, help="The GPU to use, or -1 for the CPU.")]
Labels = Annotated[str, typer.Option(help="Comma-separated. Empty for the usual ones.")]
Metrics = Annotated[Path | None, typer.Option(help="A JSON file for the figures.")]
Output = Annotated[Path, typer.Option(help="The folder to write.")]
Seed = Annotated[int, typer.Option(help="Seeds the split.")]


def write_metrics(path: Path | None, figures: dict[str, Any]) -> None:
    if path is not None:
        path.parent.mkdir(parents=True, exist_ok=True)
        srsly.write_json(path, figures)


def print_tables(tables: Mapping[str, Table]) -> None:
    for title, table in tables.items():
        header, *rows = format_table(table)
        msg.table(rows, header=header, title=title, max_col=80)


def write_corpora(
    corpora: Mapping[str, Sequence[Any]], output: Path, kind: str, is_kind: Callable[[Any], Any]
) -> None:
    """Write each corpus, and say how many of its posts are of this kind."""
    for name, posts in corpora.items():
        path = output / f"{name}.spacy"
        write_corpus(posts, path)
        msg.good(f"{path}: {len(posts):,} posts, {sum(bool(is_kind(p)) for p in posts):,} {kind}")


def run_steps(app: typer.Typer) -> None:
    """Run the step that the command line names. An error that a user can mend is one line."""
    # On Windows, weasel leaves the quotes on an argument that project.yml quotes.
    args = [arg[1:-1] if len(arg) > 1 and arg[0] == arg[-1] == '"' else arg for arg in sys.argv[1:]]
    try:
        app(args, windows_expand_args=False)
    except (ValueError, OSError, ModuleNotFoundError) as error:
        sys.exit(f"Error: {error}")
