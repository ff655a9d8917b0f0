"""Options that several steps take."""

from pathlib import Path
from typing import Annotated, Any

import srsly
import typer

Dev = Annotated[Path, typer.Option(exists=True, help="The dev corpus.")]
Encoding = Annotated[str, typer.Option(help="The table's encoding, such as cp1252 or utf-16.")]
Metrics = Annotated[Path | None, typer.Option(help="A JSON file for the figures.")]
Output = Annotated[Path, typer.Option(help="The folder to write.")]
Seed = Annotated[int, typer.Option(help="Seeds the split.")]


def write_metrics(path: Path | None, figures: dict[str, Any]) -> None:
    if path is not None:
        path.parent.mkdir(parents=True, exist_ok=True)
        srsly.write_json(path, figures)
