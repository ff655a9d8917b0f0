"""The steps that self-train taggers, and train and compare plans of taggers or classifiers."""

import logging
from pathlib import Path
from typing import Annotated

import typer
from spacy.util import logger
from wasabi import msg

from ...corpora.pool import Pool
from ...training.devices import CPU, use_gpu
from ...training.experiments import compare_classifiers, compare_taggers, plans
from ...training.experiments.assembly import write_assembly_configs
from ...training.experiments.recipes import read_recipe, recover_recipe
from ...training.experiments.runner import Experiment, finish_models
from ...training.experiments.runs import BEST
from .options import Dev, Encoding, GpuId, Metrics, Output, print_tables, write_metrics

app = typer.Typer()

_POOL_HELP = "Unlabelled posts: a table, or a folder of tables."
Corpus = Annotated[Path, typer.Option(exists=True, help="The folder of corpora.")]
Jobs = Annotated[int, typer.Option(min=1, help="Models to train at once.")]
Only = Annotated[str, typer.Option(help="Some of the plan's models, comma-separated.")]
PlanFile = Annotated[Path, typer.Argument(exists=True, dir_okay=False)]
ScoreColumn = Annotated[str, typer.Option(help="Keep only the posts that reach --min-toxicity.")]
Scores = Annotated[
    Path | None, typer.Option(help="Keep each model's scores here, and skip those that have them.")
]


def _run(
    experiment: Experiment, only: str, pool: Pool | None, jobs: int, gpu_id: int
) -> Experiment:
    logger.setLevel(logging.INFO)
    if only:
        experiment = experiment._replace(plan=experiment.plan.only(only.split(",")))
    finish_models(experiment, pool, workers=jobs, gpu_id=gpu_id)
    for path in write_assembly_configs(experiment):
        msg.good(f"Wrote {path} for `spacy assemble`")
    return experiment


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
    members = {"teacher": recover_recipe(teacher, corpus / "train.spacy")}
    plan = plans.Plan(plans.TAGGER, members, {}, plans.SelfTraining("teacher", rounds, round_size))
    experiment = Experiment(plan, corpus, output, scored=(), given={"teacher": teacher})
    _run(experiment, "", Pool(pool, text_column, score_column, min_toxicity, encoding), 1, gpu_id)
    msg.good(f"The last round's pipeline is {experiment.pipeline(plan.names[-1])}")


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
    tune_on: Annotated[
        str | None, typer.Option(help="The corpus on which to choose decoders and an ensemble.")
    ] = None,
    only: Only = "",
    scores: Scores = None,
) -> None:
    """Train PLAN's unfinished taggers, compare them, and write its ensemble's config."""
    settings = read_recipe(recipe).changed({"corpora.train.limit": sample} if sample else {})
    scored = list(dict.fromkeys(["dev", tune_on or "dev", "test" if test else "dev"]))
    experiment = Experiment(plans.read_tagger_plan(plan, settings), corpus, output, scored, scores)
    posts = Pool(pool, text_column, score_column, min_toxicity, encoding) if pool else None
    tables = compare_taggers.compare(_run(experiment, only, posts, jobs, gpu_id), tune_on=tune_on)
    write_metrics(metrics, tables)
    print_tables(tables)


@app.command()
def train_ensembles(
    plan: PlanFile,
    corpus: Corpus,
    output: Output,
    jobs: Jobs = 1,
    gpu_id: GpuId = CPU,
    metrics: Metrics = None,
    only: Only = "",
    scores: Scores = None,
) -> None:
    """Train PLAN's unfinished classifiers, and compare them on every corpus but train and dev."""
    scored = sorted({path.stem for path in corpus.glob("*.spacy")} - {"train"})
    experiment = Experiment(plans.read_classifier_plan(plan), corpus, output, scored, scores)
    report = compare_classifiers.compare(_run(experiment, only, None, jobs, gpu_id))
    write_metrics(metrics, report)
    for name, results in report.items():
        parts = (part for part in ("systems", "differences") if results[part])
        print_tables({f"{name}: {part}": results[part] for part in parts})


@app.command()
def compare_switches(folder: Path, dev: Dev, gpu_id: GpuId = CPU, metrics: Metrics = None) -> None:
    """Score each tagger that train-taggers left in FOLDER by full stop and gap filling."""
    use_gpu(gpu_id)
    pipelines = sorted(folder.glob(f"*/{BEST}"))
    if not pipelines:
        raise ValueError(f"{folder} holds no trained tagger. Run rerun-spans or paper-spans first.")
    tables = {path.parent.name: compare_taggers.compare_switches(path, dev) for path in pipelines}
    write_metrics(metrics, tables)
    print_tables(tables)
