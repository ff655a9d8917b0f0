"""Readers of the public sets that label whole posts."""

import html
from difflib import SequenceMatcher
from pathlib import Path

import regex

from detox_spacy.labels import TOXIC
from detox_spacy.tables.reading import read_table

from .graded import GradedPost, chance_of_majority, clean_post, marked_post

_CIVIL_TYPES = {
    "insult": "insult",
    "profanity": "obscene",
    "identity_attack": "identity_attack",
    "threat": "threat",
}
_TWITTER_MARKUP = regex.compile(r"\bRT\b|@\w+:?|https?://\S+|^[!\"\s]+")
_WORD = regex.compile(r"[\w*']+")
_SPACE_BEFORE_MARK = regex.compile(r" (?=[.,!?;:]|'\w|n't)")
_MAX_REWRITTEN_WORDS = 3


def read_civil_comments(path: Path) -> list[GradedPost]:
    posts = []
    for row in read_table(path, ["text", "toxicity", *_CIVIL_TYPES.values()]):
        text, toxic = row.text("text"), chance_of_majority(row.number("toxicity"))
        types = {label: chance_of_majority(row.number(key)) for label, key in _CIVIL_TYPES.items()}
        graded = GradedPost(text, "civil comments", {TOXIC: toxic, **types})
        posts.append(graded if toxic else clean_post(text, graded.source))
    return posts


def read_wikipedia(path: Path) -> list[GradedPost]:
    return [
        GradedPost(row.text("text"), "wikipedia", {TOXIC: 1.0})
        if row.integer("label")
        else clean_post(row.text("text"), "wikipedia")
        for row in read_table(path, ["text", "label"])
    ]


def read_tweets(path: Path) -> list[GradedPost]:
    """The hateful tweets of Davidson et al., and those that no rater found offensive.

    Their "offensive" class is left out, because it over-flags African-American English.
    """
    posts = []
    for row in read_table(path, ["tweet", "count", "hate_speech", "neither"]):
        text = " ".join(_TWITTER_MARKUP.sub("", html.unescape(row.text("tweet"))).split())
        hateful = row.integer("hate_speech") / row.integer("count")
        if row.integer("neither") == row.integer("count"):
            posts.append(clean_post(text, "tweets"))
        elif hateful > 0.5 and not row.integer("neither"):
            posts.append(GradedPost(text, "tweets", {TOXIC: 1.0, "identity_attack": hateful}))
    return posts


def read_rewrites(path: Path) -> list[tuple[GradedPost, GradedPost]]:
    """ParaDetox's pairs. Where a rewrite changes only a few words, those are the spans."""
    pairs = []
    for row in read_table(path, ["toxic", "neutral1"]):
        # Only the toxic side is lower-cased and tokenized, which would give its label away.
        toxic, neutral = (
            _SPACE_BEFORE_MARK.sub("", row.text(column).lower()) for column in ("toxic", "neutral1")
        )
        words = list(_WORD.finditer(toxic))
        matcher = SequenceMatcher(None, [word[0] for word in words], _WORD.findall(neutral))
        changed = [(i, j) for tag, i, j, *_ in matcher.get_opcodes() if tag != "equal" and i < j]
        post = GradedPost(toxic, "paradetox", {TOXIC: 1.0})
        if len(changed) == 1 and changed[0][1] - changed[0][0] < _MAX_REWRITTEN_WORDS:
            spans = [(words[i].start(), words[j - 1].end(), None) for i, j in changed]
            post = marked_post(toxic, post.source, spans)
        # Many rewrites are still unkind.
        pairs.append((post, clean_post(neutral, post.source, doubt=0.2)))
    return pairs


def read_identity_templates(path: Path) -> list[GradedPost]:
    return [
        GradedPost(row.text("phrase"), "identity templates", {TOXIC: 1.0})
        if row.text("toxicity") == "toxic"
        else clean_post(row.text("phrase"), "identity templates")
        for row in read_table(path, ["phrase", "toxicity"])
    ]


def read_surge(path: Path) -> list[GradedPost]:
    return [
        GradedPost(row.text("text"), "surge", {TOXIC: float(row.text("is_toxic") == "Toxic")})
        for row in read_table(path, ["text", "is_toxic"])
    ]


def read_hatecheck(path: Path) -> tuple[list[GradedPost], list[GradedPost]]:
    """The hateful cases and innocent mentions, then the rest: toxic or not, but not hateful."""
    scored: list[GradedPost] = []
    rest: list[GradedPost] = []
    for row in read_table(path, ["test_case", "functionality", "label_gold", "target_ident"]):
        hateful, kind = row.text("label_gold") == "hateful", row.text("functionality")
        cats = {TOXIC: float(hateful)}
        post = GradedPost(row.text("test_case"), kind, cats, identity=row.text("target_ident"))
        (scored if hateful or kind.startswith("ident_") else rest).append(post)
    return scored, rest
