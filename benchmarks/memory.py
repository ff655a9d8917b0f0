"""Resident memory over many distinct posts, read as the docs advise. For Linux."""

import argparse
import resource
from itertools import islice

import spacy
from spacy.util import minibatch
from traffic import distinct_short_posts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--posts", type=int, default=200_000)
    total = parser.parse_args().posts
    nlp, done = spacy.load("detox_spans"), 0
    for batch in minibatch(islice(distinct_short_posts(), total), 1000):
        with nlp.memory_zone():
            done += sum(1 for _ in nlp.pipe(batch))
        if done in (10_000, total) or done % 50_000 == 0:
            peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6
            print(f"{done:,} posts: peak {peak:.0f} MB", flush=True)


if __name__ == "__main__":
    main()
