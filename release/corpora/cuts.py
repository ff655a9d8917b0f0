"""New texts that are cut from posts. They are real text of every tone, for teachers to label."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import islice
from random import Random

import regex

from detox_spacy.corpora.graded import GradedPost

from ..settings import Cut
from .held_out import key

_SENTENCE = regex.compile(r"[^.!?\n]{12,}[.!?]*")
_WORD = regex.compile(r"\p{L}+")
_CHAT_WORDS = 7
# A kind that suits too few posts stops short after so many tries for each cut.
_TRIES = 12


def take_sentence(text: str, random: Random) -> str:
    return random.choice(_SENTENCE.findall(text) or [text]).strip()


def take_fragment(text: str, random: Random) -> str:
    """As short as a line of chat."""
    words = text.split()
    start = random.randrange(len(words))
    return " ".join(words[start : start + random.randint(1, _CHAT_WORDS)])


def swap_rude_words(ranked: Sequence[str], rude: set[str], text: str, random: Random) -> str:
    """Without its rude word, a post shows that its topic and dialect are harmless."""
    is_removed = random.random() < 0.5

    def change(match: regex.Match) -> str:
        if match[0].lower() not in rude:
            return match[0]
        # The frequent words lead the list, and the teachers know them best.
        return "" if is_removed else ranked[int(len(ranked) * random.random() ** 2)]

    return _WORD.sub(change, text)


def cut_posts(
    posts: Sequence[GradedPost],
    counts: Mapping[Cut, int],
    *,
    rude: Sequence[str],
    held_out: set[str],
    random: Random,
) -> Iterator[GradedPost]:
    kinds: dict[Cut, Callable[[str, Random], str]] = {
        "sentence": take_sentence,
        "fragment": take_fragment,
        "rude word": partial(swap_rude_words, rude, set(rude)),
    }
    for kind, count in counts.items():
        tried = ((p, kinds[kind](p.text, random)) for p in random.choices(posts, k=_TRIES * count))
        # Cutting a post can turn it into a held-out one.
        new = (
            GradedPost(text, post.source, {})
            for post, text in tried
            if (own := key(text)) not in ("", key(post.text)) and own not in held_out
        )
        yield from islice(new, count)
