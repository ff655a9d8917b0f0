"""The steps of project.yml that spaCy has no command for."""

import sys
from pathlib import Path
from typing import Annotated, Any

import spacy
import srsly
import typer
from wasabi import msg

from ..corpora import assets, posts, splits, toxic_spans
from ..training import demo, export, saving, shipping, tuning

app = typer.Typer(help=__doc__, add_completion=False, pretty_exceptions_enable=False)

Dev = Annotated[Path, typer.Option(exists=True, help="The dev corpus.")]
Output = Annotated[Path, typer.Option(help="The folder to write.")]
Metrics = Annotated[Path | None, typer.Option(help="A JSON file for the figures.")]
Seed = Annotated[int, typer.Option(help="Seeds the split.")]


def _write_corpora(corpora: dict[str, list[posts.Post]], output: Path) -> None:
    for name, corpus in corpora.items():
        path = output / f"{name}.spacy"
        posts.write_corpus(corpus, path)
        msg.good(f"{path}: {len(corpus):,} posts, {sum(bool(p.ranges) for p in corpus):,} marked")


def _write_metrics(path: Path | None, figures: dict[str, Any]) -> None:
    if path is not None:
        path.parent.mkdir(parents=True, exist_ok=True)
        srsly.write_json(path, figures)


@app.command()
def fetch(
    data_dir: Annotated[str, typer.Option(help="Copy from this folder; do not download.")] = "",
) -> None:
    """Fetch and verify the assets that project.yml lists."""
    project: Any = srsly.read_yaml("project.yml")
    folder = Path("assets")
    for entry in project["assets"]:
        path = Path(entry["dest"]).relative_to(folder).as_posix()
        asset = assets.Asset(path, entry["url"], entry["checksum"])
        local_dir = Path(data_dir).expanduser() if data_dir else None
        fetched = assets.fetch(asset, folder, local_dir=local_dir)
        msg.good(f"{entry['dest']}: {'fetched and verified' if fetched else 'verified'}")


@app.command()
def convert(folder: Path, output: Output, seed: Seed = 0) -> None:
    """Make the corpora from the Toxic Spans files in FOLDER."""
    _write_corpora(toxic_spans.build_corpora(folder, seed), output)


@app.command()
def convert_table(
    table: Path,
    output: Output,
    text_column: str = "text",
    spans_column: str = "spans",
    encoding: str = "utf-8",
    seed: Seed = 0,
) -> None:
    """Split a CSV, TSV, JSON Lines or Parquet table into train, dev and test corpora."""
    read = posts.read_posts(
        table, text_column=text_column, spans_column=spans_column, encoding=encoding
    )
    _write_corpora(splits.split_without_leaks(read, seed)._asdict(), output)


@app.command()
def tune(pipelines: list[Path], dev: Dev, output: Output, metrics: Metrics = None) -> None:
    """Fit each pipeline's calibration, decoder and threshold on dev, and save the best one."""
    results = {}
    with saving.replacing_pipeline(output) as draft:
        for pipeline in pipelines:
            msg.info(f"Tuning {pipeline}")
            tuned = results[pipeline] = tuning.tune(pipeline, dev)
            msg.text(f"Dev F1 {tuned.untuned_dev_f1:.4f} as trained, {tuned.dev_f1:.4f} tuned")
        best = max(results, key=lambda pipeline: results[pipeline].dev_f1)
        nlp = spacy.load(best, config=results[best].settings)
        # These scores were measured before tuning.
        nlp.meta.pop("performance", None)
        nlp.to_disk(draft)
    figures = {str(pipeline): tuned._asdict() for pipeline, tuned in results.items()}
    _write_metrics(metrics, {"best": str(best), "pipelines": figures})
    msg.good(f"Saved {best}, tuned, as {output}")


@app.command("export")
def export_pipeline(
    pipeline: Path,
    dev: Dev,
    output: Output,
    min_agreement: Annotated[
        float, typer.Option(min=0, max=1, help="The least F1 between the two models' spans.")
    ] = 0.95,
    metrics: Metrics = None,
) -> None:
    """Export a pipeline to int8 ONNX, and check it against the PyTorch model on dev."""
    msg.info(f"Exporting {pipeline}")
    agreement = export.export(pipeline, output, dev=dev, min_agreement=min_agreement)
    _write_metrics(metrics, agreement._asdict())
    msg.good(f"Saved {output}. Its spans agree with PyTorch's at F1 {agreement.span_f1:.4f}.")


@app.command()
def ship(pipeline: Path, package: Path) -> None:
    """Replace the pipeline in the detox_spans package."""
    shipping.ship(pipeline, package)
    msg.good(f"{package} now holds {pipeline}")


@app.command()
def make_demo(sample: Path, output: Output) -> None:
    """Make a copy of this project that trains a tiny encoder on the posts in SAMPLE."""
    demo.make_project(Path(), sample, output)
    msg.good(f"Made the demo project in {output}")


def main() -> None:
    try:
        app()
    except (ValueError, OSError, ModuleNotFoundError) as error:
        sys.exit(f"Error: {error}")


if __name__ == "__main__":
    main()
