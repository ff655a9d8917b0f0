"""Self-training: each round learns from the gold posts and the last model's labels for a batch."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import spacy
from spacy.tokens import Doc, DocBin
from spacy.util import load_config, logger

from ...corpora.docs import read_docs, write_corpus
from ...corpora.pool import Pool
from ...corpora.posts import Post
from ...spans.offsets import SPANS_KEY, get_ranges
from .plans import round_name
from .runs import BEST, fingerprint, is_trained, run_training, schedule

_GOLD = ("train", "dev", "test", "strict_dev")


def draw_batches(pool: Pool, corpus: Path, *, rounds: int, size: int, seed: int) -> list[list[str]]:
    """Equal batches of at most `size` posts, none of which has gold labels in that folder."""
    paths = filter(Path.exists, (corpus / f"{name}.spacy" for name in _GOLD))
    labelled = (doc.text for path in paths for doc in read_docs(path))
    texts = pool.sample(rounds * size, without=labelled, seed=seed)
    if len(texts) < rounds:
        raise ValueError(
            f"{pool.path} has {len(texts)} posts that pass the filter and are not in {corpus}: "
            f"too few for {rounds} rounds."
        )
    size = len(texts) // rounds
    return [texts[i * size : (i + 1) * size] for i in range(rounds)]


def round_inputs(teacher: Path, corpus: Path, batch: Sequence[str]) -> str:
    return fingerprint(teacher, corpus / "train.spacy", corpus / "dev.spacy", *batch)


def write_round(
    config: Path, overrides: dict[str, Any], corpus: Path, labelled: Iterable[Doc], folder: Path
) -> dict[str, Any]:
    """Write a round's corpus, and return overrides for as many epochs as its first teacher had."""
    settings = load_config(config, overrides=overrides, interpolate=True)
    steps, between = (settings["training"][key] for key in ("max_steps", "eval_frequency"))
    gold = read_docs(corpus / "train.spacy")[: settings["corpora"]["train"].get("limit") or None]
    posts = [Post(doc.text, get_ranges(doc, SPANS_KEY).tolist()) for doc in labelled]
    write_corpus(posts, folder / "corpus" / "model-labelled.spacy")
    DocBin(attrs=[], store_user_data=True, docs=gold).to_disk(folder / "corpus" / "gold.spacy")
    growth = 1 + sum(len(post.text) for post in posts) / sum(len(doc.text) for doc in gold)
    return overrides | {
        **schedule(steps * growth, max(1, steps // between)),
        "paths.train": str(folder / "corpus"),
        "paths.dev": str(corpus / "dev.spacy"),
        "corpora.train.limit": 0,
    }


def self_train(
    teacher: Path, corpus: Path, batches: Sequence[Sequence[str]], output: Path, *, gpu_id: int
) -> Path:
    """Train a round for each batch, skipping finished ones, and return the last pipeline.

    Every round starts from the pretrained encoder, with the first teacher's config.
    """
    config = teacher / "config.cfg"
    for number, batch in enumerate(batches, start=1):
        student, inputs = output / round_name(number) / BEST, round_inputs(teacher, corpus, batch)
        if not is_trained(student, inputs):
            logger.info("Round %d: labelling %d posts with %s", number, len(batch), teacher)
            labelled = spacy.load(teacher).pipe(batch)
            overrides = write_round(config, {}, corpus, labelled, student.parent)
            run_training(config, overrides, student, inputs=inputs, gpu_id=gpu_id)
        teacher = student
    return teacher
