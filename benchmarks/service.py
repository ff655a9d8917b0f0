"""A bounded load run against a server that it starts on loopback, beside `nlp.pipe`. For Linux."""

import argparse
import asyncio
import json
import re
import statistics
import subprocess
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from scan import PROGRAM, pipe
from traffic import mostly_clean

CLIENTS = 32
ROUNDS = 3


async def client(port: int, posts: Iterator[str], statuses: Counter[int]) -> list[float]:
    """One connection, with one post in flight. It is lean, as it shares the server's cores."""
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    latencies = []
    for post in posts:
        body, start = json.dumps({"text": post}).encode(), time.perf_counter()
        head = (
            f"POST /v1/analyze HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(body)}\r\n\r\n"
        )
        writer.write(head.encode() + body)
        headers = await reader.readuntil(b"\r\n\r\n")
        await reader.readexactly(int(re.findall(rb"content-length: (\d+)", headers)[0]))
        latencies.append(time.perf_counter() - start)
        statuses[int(headers.split()[1])] += 1
    writer.close()
    return latencies


async def load(port: int, posts: list[str], statuses: Counter[int]) -> list[float]:
    shared = iter(posts)
    by_client = await asyncio.gather(*(client(port, shared, statuses) for _ in range(CLIENTS)))
    return [latency for latencies in by_client for latency in latencies]


def resident_megabytes(pid: int) -> int:
    kilobytes = re.findall(r"VmRSS:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[0]
    return round(int(kilobytes) * 1024 / 1e6)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--assets", type=Path, default=Path("assets"))
    posts = mostly_clean(parser.parse_args().assets)
    command = [PROGRAM, "serve", "--port", "0"]
    statuses: Counter[int] = Counter()
    rates, latencies, memory = [], [], []
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            port = int(re.findall(r":(\d+) ", server.stderr.readline() if server.stderr else "")[0])
            for _ in range(ROUNDS):
                start = time.perf_counter()
                latencies += asyncio.run(load(port, posts, statuses))
                rates.append((len(posts) / (time.perf_counter() - start), len(posts) / pipe(posts)))
                memory.append(resident_megabytes(server.pid))
        finally:
            server.terminate()
    served, piped = map(statistics.median, zip(*rates, strict=True))
    percentiles = statistics.quantiles((1000 * latency for latency in latencies), n=100)
    print(f"nlp.pipe {piped:.0f} and service {served:.0f} posts a second: {served / piped:.0%}")
    print(f"p50 {percentiles[49]:.0f} ms, p99 {percentiles[98]:.0f} ms; statuses {dict(statuses)}")
    print(f"server memory after each round: {memory} MB")


if __name__ == "__main__":
    main()
