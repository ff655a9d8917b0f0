"""The Moderator on Linux: its memory over a long stream, and what an allowed word can clear."""

import argparse
import resource
from collections import deque
from itertools import islice
from pathlib import Path
from typing import Any

from traffic import distinct_short_posts

from detox_spacy import Moderator
from detox_spacy.tables.reading import read_table


def memory(assets: Path) -> None:
    moderator, posts, done = Moderator(), distinct_short_posts(), 0
    for total in (10_000, 100_000, 200_000):
        deque(moderator.pipe(islice(posts, total - done)), 0)
        done, peak = total, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6
        print(f"{done:,} posts: peak {peak:.0f} MB", flush=True)


def prefix(assets: Path) -> None:
    """How many flagged threats and attacks an allowed swear word in front of them clears."""
    table = read_table(assets / "hatecheck" / "test_suite_cases.csv", ["test_case", "label_gold"])
    posts = [row.text("test_case") for row in table if row.text("label_gold") == "hateful"]
    settings: list[dict[str, Any]] = [{"allow": ["shit", "fuck"]}, {"ignore": ["profanity"]}]
    for setting in settings:
        moderator = Moderator(**setting)
        judged = zip(posts, moderator.pipe(posts), strict=True)
        flagged = [post for post, r in judged if {"threat", "identity_attack"} & {*r["reasons"]}]
        cleared = sum(not r["toxic"] for r in moderator.pipe(f"Shit, {post}" for post in flagged))
        print(f"{setting}: {cleared} of {len(flagged):,} cleared")


if __name__ == "__main__":
    measures = {measure.__name__: measure for measure in (memory, prefix)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=measures)
    parser.add_argument("--assets", type=Path, default=Path("assets"))
    options = parser.parse_args()
    measures[options.measure](options.assets)
