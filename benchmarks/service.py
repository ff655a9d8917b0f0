"""Bounded load runs against a server that it starts on loopback. For Linux.

fairness    short requests while the largest allowed ones run, and then SIGTERM
overload    ten times as many clients as --max-requests admits, none of which backs off
"""

import argparse
import asyncio
import json
import re
import resource
import statistics
import subprocess
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from itertools import cycle
from pathlib import Path
from typing import Any

from scan import PROGRAM
from traffic import mostly_clean

MAX_REQUESTS = 128
ROUNDS = 3
SHORT_CHARACTERS = 100
GRACE = 5


@dataclass
class Tally:
    statuses: Counter[str] = field(default_factory=Counter)
    milliseconds: list[float] = field(default_factory=list)

    def __str__(self) -> str:
        cuts = statistics.quantiles(self.milliseconds, n=100, method="inclusive")
        return f"p50 {cuts[49]:.0f} ms, p99 {cuts[98]:.0f} ms; replies {dict(self.statuses)}"


def make_request(**fields: Any) -> bytes:
    body = json.dumps(fields, ensure_ascii=False).encode()
    head = f"POST /v1/analyze HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(body)}\r\n\r\n"
    return head.encode() + body


async def client(port: int, requests: Iterator[bytes], tally: Tally, end: float) -> None:
    """One connection, with one request in flight. It is lean, as it shares the server's cores."""
    try:
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        with closing(writer):
            while (start := time.perf_counter()) < end:
                writer.write(next(requests))
                headers = await reader.readuntil(b"\r\n\r\n")
                await reader.readexactly(int(re.findall(rb"content-length: (\d+)", headers)[0]))
                tally.statuses[status := headers.split()[1].decode()] += 1
                if status == "200":
                    tally.milliseconds.append(1000 * (time.perf_counter() - start))
    except (OSError, asyncio.IncompleteReadError):
        tally.statuses["lost"] += 1


async def load(port: int, posts: list[str], clients: int, seconds: float, tally: Tally) -> None:
    requests, end = (
        cycle([make_request(text=post) for post in posts]),
        time.perf_counter() + seconds,
    )
    await asyncio.gather(*(client(port, requests, tally, end) for _ in range(clients)))


@contextmanager
def serving(*options: str) -> Iterator[tuple[subprocess.Popen[str], int]]:
    limits = ["--grace", str(GRACE), "--max-requests", str(MAX_REQUESTS)]
    command = [PROGRAM, "serve", "--port", "0", *limits, *options]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            announcement = server.stderr.readline() if server.stderr else ""
            yield server, int(re.findall(r":(\d+) ", announcement)[0])
        finally:
            server.kill()


def resident_megabytes(pid: int) -> int:
    kilobytes = re.findall(r"VmRSS:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[0]
    return round(int(kilobytes) * 1024 / 1e6)


def shorten(posts: list[str]) -> list[str]:
    return [post[:SHORT_CHARACTERS] for post in posts]


async def fairness(pipeline: str, posts: list[str], seconds: float) -> None:
    fillers = {"prose": " ".join(posts).encode("ascii", "ignore").decode(), "asterisks": "*"}
    for name, filler in fillers.items():
        longest = (filler * (100_000 // len(filler) + 1))[:100_000]
        largest = cycle([make_request(texts=[longest] * 9)])
        with serving("--pipeline", pipeline) as (server, port):
            large, short = Tally(), Tally()
            running = [
                asyncio.create_task(client(port, largest, large, float("inf"))) for _ in range(2)
            ]
            await load(port, shorten(posts), 4, seconds / len(fillers), short)
            print(f"short posts beside the largest requests of {name}: {short}")
            print(f"  replies to the largest: {dict(large.statuses)}")
            start = time.perf_counter()
            server.terminate()
            await asyncio.to_thread(server.wait)
            print(
                f"  ended {time.perf_counter() - start:.1f} s after SIGTERM; the grace is {GRACE}"
            )
            await asyncio.gather(*running)


async def overload(pipeline: str, posts: list[str], seconds: float) -> None:
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    tally, memory = Tally(), []
    with serving("--pipeline", pipeline) as (server, port):
        for _ in range(2 * ROUNDS):
            await load(port, posts, 10 * MAX_REQUESTS, seconds / (2 * ROUNDS), tally)
            memory.append(resident_megabytes(server.pid))
    print(f"{tally}\nserver memory after each round: {memory} MB")


def main() -> None:
    measures = {measure.__name__: measure for measure in (fairness, overload)}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("measure", choices=measures)
    parser.add_argument("--seconds", type=float, default=40, help="of load, in all")
    parser.add_argument("--pipeline", default="detox_spans")
    parser.add_argument("--assets", type=Path, default=Path("assets"))
    options = parser.parse_args()
    posts = mostly_clean(options.assets)
    asyncio.run(measures[options.measure](options.pipeline, posts, options.seconds))


if __name__ == "__main__":
    main()
