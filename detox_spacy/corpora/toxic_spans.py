"""The corpora made from SemEval-2021 Task 5 and its raters' annotations."""

from collections import Counter, defaultdict
from pathlib import Path

from .posts import Post, merge_ranges, read_posts
from .splits import Splits, remove_leaks, split_80_10_10, without
from .tables import read_table

_MIN_MARKING_RATERS = 3


def read_strict_posts(folder: Path) -> list[Post]:
    """The comments that three or more raters marked, labelled by a strict majority of those.

    The official test set was labelled this way; train and trial were labelled more loosely.
    """
    comment_of = {
        row.text("annotation"): row.text("comment_id")
        for row in read_table(folder / "annotations.csv", ["annotation", "comment_id"])
    }
    marks: dict[str, dict[str, set[int]]] = defaultdict(lambda: defaultdict(set))
    for row in read_table(folder / "spans.csv", ["annotation", "start", "end"]):
        rater = row.text("annotation")
        marks[comment_of[rater]][rater].update(range(row.integer("start"), row.integer("end")))
    posts = []
    for row in read_table(folder / "comments.csv", ["comment_id", "comment_text"]):
        text, raters = row.text("comment_text"), marks[row.text("comment_id")].values()
        if len(raters) >= _MIN_MARKING_RATERS:
            # A few of the raters' spans run past the end of the comment.
            votes = Counter(i for offsets in raters for i in offsets if i < len(text))
            majority = ((i, i + 1) for i, count in votes.items() if 2 * count > len(raters))
            posts.append(Post(text, merge_ranges(majority)))
    return posts


def build_corpora(folder: Path, seed: int) -> dict[str, list[Post]]:
    """Every corpus by its name: the shipped pipeline's, then the paper's two divisions."""
    train, trial, test = (read_posts(folder / f"tsd_{n}.csv") for n in ("train", "trial", "test"))
    strict_dev = without(read_strict_posts(folder), train + trial + test)
    div_a = split_80_10_10(train, seed)
    div_b = Splits(div_a.train + div_a.test + trial, div_a.dev, test)
    divisions = {
        "": Splits(without(train, trial), strict_dev, test),
        "div_a/": div_a,
        "div_b/": div_b,
    }
    return {
        prefix + name: posts
        for prefix, splits in divisions.items()
        for name, posts in remove_leaks(splits)._asdict().items()
    }
