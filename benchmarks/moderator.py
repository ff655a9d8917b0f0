"""The Moderator on Linux: its speed and memory beside `nlp.pipe`, and what its word lists cost."""

import argparse
import random
import resource
import statistics
import string
import time
from collections.abc import Callable, Iterable
from itertools import islice
from pathlib import Path
from typing import Any

import spacy
from traffic import distinct_short_posts, mostly_clean

from detox_spacy import Moderator
from detox_spacy.tables.reading import read_table

ROUNDS = 5


def seconds(pipe: Callable[[Any], Iterable[Any]], posts: Iterable[str]) -> float:
    start = time.perf_counter()
    for _ in pipe(posts):
        pass
    return time.perf_counter() - start


def speed(assets: Path) -> None:
    posts, nlp, moderator = mostly_clean(assets)[:800], spacy.load("detox_spans"), Moderator()
    ratios = [seconds(nlp.pipe, posts) / seconds(moderator.pipe, posts) for _ in range(ROUNDS)]
    print(f"{statistics.median(ratios):.0%} of nlp.pipe ({min(ratios):.0%} to {max(ratios):.0%})")


def memory(assets: Path) -> None:
    moderator, posts, done = Moderator(), distinct_short_posts(), 0
    for total in (10_000, 100_000, 200_000):
        seconds(moderator.pipe, islice(posts, total - done))
        done, peak = total, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6
        print(f"{done:,} posts: peak {peak:.0f} MB", flush=True)


def block(assets: Path) -> None:
    draw = random.Random(0)
    words = ["".join(draw.choices(string.ascii_lowercase, k=4 + i % 6)) for i in range(100_000)]
    moderator = Moderator(block=words)
    alphabets = {"symbols": string.punctuation + " ", "symbols and letters": "*#@$!1abc  "}
    for name, alphabet in alphabets.items():
        post = "".join(draw.choices(alphabet, k=100_000))
        print(f"100,000 {name}, 100,000 entries: {seconds(moderator.pipe, [post]):.1f} s")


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
    measures = {measure.__name__: measure for measure in (speed, memory, block, prefix)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=measures)
    parser.add_argument("--assets", type=Path, default=Path("assets"))
    options = parser.parse_args()
    measures[options.measure](options.assets)
