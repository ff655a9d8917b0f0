"""Reads every source, and parts its training posts from its dev and test posts."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from random import Random
from typing import NamedTuple, TypeVar

from detox_spacy.corpora import raters
from detox_spacy.corpora.posts import Post, read_posts
from detox_spacy.corpora.splits import without
from detox_spacy.corpora.toxic_spans import strict_dev
from detox_spacy.labels import TOXIC
from detox_spacy.text.duplicates import duplicate_key

from . import public
from .graded import RATED, GradedPost, grade
from .written import Identities, read_comments, read_identities, read_written

_COUNTER_SPEECH = ("counter_", "negate_neg")

Item = TypeVar("Item")


class Sources(NamedTuple):
    """`train` is by source. `held_out` has every text that training must not see."""

    train: dict[str, list[GradedPost]]
    dev: list[GradedPost]
    tests: dict[str, list[GradedPost]]
    held_out: list[GradedPost]
    identities: Identities


def _split(items: Sequence[Item], dev_size: int, random: Random) -> tuple[list[Item], list[Item]]:
    shuffled = random.sample(list(items), len(items))
    dev_size = min(dev_size, len(items) // 5)
    return shuffled[dev_size:], shuffled[:dev_size]


def _with_ratings(posts: Sequence[Post], rated: dict[str, GradedPost]) -> list[GradedPost]:
    """Posts with the spans to score, and the raters' types and severity where they are known."""
    return [
        replace(
            rated.get(post.text) or GradedPost(post.text, RATED, {TOXIC: 1.0}),
            ranges=post.ranges,
        )
        for post in posts
    ]


def read_sources(
    assets: Path, written: Path, community: Sequence[GradedPost], random: Random
) -> Sources:
    folder = assets / "toxic_spans"
    official = {name: read_posts(folder / f"tsd_{name}.csv") for name in ("train", "trial", "test")}
    rated = raters.read_rated_posts(folder)
    graded = {post.text: grade(post) for post in rated}
    strict = strict_dev(rated, chain(*official.values()))
    civil = public.read_civil_comments(assets / "civil_comments" / "civilcomments.csv")
    wikipedia = [
        post
        for name in ("gc.csv", "gn.csv")
        for post in public.read_wikipedia(assets / "wikipedia_context" / name)
    ]
    rewrites = _split(public.read_rewrites(assets / "paradetox" / "paradetox.tsv"), 150, random)
    templates = assets / "identity_templates" / "en_sentence_templates.csv"
    identities = read_identities(written)
    splits = {
        "toxic spans": (list(graded.values()), _with_ratings(strict, graded)),
        # Speed is measured on this file's first rows, where a model must not know the answers.
        "civil comments": (civil[len(civil) // 5 :], civil[: len(civil) // 5]),
        "wikipedia": _split(wikipedia, 500, random),
        "tweets": _split(public.read_tweets(assets / "davidson" / "labeled_data.csv"), 300, random),
        "paradetox": tuple(list(chain(*pairs)) for pairs in rewrites),
        "identity templates": (public.read_identity_templates(templates), []),
        "written": tuple(read_written(written / n, identities, random) for n in ("train", "dev")),
        "comments": tuple(read_comments(written / "comments" / n) for n in ("train", "dev")),
        "community": _split(community, 1000, random),
    }
    hatecheck, unscored = public.read_hatecheck(assets / "hatecheck" / "test_suite_cases.csv")
    tests = {
        "test": _with_ratings(official["test"], graded),
        "surge": public.read_surge(assets / "surge" / "toxicity_en.csv"),
        "hatecheck": hatecheck,
        "counter_speech": [post for post in unscored if post.source.startswith(_COUNTER_SPEECH)],
    }
    test_posts = [*chain(*tests.values()), *unscored, *_with_ratings(official["trial"], {})]
    dev = without(chain(*(dev for _, dev in splits.values())), test_posts)
    held_out = [*dev, *test_posts]
    keys = {duplicate_key(post.text) for post in held_out}
    train = {
        name: [post for post in posts if post.text.strip() and duplicate_key(post.text) not in keys]
        for name, (posts, _) in splits.items()
    }
    return Sources(train, [post for post in dev if post.text.strip()], tests, held_out, identities)
