"""Reads every source, and parts its training posts from its dev and test posts."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from random import Random
from typing import NamedTuple

from detox_spacy.corpora.graded import GradedPost

from ..settings import Settings
from . import hate, held_out, perspective, public
from .held_out import key
from .rated import read_rated
from .written import read_comments, read_identities

# Each folder of assets, with its reader and the number of its posts that join the dev set.
_PUBLIC = {
    "civil_comments": (public.read_civil_comments, 700),
    "jigsaw_wikipedia": (public.read_jigsaw, 1100),
    "wikipedia_context": (public.read_wikipedia, 0),
    "real_toxicity_prompts": (perspective.read_web_sentences, 600),
    "jigsaw_sentences": (public.read_jigsaw_sentences, 0),
    "toxichat": (public.read_toxichat, 600),
    "github_comments": (public.read_github, 500),
    "davidson": (public.read_tweets, 200),
    "convabuse": (hate.read_convabuse, 300),
    "sbic": (hate.read_sbic, 400),
    "dynahate": (hate.read_dynahate, 500),
    "hatemoji_build": (hate.read_hatemoji, 200),
    "cad": (hate.read_cad, 0),
    "gab_hate": (hate.read_gab, 0),
    "edos": (hate.read_edos, 0),
    "measuring_hate": (hate.read_measuring_hate, 0),
    "hatexplain": (hate.read_hatexplain, 0),
    "paradetox": (public.read_rewrites, 0),
    "goemotions": (public.read_goemotions, 0),
    "profanity_list": (public.read_rude_words, 0),
}
_IDENTITY_TEMPLATES = 4000
_OWN_DEV = 500
_COMMUNITY_DEV = 1000
# About what one window of the reader holds.
_MAX_LENGTH = 1000
# Written on purpose, and so perhaps after the functional tests.
WRITTEN = ("dynahate", "hatemoji", "identity_templates", "model_written", "rude_words")
# The sources that are not in English.
SPANISH = (
    "spanish_wikipedia",
    "model_written_spanish",
    "model_written_spanish_identities",
    "model_written_spanish_informal",
    "model_written_spanish_words",
    "spanish_community",
    "spanish_pool",
)
FOREIGN = (*SPANISH, "other_languages")


class Sources(NamedTuple):
    """`held_out` has the key of every text that training must not see."""

    train: list[GradedPost]
    dev: list[GradedPost]
    tests: dict[str, list[GradedPost]]
    held_out: set[str]


def _draw(posts: Iterable[GradedPost], count: int, random: Random) -> list[GradedPost]:
    """Distinct posts, and a fifth of them at most."""
    distinct = _distinct(posts, set())
    return random.sample(distinct, min(count, len(distinct) // 5))


def _distinct(posts: Iterable[GradedPost], excluded: set[str]) -> list[GradedPost]:
    kept: dict[str, GradedPost] = {}
    for post in posts:
        if len(post.text) <= _MAX_LENGTH and (own := key(post.text)) and own not in excluded:
            kept.setdefault(own, post)
    return list(kept.values())


def _with_spans(post: GradedPost) -> GradedPost:
    """A post of the dev set is scored on its spans, if one labeller has marked them all."""
    return replace(post, ranges=post.marked_ranges())


def read_sources(
    settings: Settings,
    assets: Path,
    *,
    community: Sequence[GradedPost],
    pool: Iterable[str],
    random: Random,
) -> Sources:
    """Where sources share a post, the first keeps it, so those with the fullest labels lead."""
    # The user's posts are in the pipeline's language, which the baseline may not read.
    prefix = "" if settings.language == "en" else "spanish_"
    community = [replace(post, source=prefix + post.source) for post in community]
    rated = read_rated(assets / "toxic_spans")
    own, others = public.read_multilingual(assets / "jigsaw_multilingual", settings.language)
    templates = public.read_identity_templates(assets / "identity_templates")
    train = [*community, *rated["all"], *own]
    train += (post for folder in settings.written for post in read_comments(folder, "train"))
    dev = list(rated["dev"])
    for folder, (read, dev_size) in _PUBLIC.items():
        train += (posts := list(read(assets / folder)))
        dev += _draw(posts, dev_size, random) if dev_size else []
    train += public.read_news_pool(assets / "civil_comments")
    train += [*others, *_draw(templates, _IDENTITY_TEMPLATES, random)]
    train += (GradedPost(text, f"{prefix}pool", {}) for text in pool)

    tests = {"test": rated["test"], **held_out.read_english_tests(assets)}
    tested = {key(post.text) for post in rated["test"] + rated["trial"]} | held_out.read_keys(
        assets
    )
    whole_comments = " ".join(key(post.text) for post in rated["test"] + rated["trial"] + dev)
    written = read_comments(settings.written[-1], "dev")
    if settings.language != "en":
        tested |= {key(post.text) for post in dev}
        dev, written = _draw(own, _OWN_DEV, random), list(map(_with_spans, written))
        tests = held_out.read_hatecheck(assets / "hatecheck" / "hatecheck_cases_final_spanish.csv")
        tests["test"] = list(map(_with_spans, read_comments(settings.written[-1], "test")))
        tested |= {key(post.text) for post in tests["test"]}
    # These are harder than natural traffic, so a threshold fitted on them would be too strict.
    written = [replace(post, weight=0) for post in written]
    dev = _distinct(chain(dev, written, _draw(community, _COMMUNITY_DEV, random)), tested)
    unseen = tested | {key(post.text) for post in dev}

    wording = held_out.Templates(assets, map(read_identities, settings.written))
    original = (
        post
        for post in train
        if not (post.source.startswith(WRITTEN) and wording.are_followed_by(post.text))
        and not (post.source == "jigsaw_sentences" and key(post.text) in whole_comments)
    )
    return Sources(_distinct(original, unseen), random.sample(dev, len(dev)), tests, unseen)
