"""Buries short toxic posts in clean text, which would otherwise dilute their scores."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from random import Random

from detox_spacy.labels import TOXIC

from .graded import GradedPost

_SOURCE = "padded"
_MAX_PART = 150
# In characters. The longest about fills a window.
_LENGTHS = (150, 1100)
_REPEATED_SHARE = 1 / 3


def mix_padded(posts: Sequence[GradedPost], size: int, random: Random) -> list[GradedPost]:
    """`size` padded toxic posts, half as many of padding alone, and nine times as many as they are.

    The last keep the model from forgetting ordinary posts.
    """
    parts = [post for post in posts if len(post.text) <= _MAX_PART and TOXIC in post.marks]
    toxic = [p for p in parts if p.cats[TOXIC] >= 0.8 and (p.marks[TOXIC] >= 0.7).any()]
    clean = [post for post in parts if post.cats[TOXIC] <= 0.1]
    if not toxic or not clean:
        raise ValueError("Padding needs short clean posts, and short toxic ones with a span.")
    mixed = [
        *(_pad(random.choice(toxic), clean, random) for _ in range(size)),
        *(_pad(random.choice(clean), clean, random) for _ in range(size // 2)),
        *random.sample(posts, min(9 * size, len(posts))),
    ]
    return random.sample(mixed, len(mixed))


def _pad(post: GradedPost, clean: Sequence[GradedPost], random: Random) -> GradedPost:
    # Whoever pads a post on purpose tends to paste the same words again and again.
    fillers = [random.choice(clean)] if random.random() < _REPEATED_SHARE else clean
    parts: list[GradedPost] = []
    missing = random.randint(*_LENGTHS)
    while missing > 0:
        parts.append(random.choice(fillers))
        missing -= len(parts[-1].text) + 1
    parts.insert(random.randint(0, len(parts)), post)
    return replace(reduce(GradedPost.followed_by, parts), source=_SOURCE)
