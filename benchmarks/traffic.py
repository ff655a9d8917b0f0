"""The posts that the benchmarks time."""

import random
import string
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from communities import Posts, read_game_chat, read_offendes, read_reddit, sample, split_by_label

from detox_spacy.corpora.offensive import LabelledPost
from detox_spacy.tables.reading import read_table

_CLEAN_PER_TOXIC = 9


def as_traffic(posts: Posts) -> list[str]:
    """The clean posts, shuffled with one toxic post for every nine of them."""
    toxic, clean = split_by_label(posts)
    texts = [post.text for post in clean + toxic[: len(clean) // _CLEAN_PER_TOXIC]]
    return random.Random(0).sample(texts, len(texts))


def mostly_clean(assets: Path) -> list[str]:
    """2,000 distinct Reddit comments. The shipped model was trained on none of them."""
    return as_traffic(sample(read_reddit(assets), 200, 1800))


def chat(assets: Path) -> list[str]:
    return as_traffic(sample(read_game_chat(assets), 200, 1800))


def news(assets: Path) -> list[str]:
    """1,000 Civil Comments, from a file that the shipped model was partly trained on."""
    rows = read_table(assets / "civil_comments" / "civilcomments.csv", ["text", "toxicity"])
    posts = (LabelledPost(row.text("text"), row.number("toxicity") >= 0.5) for row in rows)
    return as_traffic(sample(posts, 100, 900))


def spanish(assets: Path) -> list[str]:
    return as_traffic(sample(read_offendes(assets), 200, 1800))


def short_posts(assets: Path) -> list[str]:
    """All of the game chat and of GoEmotions: 62,000 posts, of 60 characters on average."""
    paths = sorted((assets / "goemotions").glob("*.tsv"))
    lines = (line for path in paths for line in path.read_text("utf-8").splitlines())
    texts = [line.split("\t")[0] for line in lines] + [p.text for p in read_game_chat(assets)]
    return random.Random(0).sample(texts, len(texts))


def symbols_and_letters(length: int) -> str:
    """Almost every token of it is new, and could be a disguise."""
    return "".join(random.Random(0).choices("*#@$!1abc  ", k=length))


def random_words(number: int) -> list[str]:
    draw = random.Random(0).choices
    return ["".join(draw(string.ascii_lowercase, k=4 + i % 6)) for i in range(number)]


def distinct_short_posts() -> Iterator[str]:
    """Each has a word that no other has, which is what makes a vocabulary grow."""
    for i in count():
        yield f"Thanks, user{i}" if i % 20 else f"user{i}, you idiot"
