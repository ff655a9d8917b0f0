"""Parts of posts. Alone they are real text of every tone, for the teacher to label."""

from collections.abc import Sequence
from random import Random

import regex

from ..corpora.graded import GradedPost

_SENTENCE = regex.compile(r"[^.!?\n]{12,}[.!?]*")
_CHAT_WORDS = 7
_SPLICED_WORDS = 14


def take_sentence(post: GradedPost, random: Random) -> GradedPost | None:
    sentences = _SENTENCE.findall(post.text)
    return post.reworded(random.choice(sentences).strip()) if len(sentences) > 1 else None


def take_fragment(post: GradedPost, random: Random) -> GradedPost | None:
    """As short as a line of chat."""
    words = post.text.split()
    start = random.randrange(len(words))
    return post.reworded(" ".join(words[start : start + random.randint(1, _CHAT_WORDS)]))


def splice(texts: Sequence[str], post: GradedPost, random: Random) -> GradedPost | None:
    """The start of the post, and the end of one of `texts`."""
    start = post.text.split()[: random.randint(1, _SPLICED_WORDS)]
    end = random.choice(texts).split()[-random.randint(1, _SPLICED_WORDS) :]
    return post.reworded(" ".join(start + end))
