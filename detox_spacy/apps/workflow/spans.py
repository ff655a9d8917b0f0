"""The steps from a trained tagger to an exported one."""

from pathlib import Path
from typing import Annotated

import spacy
import typer
from wasabi import msg

from ...training import saving, tuning
from ...training.devices import CPU, use_gpu
from ...training.export.pipeline import MAX_DRIFT, MAX_MISSED, export
from .options import Dev, GpuId, Metrics, Output, write_metrics

app = typer.Typer()


@app.command()
def tune(
    pipelines: list[Path],
    dev: Dev,
    output: Output,
    metrics: Metrics = None,
    min_threshold: Annotated[
        float, typer.Option(min=0, max=1, help="The lowest threshold to try.")
    ] = 0.5,
    toxic_share: Annotated[
        float | None,
        typer.Option(min=0.001, max=0.999, help="Calibrate post scores as if so many were toxic."),
    ] = None,
    gpu_id: GpuId = CPU,
    false_alarms: Annotated[
        float | None,
        typer.Option(min=0, max=0.5, help="Put 0.5 where it flags this share of clean dev posts."),
    ] = None,
) -> None:
    """Fit each pipeline's calibration, decoder and threshold on dev, and save the best one."""
    use_gpu(gpu_id)
    results = {}
    with saving.replacing_pipeline(output) as draft:
        for pipeline in pipelines:
            msg.info(f"Tuning {pipeline}")
            try:
                tuned = results[pipeline] = tuning.tune(
                    pipeline,
                    dev,
                    min_threshold=min_threshold,
                    toxic_share=toxic_share,
                    false_alarms=false_alarms,
                )
            except tuning.NotLearnt as error:
                if not results and pipeline == pipelines[-1]:
                    raise
                msg.warn(f"Leaving out {pipeline}", str(error))
                continue
            msg.text(f"Dev F1 {tuned.untuned_dev_f1:.4f} as trained, {tuned.dev_f1:.4f} tuned")
        best = max(results, key=lambda pipeline: results[pipeline].dev_f1)
        nlp = spacy.load(best, config=results[best].settings)
        # These scores were measured before tuning.
        nlp.meta.pop("performance", None)
        nlp.to_disk(draft)
    figures = {str(pipeline): tuned._asdict() for pipeline, tuned in results.items()}
    write_metrics(metrics, {"best": str(best), "pipelines": figures})
    msg.good(f"Saved {best}, tuned, as {output}")


@app.command("export")
def export_pipeline(
    pipeline: Path,
    dev: Dev,
    output: Output,
    min_agreement: Annotated[
        float, typer.Option(min=0, max=1, help="The least F1 between the two models' spans.")
    ] = 0.95,
    max_missed: Annotated[
        float, typer.Option(min=0, max=1, help="The share of flagged dev posts to screen out.")
    ] = MAX_MISSED,
    metrics: Metrics = None,
    gpu_id: GpuId = CPU,
    screen: Annotated[
        Path | None, typer.Option(exists=True, help="A pipeline with a screen for the tagger.")
    ] = None,
    max_drift: Annotated[
        float, typer.Option(min=0, max=1, help="The most that post scores may differ on average.")
    ] = MAX_DRIFT,
    top_up: Annotated[
        Path | None, typer.Option(exists=True, help="A corpus that adds posts to a small dev set.")
    ] = None,
) -> None:
    """Export a pipeline to int8 ONNX, and check it against the PyTorch model on dev."""
    use_gpu(gpu_id)
    msg.info(f"Exporting {pipeline}")
    agreement = export(
        pipeline,
        output,
        dev=dev,
        min_agreement=min_agreement,
        top_up=top_up,
        screen=screen,
        max_missed=max_missed,
        max_drift=max_drift,
    )
    figures = agreement._asdict()
    if screening := figures.pop("screen"):
        figures["screen"] = screening._asdict()
        msg.text(
            f"The screen hides {screening.missed:.1%} of the flagged dev posts, and passes "
            f"{screening.clean_pieces_read:.1%} of the clean posts' pieces to the reader."
        )
    write_metrics(metrics, figures)
    msg.good(f"Saved {output}. Its spans agree with PyTorch's at F1 {agreement.span_f1:.4f}.")
