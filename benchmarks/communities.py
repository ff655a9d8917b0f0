"""Labelled posts of communities that the shipped model has not seen, from the files in assets/."""

from collections.abc import Iterable
from pathlib import Path

from detox_spacy.corpora.offensive import LabelledPost, distinct, read_labelled, stratified_sample
from detox_spacy.tables.label_names import LabelNames
from detox_spacy.tables.reading import read_table

_SIZE = 1200
_LONGEST = 600


def _sample(posts: Iterable[tuple[str, bool]]) -> list[LabelledPost]:
    """As many as there are up to the size, and at least a third of them toxic."""
    kept = distinct(LabelledPost(*post) for post in posts if 0 < len(post[0]) < _LONGEST)
    toxic, clean = ([post for post in kept if post.offensive == kind] for kind in (True, False))
    toxic = stratified_sample(toxic, _SIZE // 3, seed=0)
    return toxic + stratified_sample(clean, 2 * len(toxic), seed=0)


def read_communities(assets: Path) -> dict[str, list[LabelledPost]]:
    olid = assets / "olid"
    tweets = read_labelled(
        olid / "val_text.txt", names=LabelNames(), labels_file=olid / "val_labels.txt"
    )
    chat = read_table(assets / "conda" / "CONDA_valid.csv", ["utterance", "intentClass"])
    reviews = read_table(assets / "toxispanse" / "CR_full_span_dataset.csv", ["text", "is_toxic"])
    reddit = read_table(assets / "ruddit" / "ruddit_with_text.csv", ["comment_body"])
    scored = ((row.text("comment_body"), row.number("offensiveness_score")) for row in reddit)
    return {
        "tweets": _sample(tweets),
        # Explicit toxicity against the rest, less the implicit class.
        "game chat": _sample(
            (row.text("utterance").replace(" [SEPA]", "."), row.text("intentClass") == "E")
            for row in chat
            if row.text("intentClass") != "I"
        ),
        "code review": _sample(
            (row.text("text"), row.text("is_toxic")[:1] == "1") for row in reviews
        ),
        "Reddit": _sample(
            (text, score > 0)
            for text, score in scored
            if not 0 < score <= 0.3 and text not in ("[deleted]", "[removed]")
        ),
    }


def read_attacks(assets: Path) -> list[str]:
    """Calls to violence, and hateful posts."""
    gab = read_table(assets / "gab_hate" / "ghc_train.tsv", ["text", "cv"])
    hate = read_table(assets / "dynahate" / "dev_500.csv", ["text", "label"])
    labelled = [(row, "cv") for row in gab] + [(row, "label") for row in hate]
    return [row.text("text") for row, label in labelled if row.cells.get(label) == "1"]
