"""The speed of the pipeline and of every way in, on two cores of an idle Linux machine.

It needs the `benchmark` and `serve` extras, the Spanish pipeline, and wrk. Its parts:

model     nlp.pipe against BERT-base
spanish   the same for detox_spans_es, on Spanish comments
threads   eight threads that each call the moderator, against Moderator.pipe
service   one post a request from wrk, against Moderator.pipe
scan      a CSV to a CSV and a report, against Moderator.pipe
language  Moderator.pipe, which detects the language, against nlp.pipe
block     the longest post, of symbols and letters, against a long block list
cores     one core against two
tools     the pipeline beside other tools: throughput, latency, load time and memory
"""

import argparse
import json
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator, Mapping
from functools import cache, partial
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import systems
import traffic
import ways
from systems import BERT_BASE, EFFORTS, MINILM, PROFANITY_CHECK

Row = tuple[str, ...]
Reader = Callable[[Path], list[str]]

POSTS, SCANNED_ROWS, LONGEST, ENTRIES, WRK_SECONDS = 15_000, 100_000, 100_000, 100_000, 8
CHAT, REDDIT, NEWS, SPANISH = "Game chat", "Reddit", "News comments", "Spanish comments"
SOURCES = {"short": traffic.short_posts, "reddit": traffic.mostly_clean, "news": traffic.news}


class Run:
    """Takes each timing once, however many rows need it."""

    def __init__(self, options: argparse.Namespace) -> None:
        self.options = options
        self.source = SOURCES[options.posts](options.assets)
        self.settings = options.pipeline, options.effort
        self._rates, self.system = cache(self._measure), cache(self._system)

    def scaled(self, number: int) -> int:
        return max(1, round(number * self.options.scale))

    def rate(self, way: str, n_posts: int = POSTS, cores: int = 2, workers: int = 1) -> float:
        return self._rates(way, n_posts, cores, workers)

    def _measure(self, way: str, n_posts: int, cores: int, workers: int) -> float:
        posts = list(islice(cycle(self.source), self.scaled(n_posts)))
        pipeline, effort = self.settings
        flags = "--pipeline", pipeline, "--effort", effort, "--workers", str(workers)
        with ways.on_cores(cores):
            if way == "scan":
                return ways.time_scan(posts, *flags)
            if way == "serve":
                return ways.time_service(self.source, self.scaled(WRK_SECONDS), *flags)
            timers = {"nlp": ways.time_nlp, "pipe": ways.time_pipe, "threads": ways.time_threads}
            return ways.afresh(timers[way], posts, *self.settings)

    def _system(self, system: str) -> dict[str, Any]:
        readers = {REDDIT: traffic.mostly_clean, CHAT: traffic.chat, NEWS: traffic.news}
        python = self.options.base_python if system in EFFORTS else sys.executable
        return self._time_alone(system, self.options.pipeline, readers, python)

    def _time_alone(
        self, system: str, pipeline: str, readers: Mapping[str, Reader], python: str
    ) -> dict[str, Any]:
        sets = {name: read(self.options.assets) for name, read in readers.items()}
        sets = {name: posts[: max(24, self.scaled(len(posts)))] for name, posts in sets.items()}
        # Through a shell, as Linux starts a child's peak memory at its parent's.
        shell = ["sh", "-c", '"$@"; exit $?', "sh"]
        command = [*shell, python, systems.__file__, system, pipeline]
        with ways.on_cores(2):
            return json.loads(subprocess.check_output(command, input=json.dumps(sets), text=True))

    def model(self) -> Iterator[Row]:
        for effort, name in (("balanced", REDDIT), ("balanced", NEWS), ("fast", REDDIT)):
            ours, theirs = (
                self.system(s)["rates"][name] for s in (systems.ours(effort), BERT_BASE)
            )
            yield times_bert(f"{name}, `{effort}`", ours, theirs)

    def spanish(self) -> Iterator[Row]:
        readers = {SPANISH: traffic.spanish}
        ours, theirs = (
            self._time_alone(system, "detox_spans_es", readers, sys.executable)["rates"][SPANISH]
            for system in (systems.ours("balanced"), BERT_BASE)
        )
        yield times_bert(f"{SPANISH}, `detox_spans_es`", ours, theirs)

    def threads(self) -> Iterator[Row]:
        name = "Eight threads that each call `moderator(text)`, against `Moderator.pipe`"
        yield share(name, self.rate("threads"), self.rate("pipe"))

    def service(self) -> Iterator[Row]:
        name = f"The service, {ways.CONNECTIONS} connections, against `Moderator.pipe`"
        yield share(name, self.rate("serve"), self.rate("pipe"))
        yield share("The same with `--workers 2`", self.rate("serve", workers=2), self.rate("pipe"))

    def scan(self) -> Iterator[Row]:
        name = f"`scan` of {self.scaled(SCANNED_ROWS):,} rows, against `Moderator.pipe`"
        yield share(name, self.rate("scan", SCANNED_ROWS), self.rate("pipe", SCANNED_ROWS))

    def language(self) -> Iterator[Row]:
        yield share("`Moderator.pipe` against `nlp.pipe`", self.rate("pipe"), self.rate("nlp"))

    def block(self) -> Iterator[Row]:
        post = traffic.symbols_and_letters(self.scaled(LONGEST))
        for entries in (traffic.random_words(self.scaled(ENTRIES)), []):
            with ways.on_cores(2):
                seconds = 1 / ways.afresh(ways.time_pipe, [post], *self.settings, entries)
            name = f"A post of {len(post):,} symbols and letters, {len(entries):,} blocked entries"
            yield name, f"{seconds:.1f} s", "", ""

    def cores(self) -> Iterator[Row]:
        timers = {
            "`Moderator.pipe`": partial(self.rate, "pipe"),
            "`scan`": partial(self.rate, "scan", SCANNED_ROWS),
            "`serve`, with wrk on the same cores": partial(self.rate, "serve"),
        }
        for name, rate in timers.items():
            one, more = rate(cores=1), [rate(), None if "pipe" in name else rate(workers=2)]
            yield name, f"{one:,.0f}", *(f"{r:,.0f} (x{r / one:.2f})" if r else "" for r in more)

    def tools(self) -> Iterator[Row]:
        for system in (*EFFORTS, MINILM, PROFANITY_CHECK, BERT_BASE):
            own = self.system(system)
            rates = (f"{own['rates'][name]:,.0f}" for name in (CHAT, REDDIT, NEWS))
            latency = ", ".join(f"{1000 * seconds:.1f} ms" for seconds in own["latency"])
            yield system, *rates, latency, f"{own['loading']:.1f} s", f"{own['megabytes']:,.0f} MB"


