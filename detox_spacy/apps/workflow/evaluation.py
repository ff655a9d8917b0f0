"""The step that scores a finished pipeline."""

from pathlib import Path
from typing import Annotated

import spacy
import typer
from wasabi import msg

from ...training.devices import CPU, use_gpu
from ...training.evaluation import report
from ...training.evaluation.intervals import Estimate
from ...training.evaluation.spans import span_figures
from ...training.replay import find_mapper, read_span_examples
from .options import GpuId, Metrics, Output, write_metrics

app = typer.Typer()


@app.command()
def evaluate(
    pipeline: Annotated[str, typer.Argument(help="An installed pipeline's name, or a folder.")],
    corpus: Path,
    output: Output,
    metrics: Metrics = None,
    gpu_id: GpuId = CPU,
) -> None:
    """Score PIPELINE's spans on CORPUS, and write a report and a SemEval submission."""
    use_gpu(gpu_id)
    nlp = spacy.load(pipeline)
    mapper, examples = find_mapper(nlp), read_span_examples(nlp, corpus)
    scores = nlp.evaluate(examples)
    figures = span_figures(mapper, examples)
    write_metrics(metrics, {**scores, **figures})
    output.mkdir(parents=True, exist_ok=True)
    report.write_submission(examples, mapper.spans_key, output / "spans-pred.txt")
    title = f"{pipeline} on {corpus}"
    report.write_report(examples, mapper.spans_key, figures, output / "report.html", title=title)
    rows = [
        (name, f"{row['posts']:,}", str(Estimate(row["value"], row["low"], row["high"])))
        for name, row in figures["f1"].items()
    ]
    msg.table(rows, header=("Posts", "Count", "F1 (95% interval)"), title=title)
    msg.good(f"Wrote report.html and spans-pred.txt in {output}")
