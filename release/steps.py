"""The steps that only the shipped pipelines need. README.md says what each one does."""

from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Annotated, Any

import srsly
import torch
import typer
from transformers import AutoTokenizer
from wasabi import msg

from detox_spacy.apps.workflow import evaluation, spans
from detox_spacy.apps.workflow.options import (
    Encoding,
    GpuId,
    Labels,
    Metrics,
    Output,
    Seed,
    write_corpora,
)
from detox_spacy.corpora import offensive, posts
from detox_spacy.corpora.pool import Pool
from detox_spacy.encoders.wordpieces import Wordpieces
from detox_spacy.tables.label_names import LabelNames
from detox_spacy.training.devices import CPU, use_gpu

from . import assembling, shipping
from .corpora import community
from .corpora.graded import GradedPost
from .corpora.sources import FOREIGN, SPANISH, read_sources
from .corpora.table import Table
from .corpora.words import count_words
from .learning import drawing, filling, teaching, vocabulary
from .learning.loop import fit, predict
from .learning.networks import HEAD, Reader, Screener
from .learning.pieces import Pieces
from .recipe import Recipe, Tuning, read_recipe
from .variants.mixture import mix

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)

RecipeFile = Annotated[
    Path, typer.Argument(exists=True, dir_okay=False, help="A recipe in release/.")
]
Corpus = Annotated[Path, typer.Option(exists=True, help="The folder that convert-release wrote.")]
Encoders = Annotated[Path, typer.Option(help="The folder that trim wrote.")]
Posts = Annotated[Path, typer.Option(exists=True, help="The table of the step before.")]
Written = Annotated[Path, typer.Option(help="The table to write.")]
Scores = Annotated[Path, typer.Option(help="The folder of the ready-made teachers' scores.")]
Encoder = Annotated[str, typer.Option(help="In place of the recipe's.")]
Steps = Annotated[int, typer.Option(min=0, help="In place of the recipe's.")]

_POOL_POSTS = 100_000


def _device(gpu_id: int) -> torch.device:
    use_gpu(gpu_id)
    return torch.device("cpu" if gpu_id < 0 else f"cuda:{gpu_id}")


def _encoder(recipe: Recipe, encoders: Path, role: str) -> str:
    name = getattr(recipe, role).encoder
    return str(encoders / role) if name and recipe.vocabulary else name


def _start(settings: Tuning, seed: int) -> Reader:
    torch.manual_seed(seed)
    reader = Reader(settings.encoder, settings.dropout)
    reader.encoder.get_input_embeddings().requires_grad_(not settings.freeze_embeddings)
    return reader


def _settings(recipe: Recipe, encoders: Path, role: str, **given: Any) -> Tuning:
    changes = {name: value for name, value in given.items() if value}
    return getattr(recipe, role).model_copy(
        update={"encoder": _encoder(recipe, encoders, role), **changes}
    )


def _read_words(corpus: Path) -> Any:
    return srsly.read_json(corpus / "words.json")


@app.command()
def convert_release(
    recipe_file: RecipeFile,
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
) -> None:
    """Write the training posts, the dev and test corpora, and the normalizer's words."""
    recipe, table = read_recipe(recipe_file), {"text_column": text_column, "encoding": encoding}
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
    sources = read_sources(
        recipe,
        assets,
        community=own,
        pool=unlabelled,
        random=Random(seed),
    )
    for stale in output.glob("*.spacy"):
        stale.unlink()
    write_corpora(
        {"dev": sources.dev, **sources.tests}, output, "toxic", lambda post: post.is_toxic
    )
    Table.of(sources.train).save(output / "posts.npz")
    srsly.write_json(output / "held_out.json", sorted(sources.held_out))
    spanish = [post for post in sources.train if post.source in SPANISH]
    english = [post for post in sources.train if post.source not in FOREIGN]
    srsly.write_json(output / "words.json", count_words([spanish, english], recipe.language))
    msg.good(f"{output / 'posts.npz'}: {len(sources.train):,} posts")


@app.command()
def trim(recipe_file: RecipeFile, corpus: Corpus, output: Output) -> None:
    """If the recipe limits the vocabulary, save its encoders with only that much of it."""
    recipe = read_recipe(recipe_file)
    output.mkdir(parents=True, exist_ok=True)
    if recipe.vocabulary:
        table = Table.load(corpus / "posts.npz")
        pairs = list(zip(table.texts, table.sources, strict=True))
        own = [text for text, source in pairs if source in SPANISH]
        english = [text for text, source in pairs if source not in FOREIGN]
        kept = vocabulary.choose_pieces(recipe.reader.encoder, own, english[::4], recipe.vocabulary)
        for role in ("teacher", "reader"):
            if encoder := getattr(recipe, role).encoder:
                vocabulary.save_trimmed(encoder, kept, output / role)
        msg.good(f"Saved the encoders in {output}, with {len(kept):,} pieces")


@app.command()
def fill(
    recipe_file: RecipeFile, corpus: Corpus, scores: Scores, output: Written, gpu_id: GpuId = CPU
) -> None:
    """Fill in the labels that the raters did not give."""
    settings, table = read_recipe(recipe_file).filling, Table.load(corpus / "posts.npz")
    chosen = filling.choose_posts(table, settings)
    filling.fill(chosen, settings, scores, _device(gpu_id)).save(output)


