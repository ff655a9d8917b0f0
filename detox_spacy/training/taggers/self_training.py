"""Self-training: each round learns from the gold posts and the last model's labels for a batch."""

from collections.abc import Sequence
from pathlib import Path

import spacy
from spacy.tokens import DocBin
from spacy.util import load_config, logger

from ...corpora.docs import read_docs, write_corpus
from ...corpora.pool import Pool
from ...corpora.posts import Post
from ...spans.offsets import SPANS_KEY, get_ranges
from ..cache import fingerprint
from .plan import round_name
from .runs import BEST, is_finished, run_training, schedule


def draw_batches(pool: Pool, corpus: Path, *, rounds: int, size: int, seed: int) -> list[list[str]]:
    """Equal batches of at most `size` posts, none of which is in a corpus of that folder."""
    labelled = (doc.text for path in corpus.glob("*.spacy") for doc in read_docs(path))
    texts = pool.sample(rounds * size, without=labelled, seed=seed)
    if len(texts) < rounds:
        raise ValueError(
            f"{pool.path} has {len(texts)} posts that pass the filter and are not in {corpus}: "
            f"too few for {rounds} rounds."
        )
    size = len(texts) // rounds
    return [texts[i * size : (i + 1) * size] for i in range(rounds)]


def self_train(
    teacher: Path, corpus: Path, batches: Sequence[Sequence[str]], output: Path, *, gpu_id: int
) -> Path:
    """Train a round for each batch, skipping finished ones, and return the last pipeline.

    Every round starts from the pretrained encoder, with the first teacher's config and epochs.
    """
    config = teacher / "config.cfg"
    settings = load_config(config, interpolate=True)
    steps, between = (settings["training"][key] for key in ("max_steps", "eval_frequency"))
    gold = read_docs(corpus / "train.spacy")[: settings["corpora"]["train"].get("limit") or None]
    for number, batch in enumerate(batches, start=1):
        folder = output / round_name(number)
        inputs = fingerprint(teacher, corpus / "train.spacy", corpus / "dev.spacy", *batch)
        if not is_finished(folder, inputs):
            logger.info("Round %d: labelling %d posts with %s", number, len(batch), teacher)
            write_corpus(label(teacher, batch), folder / "corpus" / "model-labelled.spacy")
            DocBin(attrs=[], docs=gold).to_disk(folder / "corpus" / "gold.spacy")
            growth = 1 + sum(map(len, batch)) / sum(len(doc.text) for doc in gold)
            overrides = {
                **schedule(steps * growth, max(1, steps // between)),
                "paths.train": str(folder / "corpus"),
                "paths.dev": str(corpus / "dev.spacy"),
                "corpora.train.limit": 0,
            }
            run_training(config, overrides, folder, inputs=inputs, gpu_id=gpu_id)
        teacher = folder / BEST
    return teacher


def label(pipeline: Path, texts: Sequence[str]) -> list[Post]:
    return [
        Post(doc.text, [(start, end) for start, end in get_ranges(doc, SPANS_KEY).tolist()])
        for doc in spacy.load(pipeline).pipe(texts)
    ]
