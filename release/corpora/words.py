"""The normalizer's two word lists, counted from training posts."""

from collections import Counter
from collections.abc import Iterable, Iterator

import numpy as np
import regex

from detox_spacy.labels import TOXIC

from .graded import GradedPost

_WORD = regex.compile(r"(?<![\w*@$])[A-Za-z]{2,20}(?![\w*@$])")
_STRETCHED = regex.compile(r"(.)\1\1")
_MIN_COMMON_COUNT = 3
_MIN_RUDE_SHARE = 0.35
# Every word of a long span is marked, so only a span about as long as a word vouches for it.
_SPAN_SLACK = 8


def _rudeness(post: GradedPost) -> Iterator[tuple[str, float | None]]:
    """Each word, and how far this post shows it to be rude, if it shows anything."""
    shares = post.marks.get(TOXIC)
    changes = np.flatnonzero(np.diff([-1, *([] if shares is None else shares), -1]))
    for match in _WORD.finditer(post.text):
        if shares is None:
            # Slurs are rare in the posts with spans.
            yield match[0].lower(), 0.6 if post.cats.get("identity_attack", 0) > 0.5 else None
        else:
            run = changes.searchsorted(match.start(), side="right")
            is_short = changes[run] - changes[run - 1] <= len(match[0]) + _SPAN_SLACK
            yield match[0].lower(), shares[match.start()] * is_short


def count_words(posts: Iterable[GradedPost]) -> dict[str, list[str]]:
    """A word is rude if it is often marked. Each list has its most frequent words first."""
    counts: Counter[str] = Counter()
    evidence: dict[str, list[float]] = {}
    for post in posts:
        for word, rudeness in _rudeness(post):
            counts[word] += 1
            if rudeness is not None:
                evidence.setdefault(word, []).append(rudeness)
    # The added 1 asks more of a word that was seen only once or twice.
    rude = {w: sum(e) for w, e in evidence.items() if sum(e) / (len(e) + 1) >= _MIN_RUDE_SHARE}
    lists = {
        "rude": sorted((word for word in rude if len(word) > 2), key=lambda w: (-rude[w], w)),
        "common": [word for word, count in counts.most_common() if count >= _MIN_COMMON_COUNT],
    }
    return {kind: [w for w in words if not _STRETCHED.search(w)] for kind, words in lists.items()}
