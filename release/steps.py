"""The steps that only the shipped pipelines need. README.md says what each one does."""

from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Annotated

import srsly
import typer
from wasabi import msg

from detox_spacy.apps.workflow import evaluation, spans
from detox_spacy.apps.workflow.options import (
    Dev,
    Encoding,
    GpuId,
    Labels,
    Output,
    Seed,
    write_corpora,
)
from detox_spacy.corpora import offensive, posts
from detox_spacy.corpora.docs import read_docs
from detox_spacy.corpora.graded import SOURCE, GradedPost
from detox_spacy.corpora.pool import Pool
from detox_spacy.tables.label_names import LabelNames
from detox_spacy.training.devices import CPU, use_gpu

from . import perspective, shipping
from .corpora import community
from .corpora.sources import read_sources
from .corpora.written import read_comments
from .settings import read_settings
from .training_set import split_languages, write_training_set

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)

SettingsFile = Annotated[Path, typer.Argument(exists=True, help="english.yml or spanish.yml.")]

_POOL_POSTS = 100_000


@app.command()
def convert_release(
    settings_file: SettingsFile,
    assets: Annotated[Path, typer.Option(exists=True)],
    output: Output,
    community_spans: Annotated[str, typer.Option(help="A table of your posts with spans.")] = "",
    community_labels: Annotated[str, typer.Option(help="A table of your posts with labels.")] = "",
    text_column: str = "text",
    spans_column: str = "spans",
    label_column: str = "label",
    offensive_labels: Labels = "",
    other_labels: Labels = "",
    encoding: Encoding = "utf-8",
    seed: Seed = 0,
    pool: Annotated[str, typer.Option(help="Unlabelled posts: a table, or a folder of them.")] = "",
    pool_text_column: str = "text",
    scores: Annotated[Path | None, typer.Option(help="The teachers' saved scores.")] = None,
    teacher: Annotated[str, typer.Option(help="A pipeline that labels every post anew.")] = "",
    gpu_id: GpuId = CPU,
) -> None:
    """Write the dev and test corpora and, given --scores, the training set."""
    settings, random = read_settings(settings_file), Random(seed)
    table = {"text_column": text_column, "encoding": encoding}
    own: list[GradedPost] = []
    if community_spans:
        marked = posts.read_posts(Path(community_spans), spans_column=spans_column, **table)
        own += map(community.from_spans, marked)
    if community_labels:
        labelled = offensive.read_labelled(
            Path(community_labels),
            names=LabelNames(offensive_labels, other_labels),
            text_column=text_column,
            label_column=label_column,
            encoding=encoding,
        )
        own += map(community.from_label, labelled)
    unlabelled: list[str] = []
    if pool:
        table_of_posts = Pool(Path(pool), pool_text_column, encoding=encoding)
        unlabelled = table_of_posts.sample(_POOL_POSTS, without=(), seed=seed)
    sources = read_sources(settings, assets, community=own, pool=unlabelled, random=random)
    for stale in output.glob("*.spacy"):
        stale.unlink()
    write_corpora(
        {"dev": sources.dev, **sources.tests}, output, "toxic", lambda post: post.is_toxic
    )
    if scores:
        use_gpu(gpu_id)
        n_posts = write_training_set(
            sources, settings, output, scores=scores, teacher=teacher, random=random, gpu_id=gpu_id
        )
        msg.good(f"{output / 'train'}: {n_posts:,} posts")


@app.command()
def trim(settings_file: SettingsFile, corpus: Path, output: Output) -> None:
    """If the settings limit the vocabulary, save their encoder with only that much of it."""
    from . import vocabulary

    settings = read_settings(settings_file)
    output.mkdir(parents=True, exist_ok=True)
    if not settings.vocabulary:
        return
    docs = (doc for path in sorted(corpus.glob("*.spacy")) for doc in read_docs(path))
    groups = split_languages([GradedPost(doc.text, doc.user_data[SOURCE], {}) for doc in docs])
    own, english = ([post.text for post in group] for group in groups)
    kept = vocabulary.choose_pieces(settings.encoder, own, english[::4], settings.vocabulary)
    vocabulary.save_trimmed(settings.encoder, kept, output, settings.layers)
    msg.good(f"Saved {output}, with {len(kept):,} pieces")


@app.command()
def export_release(
    settings_file: SettingsFile,
    trained: Path,
    dev: Dev,
    output: Output,
    metrics: Annotated[Path, typer.Option(help="The folder for the figures.")],
    gpu_id: GpuId = CPU,
) -> None:
    """Export TRAINED, and then tune it, so that its thresholds fit both models' opinions."""
    fitting = read_settings(settings_file).fitting
    with TemporaryDirectory() as folder:
        spans.export_pipeline(
            trained,
            dev,
            untuned := Path(folder, "untuned"),
            max_missed=fitting.max_missed,
            max_drift=fitting.max_drift,
            metrics=metrics / "export.json",
            gpu_id=gpu_id,
        )
        spans.tune(
            [untuned],
            dev,
            output,
            false_alarms=fitting.false_alarms,
            min_threshold=fitting.min_threshold,
            toxic_share=fitting.toxic_share,
            metrics=metrics / "tune.json",
            gpu_id=gpu_id,
        )


@app.command()
def convert_rehearsal(language: str, output: Annotated[Path, typer.Option()]) -> None:
    """Write the texts of the model-written training posts in LANGUAGE, or else in English."""
    folder = Path(__file__).with_name("model_written") / (
        "spanish" if language == "es" else "english"
    )
    output.parent.mkdir(parents=True, exist_ok=True)
    srsly.write_jsonl(output, ({"text": post.text} for post in read_comments(folder, "train")))


@app.command()
def evaluate(pipeline: str, corpora: Path, output: Output) -> None:
    """Write PIPELINE's figures and a report for each held-out corpus in CORPORA."""
    for path in sorted(corpora.glob("*.spacy")):
        evaluation.evaluate(pipeline, path, output / path.stem, output / f"{path.stem}.json")


@app.command()
def fit_perspective(pipeline: Path, assets: Annotated[Path, typer.Option(exists=True)]) -> None:
    """Fit the map from PIPELINE's scores to Perspective's, and add it to its meta.json."""
    perspective.write_scale(pipeline, assets)
    msg.good(f"{pipeline / 'meta.json'} now holds a scale for Perspective's route")


@app.command()
def evaluate_perspective(
    pipeline: Path, assets: Annotated[Path, typer.Option(exists=True)], output: Output
) -> None:
    """Print how PIPELINE's flags at 0.8 agree with Perspective's, and save that as JSON."""
    agreement = perspective.measure_agreement(pipeline, assets)
    output.parent.mkdir(parents=True, exist_ok=True)
    srsly.write_json(output, agreement)
    rows = [(attribute, *figures.values()) for attribute, figures in agreement.items()]
    msg.table(rows, header=("", *agreement["TOXICITY"]), divider=True)


@app.command()
def ship(
    settings_file: SettingsFile,
    pipeline: Path,
    dev: Annotated[Path, typer.Option()] = Path("corpus/release/dev.spacy"),
    allow_worse: bool = False,
) -> None:
    """Replace the pipeline in the language's package, unless that one is better on dev."""
    settings = read_settings(settings_file)
    shipping.ship(pipeline, settings.package, settings.language, dev, allow_worse=allow_worse)
    msg.good(f"{settings.package.folder} now holds {pipeline}")
