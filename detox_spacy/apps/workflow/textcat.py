"""The steps that make corpora for the classifiers, and train and compare ensembles."""

import logging
from pathlib import Path
from typing import Annotated

import typer
from spacy.util import logger
from wasabi import msg

from ...corpora import offensive, splits
from ...training.classifiers import assembly, comparison, members
from ...training.classifiers.plan import read_plan
from ...training.devices import CPU
from .options import (
    OFFENSIVE_LABELS,
    OTHER_LABELS,
    Corpus,
    Encoding,
    GpuId,
    Jobs,
    Labels,
    Metrics,
    Output,
    PlanFile,
    Seed,
    write_corpora,
    write_metrics,
)

app = typer.Typer()

Sample = Annotated[int, typer.Option(min=0, help="Size of a stratified sample; 0 for every post.")]


def _write_corpora(corpora: dict[str, list[offensive.LabelledPost]], output: Path) -> None:
    # Left from an earlier conversion, it would be scored as if it were held out from this one.
    (output / "official_test.spacy").unlink(missing_ok=True)
    write_corpora(corpora, output, "offensive", lambda post: post.offensive)


@app.command()
def convert_offendes(
    folder: Path,
    output: Output,
    sample: Sample = 0,
    test_sample: Annotated[
        int, typer.Option(min=0, help="Also write this many official test posts.")
    ] = 0,
    seed: Seed = 0,
) -> None:
    """Split the OffendES training set in FOLDER 72:8:20, less any official test post."""
    train, test = (
        offensive.read_labelled(folder / name, names=offensive.LabelNames(), text_column="comment")
        for name in ("training_set.tsv", "test_set.tsv")
    )
    posts = offensive.stratified_sample(
        offensive.distinct(splits.without(train, test)), sample, seed
    )
    corpora = offensive.split_72_8_20(posts, seed)._asdict()
    if test_sample:
        corpora["official_test"] = offensive.stratified_sample(test, test_sample, seed)
    _write_corpora(corpora, output)


@app.command()
def convert_labelled(
    table: Path,
    output: Output,
    text_column: str = "text",
    label_column: str = "label",
    labels_file: Annotated[
        str, typer.Option(help="One label a line, in row order, as in OffendMEX's .sol files.")
    ] = "",
    offensive_labels: Labels = OFFENSIVE_LABELS,
    other_labels: Labels = OTHER_LABELS,
    encoding: Encoding = "utf-8",
    seed: Seed = 0,
) -> None:
    """Split a table of posts labelled offensive or not 72:8:20."""
    posts = offensive.read_labelled(
        table,
        names=offensive.LabelNames(offensive_labels.split(","), other_labels.split(",")),
        text_column=text_column,
        label_column=label_column,
        labels_file=Path(labels_file) if labels_file else None,
        encoding=encoding,
    )
    kept = offensive.distinct(posts)
    if len(kept) < len(posts):
        msg.info(f"Left out {len(posts) - len(kept):,} repeated posts")
    _write_corpora(offensive.split_72_8_20(kept, seed)._asdict(), output)


@app.command()
def train_ensembles(
    plan: PlanFile,
    corpus: Corpus,
    output: Output,
    jobs: Jobs = 1,
    gpu_id: GpuId = CPU,
    metrics: Metrics = None,
) -> None:
    """Train PLAN's unfinished members, compare its ensembles, and write their configs."""
    logger.setLevel(logging.INFO)
    experiment = members.Experiment(read_plan(plan), corpus, output)
    members.finish_members(experiment, jobs=jobs, gpu_id=gpu_id)
    report = comparison.compare(experiment)
    write_metrics(metrics, report)
    for name, results in report.items():
        systems = [
            (key, *(f"{v:.3f}" for v in row.values())) for key, row in results["systems"].items()
        ]
        header = ("", "P", "R", "F1", "Macro F1", "2.5%", "97.5%")
        msg.table(systems, header=header, title=f"{name}: {results['posts']:,} posts", max_col=80)
        for key, row in results["differences"].items():
            msg.text(f"{key}: {row['macro_f']:+.3f} ({row['low']:+.3f} to {row['high']:+.3f})")
    for path in assembly.write_assembly_configs(experiment):
        msg.good(f"Wrote {path} for `spacy assemble`")
