"""Tells prose from names, dates and addresses, and keeps account of what is not read."""

import re
from functools import lru_cache

import regex

_MAX_PATHS = 100
_SAMPLE_LENGTH = 300
_EXAMPLE_LENGTH = 50
# By the last word of a field's name.
_LAST_WORD = re.compile(r"(?:[A-Z]?[a-z]+|[A-Z]+)(?=[\W_\d]*$)")
_PROSE_FIELD = re.compile(
    "(?:title|subject|caption|description|summary|question|answer|reply|quote|note|bio|review"
    "|text|body|content|comment|message)s?"
)
_LABEL_FIELD = re.compile(
    r"(?:\w*name|author|user|from|to|by|sender|actor|member|participant|owner|channel|group|room"
    r"|date|\w*time|timestamp|at|on|created|updated|published|edited|id|url|link|path|file|source"
    r"|type|kind|label|tag|category|status|role|language|location|city|country|agent|device)s?"
)
# Scripts that put no spaces between words.
_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]{5}")
_LETTER = re.compile(r"[^\W\d_]")


@lru_cache(maxsize=4096)
def _fewest_words(field: str) -> int:
    last_word = found[0].lower() if (found := _LAST_WORD.search(field[-50:])) else ""
    return 1 if _PROSE_FIELD.fullmatch(last_word) else 5 if _LABEL_FIELD.fullmatch(last_word) else 2


def is_prose(text: str, field: str = "") -> bool:
    """Two words are, and so is one word of a title. A name or a date needs five."""
    sample, fewest = text.lstrip()[:_SAMPLE_LENGTH], _fewest_words(field)
    if len(words := sample.split()) < fewest:
        return fewest < 5 and not sample.isascii() and bool(_UNSPACED.search(sample))
    if fewest == 5:
        return sum(word.strip(".,!?").isalpha() for word in words) >= fewest
    return sum("://" not in word and bool(_LETTER.search(word)) for word in words) >= fewest


class Unread(dict[str, str]):
    """The paths of a file's prose that is in no post, each with its first text."""

    def add(self, path: str, text: str) -> None:
        self.setdefault(path if len(self) < _MAX_PATHS else "more paths", text[:_EXAMPLE_LENGTH])

    def add_prose(self, path: str, field: str, text: str) -> None:
        if path not in self and is_prose(text, field):
            self.add(path, text)