def times_bert(name: str, rate: float, baseline: float) -> Row:
    times = f"{rate / baseline:.0f} times"
    return f"{name}, against BERT-base", times, f"{rate:,.0f}", f"{baseline:,.0f}"


def share(name: str, rate: float, baseline: float) -> Row:
    return name, f"{rate / baseline:.0%}", f"{rate:,.0f}", f"{baseline:,.0f}"


WAYS_IN = ["model", "spanish", "threads", "service", "scan", "language", "block"]
TABLES = {
    ("On two cores", "Result", "Posts a second", "Against"): WAYS_IN,
    ("Posts a second", "One core", "Two cores", "Two cores, `--workers 2`"): ["cores"],
    ("Posts a second", CHAT, REDDIT, NEWS, "One post: p50, p99", "Load", "Peak memory"): ["tools"],
}


def print_row(cells: Row) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("parts", nargs="*", help="by default, all")
    parser.add_argument("--assets", type=Path, default=Path("assets"))
    parser.add_argument("--pipeline", default="detox_spans", help="a package or a folder")
    parser.add_argument("--posts", choices=SOURCES, default="short", help="for the ways in")
    parser.add_argument("--effort", choices=EFFORTS.values(), default="balanced", help="for those")
    parser.add_argument("--scale", type=float, default=1, help="for a trial, the share of the work")
    parser.add_argument(
        "--base-python",
        default=shutil.which(".venv-base/bin/python") or sys.executable,
        help="a Python without PyTorch, which spaCy would import, for the pipeline's load time "
        "and memory; `make example` makes one",
    )
    options = parser.parse_args()
    known = [part for parts in TABLES.values() for part in parts]
    if unknown := set(wanted := options.parts or known).difference(known):
        parser.error(f"{min(unknown)} is not one of {', '.join(known)}.")
    if {"service", "cores"}.intersection(wanted) and not shutil.which("wrk"):
        parser.error("The service is timed with wrk, which is not on the PATH.")
    if Path(options.pipeline, "config.cfg").exists():
        options.pipeline = str(Path(options.pipeline).resolve())
    run = Run(options)
    for heading, parts in TABLES.items():
        if chosen := [part for part in parts if part in wanted]:
            print()
            print_row(heading)
            print_row(("---",) * len(heading))
            for part in chosen:
                for row in getattr(run, part)():
                    print_row(row)


if __name__ == "__main__":
    main()
