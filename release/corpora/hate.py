"""Readers of the public sets that label one kind of abuse.

A positive label makes a post toxic. A negative one speaks only for its own kind.
"""

import html
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean

import regex

from detox_spacy.corpora.graded import GradedPost
from detox_spacy.labels import IDENTITY_ATTACK, POST_CUTOFF, SEXUAL, THREAT, TOXIC

from .files import read_folder

_PLACEHOLDER = regex.compile(r"\[(?:USER|URL|linebreak|user|subreddit)\]|<\w+>|\bURL\b|^RT @\w+:")
_ABUSE_LEVELS = ("is_abuse.-1", "is_abuse.-2", "is_abuse.-3")


def _post(text: str, source: str, kinds: dict[str, float]) -> GradedPost:
    worst = max(kinds.values(), default=0)
    cats = {TOXIC: worst, **kinds} if worst >= POST_CUTOFF else kinds
    return GradedPost(_PLACEHOLDER.sub("", html.unescape(text)).strip(), source, cats)


def _written_hate(text: str, source: str, is_hate: bool, kind: str | None) -> GradedPost:
    """A post that is not hateful may still threaten one person."""
    kinds = {IDENTITY_ATTACK: float(is_hate)}
    if is_hate and kind not in (None, "notgiven"):
        kinds[THREAT] = float(str(kind).startswith("threatening"))
    return _post(text, source, kinds)


def read_dynahate(folder: Path) -> Iterator[GradedPost]:
    for row in read_folder(folder):
        is_hate = row["label"] in ("1", "hate")
        yield _written_hate(row["text"], "dynahate", is_hate, row.get("type"))


def read_hatemoji(folder: Path) -> Iterator[GradedPost]:
    for row in read_folder(folder):
        is_hate = bool(float(row["label_gold"]))
        yield _written_hate(row["text"], "hatemoji", is_hate, row["type"])


def read_measuring_hate(folder: Path) -> Iterator[GradedPost]:
    for row in read_folder(folder):
        # Most of the others are hostile to a group too, only less so.
        kinds = {IDENTITY_ATTACK: 1.0} if float(row["label"]) else {}
        yield _post(row["text"], "measuring_hate", kinds)


def read_cad(folder: Path) -> Iterator[GradedPost]:
    for row in read_folder(folder):
        labels = row["labels"]
        kinds = {IDENTITY_ATTACK: float("Identity" in labels)}
        if "Person" in labels or "Affiliation" in labels:
            kinds[TOXIC] = 1.0
        yield _post(row["text"], "cad", kinds)


def read_gab(folder: Path) -> Iterator[GradedPost]:
    for row in read_folder(folder):
        violent = float(row["cv"])
        kinds = {IDENTITY_ATTACK: max(float(row["hd"]), violent), THREAT: violent}
        yield _post(row["text"], "gab", kinds | ({TOXIC: 1.0} if float(row["vo"]) else {}))


def read_edos(folder: Path) -> Iterator[GradedPost]:
    """A post that is not sexist may attack any other group."""
    for row in read_folder(folder):
        category = row["label_category"]
        kinds = {IDENTITY_ATTACK: 1.0, THREAT: float("threats" in category)}
        yield _post(row["text"], "edos", {} if category == "none" else kinds)


def read_hatexplain(folder: Path) -> Iterator[GradedPost]:
    """Its marked words cover far more than a span does, so they are left out."""
    for row in read_folder(folder):
        kinds = {"0": {IDENTITY_ATTACK: 0.0}, "1": {TOXIC: 1.0}, "2": {IDENTITY_ATTACK: 1.0}}
        yield _post(row["text"], "hatexplain", kinds[row["label"]])


def read_sbic(folder: Path) -> Iterator[GradedPost]:
    for row in read_folder(folder):
        kinds = {SEXUAL: float(row["sexYN"])}
        if (offensive := float(row["offensiveYN"])) > POST_CUTOFF:
            kinds[TOXIC] = offensive
        yield _post(row["post"], "sbic", kinds)


def read_convabuse(folder: Path) -> Iterator[GradedPost]:
    """The file has a row for each rater."""
    ratings = defaultdict(list)
    for row in read_folder(folder):
        abusive = max(float(row[level]) for level in _ABUSE_LEVELS)
        ratings[row["user"]].append((abusive, float(row["type.sex_harassment"])))
    for text, rows in ratings.items():
        toxic, sexual = map(fmean, zip(*rows, strict=True))
        yield GradedPost(text, "convabuse", {TOXIC: toxic, SEXUAL: sexual})
