"""The steps that only the shipped pipeline needs."""

from dataclasses import replace
from itertools import chain
from pathlib import Path
from random import Random
from typing import Annotated

import srsly
import typer
from wasabi import msg

from detox_spacy.apps.workflow import evaluation
from detox_spacy.apps.workflow.options import (
    Encoding,
    GpuId,
    Labels,
    Output,
    Seed,
    write_corpora,
)
from detox_spacy.corpora import offensive, posts
from detox_spacy.corpora.docs import read_docs, write_corpus
from detox_spacy.corpora.pool import Pool
from detox_spacy.labels import TOXIC
from detox_spacy.tables.label_names import LabelNames
from detox_spacy.training.devices import CPU, use_gpu

from . import distillation, shipping
from .corpora.graded import GradedPost, clean_post, marked_post
from .corpora.mixture import mix, mix_for_teachers, mix_second_pass
from .corpora.padding import mix_padded
from .corpora.sources import read_sources
from .corpora.words import count_words
from .corpora.written import read_comments, read_written

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)

_COMMUNITY = "community"
_POOL_POSTS = 8000
_HELD_OUT = ("dev", "test", "surge", "hatecheck", "counter_speech")


def _from_spans(post: posts.Post) -> GradedPost:
    if not post.ranges:
        return clean_post(post.text, _COMMUNITY)
    spans = [(start, end, None) for start, end in post.ranges]
    return replace(marked_post(post.text, _COMMUNITY, spans), ranges=post.ranges)


def _from_label(post: offensive.LabelledPost) -> GradedPost:
    if not post.offensive:
        return clean_post(post.text, _COMMUNITY)
    return GradedPost(post.text, _COMMUNITY, {TOXIC: 1.0})


@app.command()
def convert_release(
    assets: Path,
    written: Annotated[Path, typer.Option(exists=True, help="The model-written posts.")],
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
    """Make the shipped pipeline's corpora and word lists from the files in ASSETS."""
    table = {"text_column": text_column, "encoding": encoding}
    community: list[GradedPost] = []
    if community_spans:
        marked = posts.read_posts(Path(community_spans), spans_column=spans_column, **table)
        community += map(_from_spans, marked)
    if community_labels:
        labelled = offensive.read_labelled(
            Path(community_labels),
            names=LabelNames(offensive_labels, other_labels),
            text_column=text_column,
            label_column=label_column,
            encoding=encoding,
        )
        community += map(_from_label, labelled)
    unlabelled: list[str] = []
    if pool:
        table_of_posts = Pool(Path(pool), pool_text_column, encoding=encoding)
        unlabelled = table_of_posts.sample(_POOL_POSTS, without=(), seed=seed)
    random = Random(seed)
    sources = read_sources(assets, written, community, random)
    corpora = {
        "train": mix(sources, random),
        "dev": random.sample(sources.dev, len(sources.dev)),
        **sources.tests,
        "teachers": mix_for_teachers(sources, Random(seed)),
    }
    more = read_written(written / "second_pass", sources.identities, random)
    comments = read_comments(written / "comments" / "second_pass")
    corpora["second_pass"] = mix_second_pass(sources, more, comments, unlabelled, random)
    write_corpora(corpora, output, "toxic", lambda post: post.is_toxic)
    real = (posts for name, posts in sources.train.items() if name != "identity templates")
    srsly.write_json(output / "words.json", count_words(chain(*real)))


@app.command()
def distil(
    teachers: list[Path],
    corpus: Annotated[Path, typer.Option(exists=True, help="A corpus from convert-release.")],
    output: Annotated[Path, typer.Option(help="The corpus to write.")],
    gpu_id: GpuId = CPU,
) -> None:
    """Blend the mean scores of the TEACHERS into a corpus's labels."""
    use_gpu(gpu_id)
    msg.info(f"Labelling {corpus}")
    taught = distillation.distil(teachers, corpus, output, int8=gpu_id == CPU)
    msg.good(f"Saved {output}, with new labels for {taught:,} of its posts.")


@app.command()
def pad(
    corpus: Annotated[Path, typer.Argument(exists=True)],
    output: Annotated[Path, typer.Option(help="The corpus to write.")],
    size: Annotated[int, typer.Option(min=1, help="How many toxic posts to pad.")] = 1000,
    seed: Seed = 0,
) -> None:
    """Bury some of the toxic posts of CORPUS in its clean ones, and mix in ordinary posts."""
    graded = [GradedPost.from_doc(doc) for doc in read_docs(corpus)]
    mixed = mix_padded(graded, size, Random(seed))
    write_corpus(mixed, output)
    msg.good(f"Saved {output}, with {len(mixed):,} posts.")


@app.command()
def evaluate(pipeline: str, corpora: Path, output: Output) -> None:
    """Write PIPELINE's figures and a report for each held-out corpus in CORPORA."""
    for name in _HELD_OUT:
        evaluation.evaluate(
            pipeline, corpora / f"{name}.spacy", output / name, output / f"{name}.json"
        )


@app.command()
def ship(pipeline: Path, package: Path) -> None:
    """Replace the pipeline in the detox_spans package."""
    shipping.ship(pipeline, package)
    msg.good(f"{package} now holds {pipeline}")
