"""The steps that self-train taggers, and train and compare plans of them."""

import logging
from pathlib import Path
from typing import Annotated

import typer
from spacy.util import load_config, logger
from wasabi import msg

from ...corpora.pool import Pool
from ...training.devices import CPU, use_gpu
from ...training.evaluation.report import format_table
from ...training.recipes import read_recipe
from ...training.taggers import comparison, self_training
from ...training.taggers.plan import read_plan
from ...training.taggers.runs import BEST
from ...training.taggers.study import Study, finish_taggers
from .options import Corpus, Dev, Encoding, GpuId, Jobs, Metrics, Output, PlanFile, write_metrics

app = typer.Typer()

_POOL_HELP = "Unlabelled posts: a table, or a folder of tables."
ScoreColumn = Annotated[str, typer.Option(help="Keep only the posts that reach --min-toxicity.")]


def _print_tables(tables: dict[str, comparison.Table]) -> None:
    for title, table in tables.items():
        header = ("", "F1 (95% interval)", "Against the first row")
        msg.table(format_table(table)[1:], header=header, title=title, max_col=80)


@app.command()
def self_train(
    teacher: Annotated[Path, typer.Argument(exists=True, help="A pipeline from `spacy train`.")],
    corpus: Corpus,
    pool: Annotated[Path, typer.Option(exists=True, help=_POOL_HELP)],
    output: Output,
    rounds: Annotated[int, typer.Option(min=1)] = 4,
    round_size: Annotated[int, typer.Option(min=1, help="The most posts a round.")] = 10_000,
    text_column: str = "text",
    score_column: ScoreColumn = "",
    min_toxicity: float = 0.7,
    encoding: Encoding = "utf-8",
    gpu_id: GpuId = CPU,
) -> None:
    """Train a new tagger each round, on the gold posts and a batch that the last one labelled."""
    use_gpu(gpu_id)
    logger.setLevel(logging.INFO)
    batches = self_training.draw_batches(
        Pool(pool, text_column, score_column, min_toxicity, encoding),
        corpus,
        rounds=rounds,
        size=round_size,
        seed=load_config(teacher / "config.cfg", interpolate=True)["training"]["seed"],
    )
    last = self_training.self_train(teacher, corpus, batches, output, gpu_id=gpu_id)
    msg.good(f"The last round's pipeline is {last}")


@app.command()
def train_taggers(
    plan: PlanFile,
    recipe: Annotated[Path, typer.Option(exists=True, help="The settings that PLAN varies.")],
    corpus: Corpus,
    output: Output,
    sample: Annotated[int, typer.Option(min=0, help="Train on so many posts; 0 for all.")] = 0,
    test: Annotated[bool, typer.Option(help="Score the test corpus as well as dev.")] = False,
    pool: Annotated[Path | None, typer.Option(exists=True, help=_POOL_HELP)] = None,
    text_column: str = "text",
    score_column: ScoreColumn = "",
    min_toxicity: float = 0.7,
    encoding: Encoding = "utf-8",
    jobs: Jobs = 1,
    gpu_id: GpuId = CPU,
    metrics: Metrics = None,
) -> None:
    """Train PLAN's unfinished taggers, compare them, and write its ensemble's config."""
    use_gpu(gpu_id)
    logger.setLevel(logging.INFO)
    settings = read_recipe(recipe)
    if sample:
        settings.overrides["corpora.train.limit"] = sample
    study = Study(read_plan(plan), settings, corpus, output)
    posts = Pool(pool, text_column, score_column, min_toxicity, encoding) if pool else None
    finish_taggers(study, posts, workers=jobs, gpu_id=gpu_id)
    tables = comparison.compare(study, with_test=test)
    write_metrics(metrics, tables)
    _print_tables(tables)


@app.command()
def compare_switches(folder: Path, dev: Dev, gpu_id: GpuId = CPU, metrics: Metrics = None) -> None:
    """Score each tagger that train-taggers left in FOLDER by full stop and gap filling."""
    use_gpu(gpu_id)
    pipelines = sorted(folder.glob(f"*/{BEST}"))
    if not pipelines:
        raise ValueError(f"{folder} holds no trained tagger. Run rerun-spans or paper-spans first.")
    tables = {path.parent.name: comparison.compare_switches(path, dev) for path in pipelines}
    write_metrics(metrics, tables)
    _print_tables(tables)
