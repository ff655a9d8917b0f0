"""Draws the training corpora from the sources. Each is read once, so repeats are varied."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from random import Random

import regex

from detox_spacy.corpora.splits import without
from detox_spacy.labels import POST_CUTOFF, SEVERITY, TOXIC, TYPES

from .counterfactuals import swap_identities
from .disguises import disguise
from .graded import GradedPost, clean_post
from .sources import Sources

_SENTENCE = regex.compile(r"[^.!?\n]{25,}[.!?]+")
_DISGUISED_SHARE = 0.12
_COMMUNITY_COPIES = 3
# A long post costs more to train on than it teaches.
_SHORT = 300


def _draw(posts: Iterable[GradedPost], size: int, random: Random) -> list[GradedPost]:
    posts = list(posts)
    return random.sample(posts, min(size, len(posts)))


def _short(posts: Iterable[GradedPost]) -> list[GradedPost]:
    return [post for post in posts if len(post.text) <= _SHORT]


def _medium(posts: Iterable[GradedPost]) -> list[GradedPost]:
    return [post for post in posts if len(post.text) <= 2 * _SHORT]


def _by_label(posts: Sequence[GradedPost]) -> tuple[list[GradedPost], list[GradedPost]]:
    return [p for p in posts if p.is_toxic], [p for p in posts if not p.is_toxic]


def _unmarked_sentences(posts: Iterable[GradedPost]) -> Iterator[GradedPost]:
    """Nearly every news comment in the data is toxic, so their topic alone would be a clue."""
    for post in posts:
        if post.marks[TOXIC].max() == 1:
            for match in _SENTENCE.finditer(post.text):
                if not post.marks[SEVERITY][slice(*match.span())].any():
                    yield clean_post(match[0].strip(), post.source, doubt=0.1)


def _vary(post: GradedPost, random: Random) -> GradedPost:
    """Whether a post ends in a full stop differs by source, and must not decide its label."""
    if random.random() < _DISGUISED_SHARE:
        post = disguise(post, random)
    if post.text[-1] == "." and len(post.text) > 1 and random.random() < 0.25:
        post = post.rewrite(len(post.text) - 1, len(post.text), "")
    return replace(post, ranges=None)


def mix(sources: Sources, random: Random) -> list[GradedPost]:
    train = sources.train
    spans = [post for post in train["toxic spans"] if TOXIC in post.marks]
    civil_toxic, civil_clean = _by_label(train["civil comments"])
    wiki_toxic, wiki_clean = _by_label(train["wikipedia"])
    real_clean = _short(civil_clean + wiki_clean + _by_label(train["tweets"])[1])
    posts = [
        *spans,
        *_medium(spans),
        *_short(post for post in train["toxic spans"] if TOXIC not in post.marks),
        *_draw(_unmarked_sentences(spans), 3000, random),
        *civil_clean,
        *_short(civil_clean),
        *_medium(civil_toxic),
        *_short(wiki_toxic) * 2,
        *_draw(_short(wiki_clean), 6000, random),
        *train["tweets"],
        *train["paradetox"][:7000],
        *_draw(train["identity templates"], 1500, random),
        *train["written"],
        *_draw(swap_identities(real_clean, sources.identities, random), 1500, random),
        *_draw(swap_identities(_short(spans), sources.identities, random), 700, random),
        *train["community"] * _COMMUNITY_COPIES,
    ]
    return _finish(posts, sources, random)


def mix_for_teachers(sources: Sources, random: Random) -> list[GradedPost]:
    """Half the size of the first pass, as a teacher costs at least twice as much a word."""
    train = sources.train
    posts = [
        *(post for post in train["toxic spans"] if TOXIC in post.marks),
        *_short(train["civil comments"]),
        *_draw(_short(train["wikipedia"]), 600, random),
        *_draw(train["tweets"], 1200, random),
        *train["comments"],
        *_draw(train["written"], 2000, random),
        *train["community"],
    ]
    return _finish(posts, sources, random)


def mix_second_pass(
    sources: Sources,
    written: Sequence[GradedPost],
    comments: Sequence[GradedPost],
    pool: Iterable[str],
    random: Random,
) -> list[GradedPost]:
    """Comments, rare types and hard negatives are common here, and teachers label much of it."""
    train = sources.train
    spans = [post for post in train["toxic spans"] if TOXIC in post.marks]
    civil_toxic, civil_clean = _by_label(train["civil comments"])
    unlabelled = without(map(_unlabelled, pool), sources.held_out)
    half_taught = [
        *[*train["comments"], *comments] * 2,
        *_medium(spans),
        *_short(post for post in train["toxic spans"] if TOXIC not in post.marks),
        *_short(civil_toxic),
        *_medium(civil_clean),
        *train["paradetox"][7000:10000],
    ]
    taught = [
        *_medium(unlabelled),
        *_draw(_sentences([*unlabelled, *train["civil comments"]]), 6000, random),
    ]
    posts = [
        *(replace(post, teacher_weight=0.5) for post in half_taught),
        *taught,
        *filter(_has_rare_type, _short(spans) + civil_toxic),
        *_draw(_short(train["wikipedia"]), 1500, random),
        *_draw(train["tweets"], 1500, random),
        *_draw(train["written"], 5000, random),
        *written,
        *_pairs([*written, *train["written"]], _draw(_short(civil_clean), 400, random), random),
        *train["community"] * _COMMUNITY_COPIES,
    ]
    return _finish(posts, sources, random)


def _unlabelled(text: str) -> GradedPost:
    return GradedPost(text, "pool", {}, teacher_weight=1.0)


def _sentences(posts: Iterable[GradedPost]) -> Iterator[GradedPost]:
    """Alone, the sentences of long comments are real posts of every tone between clean and rude."""
    for post in posts:
        if len(post.text) > _SHORT:
            yield from (_unlabelled(sentence.strip()) for sentence in _SENTENCE.findall(post.text))


def _pairs(
    written: Sequence[GradedPost], real: Sequence[GradedPost], random: Random
) -> Iterator[GradedPost]:
    """Raters tend to mark only a post's worst words, and a threat beside an insult still counts."""
    by_source: dict[str, list[GradedPost]] = {}
    for post in written:
        by_source.setdefault(post.source, []).append(post)

    def pick() -> GradedPost:
        return random.choice(random.choice(list(by_source.values())))

    toxic = [post for post in written if post.is_toxic]
    for other in [*real, *(pick() for _ in range(len(written) // 20))]:
        first, second = random.sample([pick(), other], 2)
        yield first.followed_by(second)
    for _ in range(len(toxic) // 8):
        first, second = random.sample([random.choice(toxic), pick()], 2)
        yield first.followed_by(second)


def _has_rare_type(post: GradedPost) -> bool:
    return any(post.cats[label] >= POST_CUTOFF for label in TYPES if label != "insult")


def _finish(posts: Sequence[GradedPost], sources: Sources, random: Random) -> list[GradedPost]:
    # Cutting or changing a post can turn it into a held-out one.
    varied = without((_vary(post, random) for post in posts), sources.held_out)
    return random.sample(varied, len(varied))
