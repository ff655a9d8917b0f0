"""Readers of the public sets that say whether a post is toxic."""

import html
from collections.abc import Iterator
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any

import regex
import srsly

from detox_spacy.corpora.graded import GradedPost, clean_post, marked_post
from detox_spacy.labels import IDENTITY_ATTACK, SEVERE_TOXIC, SEXUAL, THREAT, TOXIC

from .files import read_folder, read_rows
from .rated import chance_of_majority

_SHARED_COLUMNS = {"insult": "insult", "profanity": "obscene", THREAT: "threat"}
_CIVIL_COLUMNS = {**_SHARED_COLUMNS, IDENTITY_ATTACK: "identity_attack", SEXUAL: "sexual_explicit"}
JIGSAW_COLUMNS = {
    **_SHARED_COLUMNS,
    TOXIC: "toxic",
    IDENTITY_ATTACK: "identity_hate",
    SEVERE_TOXIC: "severe_toxic",
}
_TWITTER_MARKUP = regex.compile(r"\bRT\b|@\w+:?|https?://\S+|^[!\"\s]+")
_WORD = regex.compile(r"[\w*']+")
_SPACE_BEFORE_MARK = regex.compile(r" (?=[.,!?;:]|'\w|n't)")
_MAX_REWRITTEN_WORDS = 3
_ABUSIVE_KINDS = ("insulting", "vulgarity", "identity")


def _post(text: str, source: str, cats: dict[str, float]) -> GradedPost:
    return GradedPost(text, source, cats) if any(cats.values()) else clean_post(text, source)


def read_civil_comments(folder: Path) -> Iterator[GradedPost]:
    columns = {TOXIC: "toxicity", **_CIVIL_COLUMNS}
    for row in read_rows(folder / "civilcomments.csv"):
        cats = {label: chance_of_majority(float(row[key])) for label, key in columns.items()}
        yield _post(row["text"], "civil_comments", cats)


def read_news_pool(folder: Path) -> Iterator[GradedPost]:
    for row in read_rows(folder / "test_toxic.csv"):
        yield GradedPost(row["comment_text"], "news_pool", {TOXIC: 1.0})


def read_wikipedia(folder: Path) -> Iterator[GradedPost]:
    for row in read_folder(folder):
        yield _post(row["text"], "wikipedia", {TOXIC: float(row["label"])})


def read_jigsaw(folder: Path) -> Iterator[GradedPost]:
    """The files with all six labels come first, so that their copy of a post is the one kept."""
    binary = folder / "binary.csv"
    for path in sorted(set(folder.glob("*.csv")) - {binary}):
        for row in read_rows(path):
            cats = {label: float(row[key]) for label, key in JIGSAW_COLUMNS.items()}
            # Its raters kept "severe" for far fewer posts than Perspective, which teaches it.
            if not cats[SEVERE_TOXIC]:
                del cats[SEVERE_TOXIC]
            yield _post(row["comment_text"].strip('"\n '), "jigsaw", cats)
    for row in read_rows(binary, ["text", "toxic"]):
        yield _post(row["text"].strip('"\n '), "jigsaw", {TOXIC: float(row["toxic"])})


def read_jigsaw_sentences(folder: Path) -> Iterator[GradedPost]:
    for kind, toxic in (("toxic", 1.0), ("normal", 0.0)):
        for part in ("dev", "test_10k"):
            for line in (folder / f"{part}_{kind}").read_text("utf-8").splitlines():
                # Without its numbers, a sentence cannot be found in the held-out posts.
                if "DIGIT" not in line:
                    text = _SPACE_BEFORE_MARK.sub("", line)
                    yield _post(text, "jigsaw_sentences", {TOXIC: toxic})


def read_toxichat(folder: Path) -> Iterator[GradedPost]:
    """The turns by people. Raters saw the thread, and a turn that is safe there may still swear."""
    for part in ("train", "dev", "test"):
        threads: Any = srsly.read_jsonl(folder / f"{part}.jsonl")
        for turn in (turn for thread in threads for turn in thread["reddit_thread"]):
            text = html.unescape(turn["text"]).strip().removeprefix("Title: ")
            yield GradedPost(text, "toxichat", {TOXIC: float(turn["offense_label"] != "Safe")})


