"""`detox-spans scan` on Linux: its peak memory by file size.

`reading` is the memory of its readers alone, which is much quicker to measure.
"""

import argparse
import csv
import gzip
import json
import re
import subprocess
import sys
from collections.abc import Iterable
from itertools import chain, islice, product
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
from traffic import distinct_short_posts

from detox_spacy.apps.cli.terminal import Status
from detox_spacy.tables.files import zstd

PROGRAM = str(Path(sys.executable).with_name("detox-spans"))
FILES = ["posts.csv.gz", "posts.json", "posts.jsonl.zst", "posts.parquet"]
# A small process between, as Linux starts a child's peak memory at its parent's.
PEAK = """import resource, subprocess, sys
status = subprocess.call(sys.argv[1:])
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, file=sys.stderr)
sys.exit(status)
"""
# All that a scan does with its input, and nothing else.
READ = """import pathlib, sys
from detox_spacy.tables.sources import open_sources, survey
with open_sources([pathlib.Path(sys.argv[1])], (), "utf-8", None) as (source,):
    assert survey([source]).n_rows == sum(1 for _ in map(source.read_post, source.rows()))
"""


def write_posts(posts: Iterable[str], path: Path) -> None:
    records = ({"id": i, "text": post} for i, post in enumerate(posts))
    if path.suffix == ".parquet":
        schema = pa.schema({"id": pa.int64(), "text": pa.string()})
        with pq.ParquetWriter(path, schema) as writer:
            while group := list(islice(records, 50_000)):
                writer.write_table(pa.Table.from_pylist(group, schema))
        return
    opener: Any = {".gz": gzip.open, ".zst": zstd.open}.get(path.suffix, open)
    with opener(path, "wt", encoding="utf-8", newline="") as file:
        if ".csv" in path.suffixes:
            csv.writer(file).writerows(chain([("id", "text")], (r.values() for r in records)))
        elif ".json" in path.suffixes:
            lines = (f"{',' * bool(record['id'])}{json.dumps(record)}" for record in records)
            file.writelines(chain(['{"messages": ['], lines, ["]}"]))
        else:
            file.writelines(f"{json.dumps(record)}\n" for record in records)


def run(command: list[str], posts: Iterable[str], name: str) -> tuple[str, float]:
    """What the command reports about a file of these posts, and its peak megabytes."""
    with TemporaryDirectory() as folder:
        write_posts(posts, Path(folder, name))
        measured = [sys.executable, "-c", PEAK, *command, name]
        done = subprocess.run(measured, cwd=folder, stderr=subprocess.PIPE, text=True, check=False)
    # Some posts may be in another language.
    if done.returncode not in (0, Status.ROWS_FAILED):
        raise SystemExit(done.stderr)
    return done.stderr, int(done.stderr.split()[-1]) * 1024 / 1e6


def scan(posts: Iterable[str], name: str, *options: str) -> tuple[float, float]:
    """The seconds that the scan reports, and its peak megabytes.

    Those seconds include both readings of the file and any workers' start, but not its own.
    """
    command = [PROGRAM, "scan", *options, "-o", "out.csv", "--report", "review.html"]
    summary, peak = run(command, posts, name)
    return float(re.findall(r"in ([\d.]+) s", summary)[0]), peak


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=["memory", "reading"])
    parser.add_argument("--pipeline", default="detox_spans", help="for memory; a full path")
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--files", nargs="+", default=FILES, help="their names give the formats")
    options = parser.parse_args()
    for name, size in product(options.files, (options.rows // 10, options.rows)):
        rows = islice(distinct_short_posts(), size)
        _, peak = (
            scan(rows, name, "--pipeline", options.pipeline)
            if options.measure == "memory"
            else run([sys.executable, "-c", READ], rows, name)
        )
        print(f"{name}, {size:,} posts: peak {peak:.0f} MB", flush=True)


if __name__ == "__main__":
    main()
