"""The posts that the benchmarks time."""

import random
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from communities import Posts, read_reddit, sample, split_by_label

_CLEAN_PER_TOXIC = 9


def as_traffic(posts: Posts) -> list[str]:
    """The clean posts, shuffled with one toxic post for every nine of them."""
    toxic, clean = split_by_label(posts)
    texts = [post.text for post in clean + toxic[: len(clean) // _CLEAN_PER_TOXIC]]
    return random.Random(0).sample(texts, len(texts))


def mostly_clean(assets: Path) -> list[str]:
    """2,000 distinct Reddit comments. The shipped model was trained on none of them."""
    return as_traffic(sample(read_reddit(assets), 200, 1800))


def distinct_short_posts() -> Iterator[str]:
    """Each has a word that no other has, which is what makes a vocabulary grow."""
    for i in count():
        yield f"Thanks, user{i}" if i % 20 else f"user{i}, you idiot"
