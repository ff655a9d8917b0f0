"""Self-training: each round learns from the gold posts and the last model's labels for a batch."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from spacy.tokens import Doc, DocBin

from ...corpora.docs import read_docs, write_corpus
from ...corpora.pool import Pool
from ...corpora.posts import Post
from ...spans.offsets import SPANS_KEY, get_ranges
from .recipes import Recipe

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


def write_round(recipe: Recipe, gold: Sequence[Doc], labelled: Iterable[Doc], path: Path) -> Recipe:
    """Write a round's corpus. It is trained as its first teacher was, for as many epochs."""
    posts = [Post(doc.text, get_ranges(doc, SPANS_KEY).tolist()) for doc in labelled]
    write_corpus(posts, path)
    corpus = DocBin(attrs=[], store_user_data=True, docs=gold)
    corpus.merge(DocBin(store_user_data=True).from_disk(path))
    corpus.to_disk(path)
    return recipe.changed({"paths.train": str(path), "corpora.train.limit": 0})