@app.command()
def vary(
    recipe_file: RecipeFile,
    corpus: Corpus,
    encoders: Encoders,
    table: Posts,
    output: Written,
    seed: Seed = 0,
    jobs: Annotated[int, typer.Option(min=1, help="Processes to use.")] = 1,
) -> None:
    """Add the recipe's variants, and normalise every post."""
    recipe, words = read_recipe(recipe_file), _read_words(corpus)
    tokenizer = AutoTokenizer.from_pretrained(_encoder(recipe, encoders, "reader"))
    # The tagger adds these to its lexicon too.
    words["common"] += Wordpieces(tokenizer.backend_tokenizer.to_str()).whole_words()
    held_out: Any = srsly.read_json(corpus / "held_out.json")
    mixed = mix(recipe, Table.load(table), words, set(held_out), seed=seed, workers=jobs)
    mixed.save(output)
    msg.good(f"{output}: {len(mixed.texts):,} posts")


@app.command()
def train_teacher(
    recipe_file: RecipeFile,
    encoders: Encoders,
    table: Posts,
    output: Output,
    encoder: Encoder = "",
    steps: Steps = 0,
    learn_rate: Annotated[float, typer.Option(min=0, help="In place of the recipe's.")] = 0,
    seed: Seed = 0,
    gpu_id: GpuId = CPU,
) -> None:
    """Tune a large encoder, if one is named, on the posts that have labels."""
    recipe, labelled = read_recipe(recipe_file), Table.load(table)
    settings = _settings(
        recipe, encoders, "teacher", encoder=encoder, steps=steps, learn_rate=learn_rate
    )
    output.mkdir(parents=True, exist_ok=True)
    (output / HEAD).unlink(missing_ok=True)
    if settings.encoder:
        teacher = _start(settings, seed)
        pieces = Pieces(labelled, teacher.tokenizer, _device(gpu_id))
        draws = drawing.count_draws(recipe, labelled, pieces)
        fit(teacher, labelled, pieces, settings, draws=draws, seed=seed)
        teacher.pull_back(Reader(settings.encoder), settings.pull_back)
        teacher.save(output)


@app.command()
def distil(
    recipe_file: RecipeFile,
    teacher: Annotated[Path, typer.Option(exists=True)],
    table: Posts,
    scores: Scores,
    output: Written,
    gpu_id: GpuId = CPU,
) -> None:
    """Label every post with the tuned teacher, or else the variants with the ready-made ones."""
    recipe, posts, device = read_recipe(recipe_file), Table.load(table), _device(gpu_id)
    if (teacher / HEAD).exists():
        weight = recipe.label_weight
        teaching.teach(Reader.load(teacher), posts, device, label_weight=weight).save(output)
    else:
        filling.fill_variants(posts, recipe.filling, scores, device).save(output)


@app.command()
def train_student(
    recipe_file: RecipeFile,
    encoders: Encoders,
    table: Posts,
    output: Output,
    steps: Steps = 0,
    seed: Seed = 0,
    gpu_id: GpuId = CPU,
) -> None:
    """Train the screen, and then the reader, mostly on the posts that the screen doubts."""
    recipe, taught = read_recipe(recipe_file), Table.load(table)
    settings = _settings(recipe, encoders, "reader", steps=steps)
    reader = _start(settings, seed)
    pieces = Pieces(taught, reader.tokenizer, _device(gpu_id))
    draws, screener = drawing.count_draws(recipe, taught, pieces), Screener(reader)
    fit(screener, taught, pieces, recipe.screen, draws=draws, seed=seed)
    output.mkdir(parents=True, exist_ok=True)
    screener.screen.save(output / "screen.safetensors")
    draws *= drawing.favour_doubted(taught, predict(screener, pieces)[1], recipe.easy_share)
    fit(reader, taught, pieces, settings, draws=draws, seed=seed)
    reader.pull_back(Reader(settings.encoder), settings.pull_back)
    reader.save(output / "reader")


@app.command()
def tune(
    recipe_file: RecipeFile,
    corpus: Corpus,
    student: Annotated[Path, typer.Option(exists=True)],
    output: Output,
    metrics: Metrics = None,
    toxic_share: Annotated[float, typer.Option(help="In place of the recipe's false_alarms.")] = 0,
    gpu_id: GpuId = CPU,
) -> None:
    """Make a pipeline of the reader, and fit its calibration, decoder and threshold on dev."""
    recipe = read_recipe(recipe_file)
    with TemporaryDirectory() as folder:
        assembling.assemble(student / "reader", _read_words(corpus), recipe.language).to_disk(
            folder
        )
        spans.tune(
            [Path(folder)],
            corpus / "dev.spacy",
            output,
            min_threshold=0,
            toxic_share=toxic_share or None,
            false_alarms=None if toxic_share else recipe.false_alarms,
            metrics=metrics,
            gpu_id=gpu_id,
        )


@app.command()
def evaluate(pipeline: str, corpora: Path, output: Output) -> None:
    """Write PIPELINE's figures and a report for each held-out corpus in CORPORA."""
    for path in sorted(corpora.glob("*.spacy")):
        evaluation.evaluate(pipeline, path, output / path.stem, output / f"{path.stem}.json")


@app.command()
def ship(recipe_file: RecipeFile, pipeline: Path) -> None:
    """Replace the pipeline in the recipe's package."""
    package = read_recipe(recipe_file).package
    shipping.ship(pipeline, package)
    msg.good(f"{package.folder} now holds {pipeline}")
