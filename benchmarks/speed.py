"""Latency, load time and peak memory of each system, in a process of its own.

Run it on an idle Linux machine, with the `benchmark` extra. compare.py measures throughput.
"""

import argparse
import json
import resource
import statistics
import subprocess
import sys
import time
from pathlib import Path

from systems import EFFORTS, SYSTEMS, load, timed


def measure(system: str, pipeline: str, posts: list[str]) -> str:
    """A row of the table."""
    start = time.perf_counter()
    score = load(system, pipeline)
    score(["You are an idiot."])
    loading = time.perf_counter() - start
    seconds = [timed(score, [post])[0] for post in posts]
    percentiles = statistics.quantiles(seconds, n=100, method="inclusive")
    # Memory peaks when many posts come at once.
    score(posts)
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6
    latency = f"{1000 * percentiles[49]:.1f} ms, {1000 * percentiles[98]:.1f} ms"
    return f"| {system} | {latency} | {loading:.1f} s | {megabytes:,.0f} MB |"


def measure_all(options: argparse.Namespace) -> None:
    # It imports spaCy, which must not count towards the other systems' memory.
    from traffic import mostly_clean

    posts = json.dumps(mostly_clean(options.assets)[: options.limit])
    print(
        "| System | One post: p50, p99 | Load time | Peak memory |\n|---|---|---|---|", flush=True
    )
    for system in SYSTEMS:
        python = options.base_python if system in EFFORTS else sys.executable
        child = [python, __file__, "--system", system, "--pipeline", options.pipeline]
        # Through a shell, as Linux starts a child's peak memory at its parent's.
        shell = ["sh", "-c", '"$@"; exit $?', "sh"]
        subprocess.run([*shell, *child], input=posts, text=True, check=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--assets", type=Path, default=Path("assets"))
    parser.add_argument("--pipeline", default="detox_spans", help="a package or a folder")
    parser.add_argument("--limit", type=int, default=200, help="the number of posts")
    parser.add_argument(
        "--base-python",
        default=".venv-base/bin/python",
        help="a Python without PyTorch, which spaCy would import; `make example` makes one",
    )
    parser.add_argument("--system", choices=SYSTEMS, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.system:
        print(measure(options.system, options.pipeline, json.load(sys.stdin)))
    else:
        measure_all(options)