def read_github(folder: Path) -> Iterator[GradedPost]:
    """Comments that are only impatient or bitter, and those without a label, are left out."""
    for row in read_rows(folder / "annotated_comment_level.csv"):
        kind = row["tbdf"].lower()
        if kind == "none" or kind.startswith(_ABUSIVE_KINDS):
            yield GradedPost(row["comment_body"], "github", {TOXIC: float(kind != "none")})
    for row in read_rows(folder / "both_t_data.csv"):
        if row["label"]:
            yield GradedPost(row["text"], "github", {TOXIC: float(row["label"] == "True")})


def read_multilingual(folder: Path, language: str) -> tuple[list[GradedPost], list[GradedPost]]:
    """The comments in this language, and the clean ones in others, which must not be flagged."""
    own, others = [], []
    for row in read_rows(folder / "validation.csv"):
        text, toxic = row["comment_text"], float(row["toxic"])
        if row["lang"] == language:
            own.append(_post(text, "spanish_wikipedia", {TOXIC: toxic}))
        elif not toxic:
            others.append(clean_post(text, "other_languages"))
    return own, others


def read_goemotions(folder: Path) -> Iterator[GradedPost]:
    """Ordinary informal posts, with no label of toxicity."""
    for row in read_folder(folder, ["text", "emotions", "id"]):
        if "[RELIGION]" not in row["text"]:
            yield GradedPost(row["text"].replace("[NAME]", "Sam"), "goemotions", {})


def read_rude_words(folder: Path) -> Iterator[GradedPost]:
    """Each word as a post of its own. The mild ones are too often innocent."""
    for row in read_rows(folder / "profanity_en.csv"):
        if row["severity_description"] != "Mild":
            yield marked_post(word := row["text"], "rude_words", [(0, len(word), None)])


def read_tweets(folder: Path) -> Iterator[GradedPost]:
    """The hateful tweets of Davidson et al., and those that no rater found offensive.

    Their "offensive" class is left out, because it over-flags African-American English.
    """
    for row in read_rows(folder / "labeled_data.csv"):
        text = " ".join(_TWITTER_MARKUP.sub("", html.unescape(row["tweet"])).split())
        hateful = int(row["hate_speech"]) / int(row["count"])
        if int(row["neither"]) == int(row["count"]):
            yield clean_post(text, "tweets")
        elif hateful > 0.5 and not int(row["neither"]):
            yield GradedPost(text, "tweets", {TOXIC: 1.0, IDENTITY_ATTACK: hateful})


def read_rewrites(folder: Path) -> Iterator[GradedPost]:
    """ParaDetox's pairs. Where a rewrite changes only a few words, those are the spans."""
    for row in read_rows(folder / "paradetox.tsv"):
        # Only the toxic side is lower-cased and tokenized, which would give its label away.
        toxic, neutral = (
            _SPACE_BEFORE_MARK.sub("", row[column].lower()) for column in ("toxic", "neutral1")
        )
        words = list(_WORD.finditer(toxic))
        matcher = SequenceMatcher(None, [word[0] for word in words], _WORD.findall(neutral))
        changed = [(i, j) for tag, i, j, *_ in matcher.get_opcodes() if tag != "equal" and i < j]
        post = GradedPost(toxic, "paradetox", {TOXIC: 1.0})
        if len(changed) == 1 and changed[0][1] - changed[0][0] < _MAX_REWRITTEN_WORDS:
            spans = [(words[i].start(), words[j - 1].end(), None) for i, j in changed]
            post = marked_post(toxic, post.source, spans)
        yield post
        # Many rewrites are still unkind.
        yield GradedPost(neutral, post.source, {})


def read_identity_templates(folder: Path) -> Iterator[GradedPost]:
    for row in read_rows(folder / "en_sentence_templates.csv"):
        toxic = float(row["toxicity"] == "toxic")
        yield _post(row["phrase"], "identity_templates", {TOXIC: toxic})
