"""Seeded splits, and keeping held-out posts out of training."""

import random
from collections.abc import Iterable, Sequence
from typing import Generic, NamedTuple, TypeVar

from ..text.duplicates import duplicate_key
from .docs import GoldPost

Post = TypeVar("Post", bound=GoldPost)


class Splits(NamedTuple, Generic[Post]):
    train: list[Post]
    dev: list[Post]
    test: list[Post]


def without(posts: Iterable[Post], held_out: Iterable[GoldPost]) -> list[Post]:
    keys = {duplicate_key(post.text) for post in held_out}
    return [post for post in posts if duplicate_key(post.text) not in keys]


def split_80_10_10(posts: Sequence[Post], seed: int) -> Splits[Post]:
    if len(posts) < 10:
        raise ValueError(f"Splitting needs at least 10 posts, and there are {len(posts)}.")
    shuffled = random.Random(seed).sample(list(posts), len(posts))
    tenth = round(len(posts) / 10)
    return Splits(shuffled[2 * tenth :], shuffled[:tenth], shuffled[tenth : 2 * tenth])


def remove_leaks(splits: Splits[Post]) -> Splits[Post]:
    """Drop the training posts that are also dev or test posts."""
    return splits._replace(train=without(splits.train, splits.dev + splits.test))


def split_without_leaks(posts: Sequence[Post], seed: int) -> Splits[Post]:
    """An 80:10:10 split in which no post of one part has a copy in another."""
    train, dev, test = remove_leaks(split_80_10_10(posts, seed))
    splits = Splits(train, without(dev, test), test)
    if not all(splits):
        raise ValueError("Too few of the posts are distinct to make train, dev and test sets.")
    return splits
