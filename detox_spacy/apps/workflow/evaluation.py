"""The step that scores a finished pipeline."""

import time
from pathlib import Path
from typing import Annotated, Any

import spacy
import typer
from spacy.scorer import Scorer
from wasabi import msg

from ...training.devices import CPU, use_gpu
from ...training.evaluation import report
from ...training.evaluation.posts import post_tables
from ...training.evaluation.spans import span_figures, with_gold_spans
from ...training.replay import Replay, read_examples, require_mapper
from .options import GpuId, Metrics, Output, print_tables, write_metrics

app = typer.Typer()


@app.command()
def evaluate(
    pipeline: Annotated[str, typer.Argument(help="An installed pipeline's name, or a folder.")],
    corpus: Path,
    output: Output,
    metrics: Metrics = None,
    gpu_id: GpuId = CPU,
) -> None:
    """Score PIPELINE's spans and post scores on CORPUS, and write a report."""
    use_gpu(gpu_id)
    nlp = spacy.load(pipeline)
    mapper, examples = require_mapper(nlp), read_examples(nlp, corpus)
    start = time.perf_counter()
    Replay(nlp, examples).run()
    speed = sum(len(example.predicted) for example in examples) / (time.perf_counter() - start)
    with_spans = with_gold_spans(examples, mapper.spans_key)
    figures: dict[str, Any] = {"tables": post_tables(examples, mapper)}
    if with_spans:
        spans = span_figures(mapper, with_spans)
        figures = {**spans, "tables": spans["tables"] | figures["tables"]}
    if not figures["tables"]:
        raise ValueError(
            f"{corpus} has neither doc.spans['{mapper.spans_key}'] nor a post label that "
            f"{pipeline} scores."
        )
    write_metrics(metrics, {**Scorer(nlp).score(examples), "speed": speed, **figures})
    output.mkdir(parents=True, exist_ok=True)
    report.write_submission(examples, mapper.spans_key, output / "spans-pred.txt")
    title = f"{pipeline} on {corpus}"
    report.write_report(examples, mapper.spans_key, figures, output / "report.html", title=title)
    print_tables(figures["tables"])
    msg.good(f"Wrote report.html and spans-pred.txt in {output}")
