"""The posts that the benchmarks read."""

import random
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from detox_spacy.tables.reading import read_table


def mostly_clean(assets: Path) -> list[str]:
    """Nine clean news comments to one toxic. The shipped model was trained on none of them."""
    comments = read_table(assets / "civil_comments" / "civilcomments.csv", ["text", "toxicity"])
    clean = [row.text("text") for row in comments if row.number("toxicity") == 0]
    toxic = read_table(assets / "toxic_spans" / "tsd_trial.csv", ["text"])
    posts = clean[:360] + [row.text("text") for row in toxic][:40]
    return random.Random(0).sample(posts, len(posts))


def distinct_short_posts() -> Iterator[str]:
    """Each has a word that no other has, which is what makes a vocabulary grow."""
    for i in count():
        yield f"Thanks, user{i}" if i % 20 else f"user{i}, you idiot"
