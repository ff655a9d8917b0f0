"""New texts that are cut from posts. They are real text of every tone, for teachers to label."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from random import Random

import regex

from detox_spacy.corpora.graded import GradedPost

from ..settings import Cut
from .held_out import key

_SENTENCE = regex.compile(r"[^.!?\n]{12,}[.!?]*")
_CHAT_WORDS = 7


def take_sentence(text: str, random: Random) -> str:
    return random.choice(_SENTENCE.findall(text) or [text]).strip()


def take_fragment(text: str, random: Random) -> str:
    """As short as a line of chat."""
    words = text.split()
    start = random.randrange(len(words))
    return " ".join(words[start : start + random.randint(1, _CHAT_WORDS)])


_KINDS: dict[Cut, Callable[[str, Random], str]] = {
    "sentence": take_sentence,
    "fragment": take_fragment,
}


def cut_posts(
    posts: Iterable[GradedPost], chances: Mapping[Cut, float], held_out: set[str]
) -> Iterator[GradedPost]:
    """A post's cuts depend on its text alone, so the teachers' saved scores stay of use."""
    for post in posts:
        random = Random(post.text)
        # Most sentences of a toxic post are harmless, which its label does not say.
        for kind, chance in [*chances.items()] * (1 + post.is_toxic):
            if random.random() < chance:
                text = _KINDS[kind](post.text, random)
                # Cutting a post can turn it into a held-out one.
                if (own := key(text)) not in ("", key(post.text)) and own not in held_out:
                    yield GradedPost(text, "cuts", {})
