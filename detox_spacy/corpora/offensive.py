"""Posts labelled offensive or not: OffendES, OffendMEX, or a user's own table."""

import random
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from spacy.tokens import Doc

from ..labels import OFFENSIVE
from ..tables.files import TableFile
from ..tables.label_names import LabelNames
from ..tables.reading import read_table
from ..tables.rows import Row, TableError, parse_rows
from ..text.duplicates import duplicate_key
from .docs import read_post_text
from .splits import Splits

_DEV_SHARE, _TEST_SHARE = 0.08, 0.20
# Fewer would leave the dev set with under two, which a stacker needs.
_MIN_POSTS_PER_CLASS = 20


class LabelledPost(NamedTuple):
    text: str
    offensive: bool

    def annotate(self, doc: Doc) -> None:
        doc.cats[OFFENSIVE] = float(self.offensive)


def read_labelled(
    path: Path,
    *,
    names: LabelNames,
    text_column: str = "text",
    label_column: str = "label",
    labels_file: Path | None = None,
    encoding: str = "utf-8",
) -> list[LabelledPost]:
    """Labels come from a column, or as in OffendMEX from a file with one a line in row order."""
    if labels_file is None:
        rows = read_table(path, [text_column, label_column], encoding=encoding)
        return parse_rows(
            path,
            rows,
            lambda row: LabelledPost(
                read_post_text(row, text_column), names.read(row, label_column)
            ),
        )
    rows = read_table(path, [text_column], encoding=encoding)
    texts = parse_rows(path, rows, lambda row: read_post_text(row, text_column))
    lines = (
        Row(f"{labels_file}, line {number}", {"label": line.strip()})
        for number, line in enumerate(TableFile(labels_file, encoding).lines(), start=1)
        if line.strip()
    )
    labels = parse_rows(labels_file, lines, lambda row: names.read(row, "label"))
    if len(labels) != len(texts):
        raise TableError(f"{path} has {len(texts)} posts, but {labels_file} {len(labels)} labels.")
    return list(map(LabelledPost, texts, labels))


def distinct(posts: Iterable[LabelledPost]) -> list[LabelledPost]:
    """Keep the first copy of each post, so that no split shares one with another."""
    first: dict[str, LabelledPost] = {}
    for post in posts:
        first.setdefault(duplicate_key(post.text), post)
    return list(first.values())


def _shuffled_classes(posts: Sequence[LabelledPost], seed: int) -> list[list[LabelledPost]]:
    shuffled = random.Random(seed).sample(list(posts), len(posts))
    return [[post for post in shuffled if post.offensive == label] for label in (True, False)]


def stratified_sample(posts: Sequence[LabelledPost], size: int, seed: int) -> list[LabelledPost]:
    """A size of 0, or one above the number of posts, keeps them all."""
    if not 0 < size < len(posts):
        return list(posts)
    offensive, other = _shuffled_classes(posts, seed)
    n_offensive = round(size * len(offensive) / len(posts))
    return random.Random(seed).sample(offensive[:n_offensive] + other[: size - n_offensive], size)


def split_72_8_20(posts: Sequence[LabelledPost], seed: int) -> Splits[LabelledPost]:
    """The paper's stratified split."""
    splits: Splits[LabelledPost] = Splits([], [], [])
    for name, group in zip(("offensive", "other"), _shuffled_classes(posts, seed), strict=True):
        if len(group) < _MIN_POSTS_PER_CLASS:
            raise ValueError(
                f"Splitting needs {_MIN_POSTS_PER_CLASS} distinct posts of each class, and there "
                f"are {len(group)} {name} ones."
            )
        n_dev, n_test = round(_DEV_SHARE * len(group)), round(_TEST_SHARE * len(group))
        splits.dev.extend(group[:n_dev])
        splits.test.extend(group[n_dev : n_dev + n_test])
        splits.train.extend(group[n_dev + n_test :])
    for part in splits:
        random.Random(seed).shuffle(part)
    return splits
