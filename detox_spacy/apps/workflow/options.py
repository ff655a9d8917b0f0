"""The options and outputs that several steps share."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any

import srsly
import typer
from wasabi import msg

from ...corpora import offensive
from ...corpora.docs import write_corpus

OFFENSIVE_LABELS = ",".join(offensive.OFFENSIVE_LABELS)
OTHER_LABELS = ",".join(offensive.OTHER_LABELS)

Corpus = Annotated[Path, typer.Option(exists=True, help="The folder of corpora.")]
Dev = Annotated[Path, typer.Option(exists=True, help="The dev corpus.")]
Encoding = Annotated[str, typer.Option(help="The table's encoding, such as cp1252 or utf-16.")]
GpuId = Annotated[int, typer.Option(min=-1, help="The GPU to use, or -1 for the CPU.")]
Jobs = Annotated[int, typer.Option(min=1, help="Models to train at once.")]
Labels = Annotated[str, typer.Option(help="Comma-separated, in any letter case.")]
Metrics = Annotated[Path | None, typer.Option(help="A JSON file for the figures.")]
Output = Annotated[Path, typer.Option(help="The folder to write.")]
PlanFile = Annotated[Path, typer.Argument(exists=True, dir_okay=False)]
Seed = Annotated[int, typer.Option(help="Seeds the split.")]


def write_metrics(path: Path | None, figures: dict[str, Any]) -> None:
    if path is not None:
        path.parent.mkdir(parents=True, exist_ok=True)
        srsly.write_json(path, figures)


def write_corpora(
    corpora: Mapping[str, Sequence[Any]], output: Path, kind: str, is_kind: Callable[[Any], Any]
) -> None:
    """Write each corpus, and say how many of its posts are of this kind."""
    for name, posts in corpora.items():
        path = output / f"{name}.spacy"
        write_corpus(posts, path)
        msg.good(f"{path}: {len(posts):,} posts, {sum(bool(is_kind(p)) for p in posts):,} {kind}")
