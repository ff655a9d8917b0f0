"""Time and peak memory from a new process to its first result, on Linux.

Run it in an environment without the train extra: spaCy imports PyTorch wherever it is installed.
"""

import resource
import statistics
import subprocess
import sys
import time

RUNS = 5
FIRST_RESULT = "import spacy; spacy.load('detox_spans')('You are an idiot.')"


def main() -> None:
    seconds = []
    for _ in range(RUNS):
        start = time.perf_counter()
        subprocess.run([sys.executable, "-I", "-c", FIRST_RESULT], check=True)
        seconds.append(time.perf_counter() - start)
    megabytes = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024 / 1e6
    print(f"median of {RUNS}: {statistics.median(seconds):.2f} s; peak memory: {megabytes:.0f} MB")


if __name__ == "__main__":
    main()
