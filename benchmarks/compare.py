"""Accuracy and speed of the pipeline at each effort, beside toxic-bert and alt-profanity-check.

Run it on an idle Linux machine, with the `benchmark` extra. Fetch the data with
`python -m detox_spacy.apps.workflow fetch`. Every system reads the same posts.
"""

import argparse
import gc
import json
import sys
from concurrent.futures import ProcessPoolExecutor
from dataclasses import asdict, astuple
from multiprocessing import get_context
from pathlib import Path
from statistics import mean, median

import numpy as np
from communities import REDDIT, Posts, read_surge, sample, sample_communities
from comparison_report import COMMUNITIES, SURGE, Accuracy, Result, draw_plot, format_tables
from systems import SYSTEMS, WARM_UP, load, timed
from traffic import as_traffic

from detox_spacy.encoders.sessions import usable_cores
from detox_spacy.labels import POST_CUTOFF
from detox_spacy.metrics import auc

# A short timing is noisy, so it is repeated until either of these is reached.
MOST_ROUNDS, ENOUGH_SECONDS = 5, 3.0


def read_posts(
    system: str, pipeline: str, traffic: list[str], others: list[str]
) -> tuple[float, dict[str, float]]:
    """The seconds that the traffic takes, and the score of every text."""
    score = load(system, pipeline)
    score(WARM_UP)
    # The first full collection after loading can take longer than all of the traffic.
    gc.collect()
    seconds, scores = timed(score, traffic)
    if others:
        scores += score(others)
    return seconds, dict(zip(traffic + others, scores, strict=True))


def read_afresh(
    system: str, pipeline: str, traffic: list[str], others: list[str]
) -> tuple[float, dict[str, float]]:
    """In a new process, so that no cache has seen the posts and no other threads are about."""
    with ProcessPoolExecutor(1, get_context("fork")) as process:
        return process.submit(read_posts, system, pipeline, traffic, others).result()


def judge(posts: Posts, scores: dict[str, float]) -> Accuracy:
    toxic = np.array([post.offensive for post in posts])
    predicted = np.array([scores[post.text] for post in posts])
    flagged = predicted >= POST_CUTOFF
    return Accuracy(auc(toxic, predicted), flagged[toxic].mean(), flagged[~toxic].mean())


def measure(system: str, pipeline: str, sets: dict[str, Posts], traffic: list[str]) -> Result:
    print(f"Measuring {system}", file=sys.stderr)
    others = sorted({post.text for posts in sets.values() for post in posts} - set(traffic))
    seconds, scores = read_afresh(system, pipeline, traffic, others)
    rounds = [seconds]
    while len(rounds) < MOST_ROUNDS and sum(rounds) < ENOUGH_SECONDS:
        rounds.append(read_afresh(system, pipeline, traffic, [])[0])
    accuracy = {name: judge(posts, scores) for name, posts in sets.items()}
    communities = (astuple(figures) for name, figures in accuracy.items() if name != SURGE)
    accuracy[COMMUNITIES] = Accuracy(*map(mean, zip(*communities, strict=True)))
    return Result(len(traffic) / median(rounds), accuracy)


def compare(assets: Path, pipeline: str, limit: int | None, output: Path, plot: Path) -> None:
    sets = {**sample_communities(assets), SURGE: read_surge(assets)}
    if limit:
        sets = {name: sample(posts, limit // 2, limit // 2) for name, posts in sets.items()}
    # Timing posts that need scores anyway spares toxic-bert a second reading.
    traffic = as_traffic(sets[REDDIT])
    results = {system: measure(system, pipeline, sets, traffic) for system in SYSTEMS}
    cores = usable_cores()
    print(
        f"Speed is for {len(traffic)} Reddit comments, nine clean to one toxic, on {cores} cores."
    )
    print(format_tables(results))
    record = {
        "cores": cores,
        "posts": {"Traffic": len(traffic), **{name: len(posts) for name, posts in sets.items()}},
        "systems": {system: asdict(result) for system, result in results.items()},
    }
    for path in (output, plot):
        path.parent.mkdir(parents=True, exist_ok=True)
    output.write_text(json.dumps(record, indent=2) + "\n", encoding="utf-8")
    draw_plot(results, cores, plot)
    print(f"Wrote {output} and {plot}", file=sys.stderr)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--assets", type=Path, default=Path("assets"), help="the data's folder")
    parser.add_argument("--pipeline", default="detox_spans", help="a package or a folder")
    parser.add_argument("--limit", type=int, help="for a trial, the number of posts from each set")
    parser.add_argument("--output", type=Path, default=Path("metrics/comparison.json"))
    parser.add_argument(
        "--plot", type=Path, help="docs/comparison.svg, or for a trial a file beside the output"
    )
    options = parser.parse_args()
    if options.limit is not None and options.limit < 2:
        parser.error("--limit must be 2 or more, for a toxic post and a clean one.")
    default = options.output.with_suffix(".svg") if options.limit else Path("docs/comparison.svg")
    compare(
        options.assets, options.pipeline, options.limit, options.output, options.plot or default
    )
