"""Labelled posts of communities that the shipped model has not seen, from the files in assets/."""

import json
import random
from collections.abc import Iterable
from pathlib import Path

from detox_spacy.corpora.offensive import LabelledPost, distinct, read_labelled
from detox_spacy.tables.label_names import LabelNames
from detox_spacy.tables.reading import read_table

Posts = list[LabelledPost]

LONGEST = 600
REDDIT = "Reddit"
# Admiration, amusement, approval, caring, excitement, gratitude, joy, love, optimism, pride and
# relief.
KIND_EMOTIONS = {0, 1, 4, 5, 13, 15, 17, 18, 20, 21, 23}


def read_tweets(assets: Path) -> Posts:
    olid = assets / "olid"
    posts = read_labelled(
        olid / "val_text.txt", names=LabelNames(), labels_file=olid / "val_labels.txt"
    )
    return [LabelledPost(text.strip(), toxic) for text, toxic in posts]


def read_political_tweets(assets: Path) -> Posts:
    """The majority of five raters."""
    rows = json.loads((assets / "md_agreement" / "MD-Agreement_dev.json").read_bytes()).values()
    texts = (row["text"].replace("<user>", "@user").replace("<url>", "").strip() for row in rows)
    return list(map(LabelledPost, texts, (row["hard_label"] == "1" for row in rows)))


def read_offendes(assets: Path) -> Posts:
    """Spanish comments of the training file. Swearing counts as toxic."""
    rows = read_table(assets / "offendes" / "training_set.tsv", ["comment", "label"])
    return [LabelledPost(row.text("comment"), row.text("label") != "NO") for row in rows]


def read_game_chat(assets: Path) -> Posts:
    """Explicit toxicity against the rest, less the implicit class."""
    rows = read_table(assets / "conda" / "CONDA_valid.csv", ["utterance", "intentClass"])
    return [
        LabelledPost(row.text("utterance").replace(" [SEPA]", "."), row.text("intentClass") == "E")
        for row in rows
        if row.text("intentClass") != "I"
    ]


def read_code_review(assets: Path) -> Posts:
    """Less the long comments."""
    rows = read_table(assets / "toxispanse" / "CR_full_span_dataset.csv", ["text", "is_toxic"])
    posts = (LabelledPost(row.text("text"), row.text("is_toxic")[:1] == "1") for row in rows)
    return [post for post in posts if len(post.text) < LONGEST]


def read_reddit(assets: Path) -> Posts:
    """Scores above 0.3 against scores of 0 or less."""
    rows = read_table(assets / "ruddit" / "ruddit_with_text.csv", ["comment_body"])
    scored = ((row.text("comment_body"), row.number("offensiveness_score")) for row in rows)
    return [
        LabelledPost(text, score > 0)
        for text, score in scored
        if not 0 < score <= 0.3 and text not in ("[deleted]", "[removed]")
    ]


def read_surge(assets: Path) -> Posts:
    rows = read_table(assets / "surge" / "toxicity_en.csv", ["text", "is_toxic"])
    return [LabelledPost(row.text("text"), row.text("is_toxic") == "Toxic") for row in rows]


def read_attacks(assets: Path) -> list[str]:
    """Calls to violence, and hateful posts."""
    gab = read_table(assets / "gab_hate" / "ghc_train.tsv", ["text", "cv"])
    hate = read_table(assets / "dynahate" / "dev_500.csv", ["text", "label"])
    labelled = [(row, "cv") for row in gab] + [(row, "label") for row in hate]
    return [row.text("text") for row, label in labelled if row.cells.get(label) == "1"]


def read_friendly(assets: Path) -> list[str]:
    """GoEmotions' dev and test comments that show kind feelings only."""
    paths = (assets / "goemotions" / f"{split}.tsv" for split in ("dev", "test"))
    rows = (line.split("\t") for path in paths for line in path.read_text("utf-8").splitlines())
    return [text for text, labels, _ in rows if set(map(int, labels.split(","))) <= KIND_EMOTIONS]


def split_by_label(posts: Posts) -> tuple[Posts, Posts]:
    """The toxic posts, and the clean ones."""
    return [p for p in posts if p.offensive], [p for p in posts if not p.offensive]


def sample(posts: Iterable[LabelledPost], n_toxic: int, n_clean: int) -> Posts:
    """A seeded draw of distinct posts that have a letter or digit, or all if there are fewer."""
    toxic, clean = split_by_label(distinct(p for p in posts if any(map(str.isalnum, p.text))))
    draw = random.Random(0).sample
    return draw(toxic, min(n_toxic, len(toxic))) + draw(clean, min(n_clean, len(clean)))


def sample_communities(assets: Path) -> dict[str, Posts]:
    return {
        "Tweets": read_tweets(assets),
        "Political tweets": sample(read_political_tweets(assets), 300, 500),
        "Game chat": sample(read_game_chat(assets), 400, 600),
        "Code review": sample(read_code_review(assets), 300, 500),
        REDDIT: sample(read_reddit(assets), 300, 400),
    }
