"""Each language's ordinary words, for reading a post where no pipeline's own words are at hand.

The files in `words/` hold the common words of the shipped pipelines, the most frequent first.
"""

from functools import cache
from importlib.resources import files

# Spanish posts are full of English.
_FILES = {"en": ("en",), "es": ("es", "en")}


@cache
def load_common_words(language: str) -> tuple[str, ...]:
    """There are none for another language."""
    folder = files(__package__) / "words"
    texts = ((folder / f"{name}.txt").read_text("utf-8") for name in _FILES.get(language, ()))
    return tuple(dict.fromkeys(word for text in texts for word in text.split()))
