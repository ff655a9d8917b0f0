"""The steps from a corpus of spans to an exported tagger."""

from pathlib import Path
from typing import Annotated

import spacy
import typer
from spacy.cli._util import parse_config_overrides
from spacy.util import load_config
from wasabi import msg

from ...corpora.docs import read_docs
from ...labels import label_to_type
from ...spans.gold import graded_labels
from ...training import saving, tuning
from ...training.devices import CPU, use_gpu
from ...training.experiments.runs import train_model
from ...training.export.pipeline import MAX_DRIFT, MAX_MISSED, EarlyExits, export
from .options import Dev, GpuId, Metrics, Output, write_metrics

app = typer.Typer()


@app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})
def train(context: typer.Context, config: Path, output: Output, gpu_id: GpuId = CPU) -> None:
    """`spacy train`, with its overrides. The tagger learns the span types that its corpus has."""
    overrides = parse_config_overrides(context.args)
    settings = load_config(config, overrides=overrides, interpolate=True)
    tagger, corpus = settings["components"].get("detox_tagger"), settings["paths"].get("train")
    if tagger and not tagger.get("piece_labels") and corpus and Path(corpus).is_file():
        found = {label for doc in read_docs(Path(corpus)) for label in graded_labels(doc)}
        if types := sorted(filter(label_to_type, found)):
            overrides["components.detox_tagger.piece_labels"] = types
    train_model(config, overrides, output, gpu_id=gpu_id)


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
    exit_after: Annotated[
        list[int] | None, typer.Option(help="Let plainly clean posts stop after this many layers.")
    ] = None,
    exit_corpus: Annotated[
        Path | None, typer.Option(exists=True, help="Posts to fit exits on.")
    ] = None,
    exit_posts: Annotated[int, typer.Option(min=1, help="How many of them.")] = 20_000,
    exit_min_pieces: Annotated[int, typer.Option(min=1, help="Shorter windows never exit.")] = 24,
    max_missed: Annotated[
        float,
        typer.Option(
            min=0, max=1, help="The share of flagged dev posts to let exit, or screen out."
        ),
    ] = MAX_MISSED,
    metrics: Metrics = None,
    gpu_id: GpuId = CPU,
    screen: Annotated[
        Path | None, typer.Option(exists=True, help="A trained screen, to run before the tagger.")
    ] = None,
    max_drift: Annotated[
        float, typer.Option(min=0, max=1, help="The most that post scores may differ on average.")
    ] = MAX_DRIFT,
) -> None:
    """Export a pipeline to int8 ONNX, and check it against the PyTorch model on dev."""
    use_gpu(gpu_id)
    msg.info(f"Exporting {pipeline}")
    early = None
    if exit_after:
        if exit_corpus is None:
            raise ValueError("--exit-after needs --exit-corpus.")
        early = EarlyExits(
            sorted(set(exit_after)), exit_corpus, exit_posts, max_missed, exit_min_pieces
        )
    agreement = export(
        pipeline,
        output,
        dev=dev,
        min_agreement=min_agreement,
        early=early,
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
