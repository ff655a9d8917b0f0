"""`detox-spans scan` on Linux: its speed against `nlp.pipe`, and its peak memory by file size."""

import argparse
import csv
import os
import re
import statistics
import subprocess
import sys
import time
from collections.abc import Iterable
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from traffic import distinct_short_posts, mostly_clean

PROGRAM = str(Path(sys.executable).with_name("detox-spans"))
ROUNDS = 3


def scan(posts: Iterable[str]) -> tuple[float, float]:
    """The seconds that the scan reports, which leave out loading, and its peak megabytes."""
    with TemporaryDirectory() as folder:
        with Path(folder, "posts.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([("id", "text"), *enumerate(posts)])
        outputs = ["--output", "out.csv", "--report", "review.html"]
        command = [PROGRAM, "scan", "posts.csv", *outputs]
        with subprocess.Popen(command, cwd=folder, stderr=subprocess.PIPE, text=True) as process:
            summary = process.stderr.read() if process.stderr else ""
            usage = os.wait4(process.pid, 0)[2]
    if not (reported := re.search(r"in ([\d.]+) s", summary)):
        sys.exit(summary)
    return float(reported[1]), usage.ru_maxrss * 1024 / 1e6


def pipe(posts: list[str]) -> float:
    import spacy

    nlp = spacy.load("detox_spans")
    start = time.perf_counter()
    for _ in nlp.pipe(posts):
        pass
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=["speed", "memory"])
    parser.add_argument("--assets", type=Path, default=Path("assets"))
    options = parser.parse_args()
    if options.measure == "memory":
        for size in (10_000, 100_000):
            print(f"{size:,} posts: peak {scan(islice(distinct_short_posts(), size))[1]:.0f} MB")
        return
    posts = mostly_clean(options.assets) * 5
    rounds = [(len(posts) / pipe(posts), len(posts) / scan(posts)[0]) for _ in range(ROUNDS)]
    piped, scanned = map(statistics.median, zip(*rounds, strict=True))
    print(f"nlp.pipe {piped:.0f} and scan {scanned:.0f} posts a second: {scanned / piped:.0%}")


if __name__ == "__main__":
    main()
