"""The lists that the normalizer and the variants need, counted from training posts."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import regex

from detox_spacy.corpora.graded import GradedPost
from detox_spacy.labels import TOXIC

_WORDS = {
    language: regex.compile(rf"(?<![\w*@$])[{letters}]{{2,20}}(?![\w*@$])")
    for language, letters in (("en", "A-Za-z"), ("es", "A-Za-zÁÉÍÓÚÜÑáéíóúüñ"))
}
_STRETCHED = regex.compile(r"(.)\1\1")
# A word is common if it occurs once in so many words of its language, and at least twice.
_COMMON_RATE = 1_500_000
_MIN_RUDE_SHARE = 0.35
# Every word of a long span is marked, so only a span about as long as a word vouches for it.
_SPAN_SLACK = 8
_JARGON, _MAX_JARGON_COUNT = regex.compile(r"\b\p{L}{3,14}\b"), 2
_EMOJI = regex.compile(r"\p{Emoji_Presentation}")


def read_word_list(path: Path) -> list[str]:
    lines = path.read_text("utf-8").splitlines()
    return [line for line in lines if line and not line.startswith("#")]


def _rudeness(post: GradedPost, language: str) -> Iterator[tuple[str, float]]:
    """Each word, and how far this post's marks show it to be rude."""
    shares = np.nan_to_num(post.marks[TOXIC])
    changes = np.flatnonzero(np.diff(shares, prepend=-1, append=-1))
    for match in _WORDS[language].finditer(post.text):
        if share := float(shares[match.start()]):
            run = changes.searchsorted(match.start(), side="right")
            share *= changes[run] - changes[run - 1] <= len(match[0]) + _SPAN_SLACK
        yield match[0].lower(), share


def _count_common(posts: Sequence[GradedPost], language: str) -> list[str]:
    counts = Counter(_WORDS[language].findall(" ".join(post.text for post in posts).lower()))
    least = max(2, counts.total() / _COMMON_RATE)
    return [word for word, count in counts.most_common() if count >= least]


def count_words(by_language: Sequence[Sequence[GradedPost]], language: str) -> dict[str, list[str]]:
    """A word is rude if it is often marked. Each list has its most frequent words first."""
    rude: list[str] = []
    common: list[str] = []
    for posts in by_language:
        evidence = defaultdict(list)
        for post in (post for post in posts if TOXIC in post.marks):
            for word, rudeness in _rudeness(post, language):
                evidence[word].append(rudeness)
        # The added 1 asks more of a word that was seen only once or twice.
        found = {w: sum(e) for w, e in evidence.items() if sum(e) / (len(e) + 1) >= _MIN_RUDE_SHARE}
        # What is common in the pipeline's own language is no disguise of a foreign insult.
        taken = set(common)
        rude += sorted(
            (w for w in found if len(w) > 2 and w not in taken), key=lambda w: (-found[w], w)
        )
        common += _count_common(posts, language)
    return {
        kind: [word for word in dict.fromkeys(words) if not _STRETCHED.search(word)]
        for kind, words in (("rude", rude), ("common", common))
    }


def find_harmless(posts: Sequence[GradedPost]) -> dict[str, list[str]]:
    """The emoji of clean posts, and the words that are rare in those and in no toxic one."""
    clean, toxic = (" ".join(p.text for p in posts if p.is_toxic == kind) for kind in (False, True))
    counts, suspect = Counter(_JARGON.findall(clean.lower())), set(_JARGON.findall(toxic.lower()))
    jargon = [word for word, n in counts.items() if n <= _MAX_JARGON_COUNT and word not in suspect]
    return {"jargon": jargon, "emoji": _EMOJI.findall(clean)}
