"""The corpora made from SemEval-2021 Task 5 and its raters' annotations."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from .posts import Post, read_posts
from .raters import RatedPost, read_rated_posts
from .splits import Splits, remove_leaks, split_80_10_10, without

_MIN_MARKING_RATERS = 3


def strict_dev(rated: Iterable[RatedPost], official: Iterable[Post]) -> list[Post]:
    """The other comments that three or more raters marked, labelled by a strict majority of those.

    The official test set was labelled this way; train and trial were labelled more loosely.
    """
    marked = (post for post in rated if len(post.markers) >= _MIN_MARKING_RATERS)
    return without((Post(post.text, post.ranges) for post in marked), official)


def build_corpora(folder: Path, seed: int) -> dict[str, list[Any]]:
    """Every corpus by its name: those of the `all` workflow, then the paper's two divisions."""
    train, trial, test = (read_posts(folder / f"tsd_{n}.csv") for n in ("train", "trial", "test"))
    rated = read_rated_posts(folder)
    dev = strict_dev(rated, train + trial + test)
    div_a = split_80_10_10(train, seed)
    div_b = Splits(div_a.train + div_a.test + trial, div_a.dev, test)
    divisions = {"": Splits(without(train, trial), dev, test), "div_a/": div_a, "div_b/": div_b}
    corpora = {
        prefix + name: posts
        for prefix, splits in divisions.items()
        for name, posts in remove_leaks(splits)._asdict().items()
    }
    soft = without((post for post in rated if len(post.markers) > 1), [*div_b.dev, *dev, *test])
    return {**corpora, "div_b/strict_dev": dev, "div_b/soft_train": soft}
