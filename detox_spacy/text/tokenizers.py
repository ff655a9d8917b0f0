"""Tokenizers that keep `doc.text` and every character offset intact."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial

import regex
from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import DummyTokenizer, registry
from spacy.vocab import Vocab

from ..extras import import_train_extra

FindTokens = Callable[[str], Iterable[tuple[int, int]]]

# A flag, or a character with the accents, skin tones and joined emoji that belong to it.
GRAPHEME = (
    r"\p{Regional_Indicator}{2}"
    r"|\S(?:[\p{M}\p{Emoji_Modifier}\U000E0020-\U000E007F]|\u200d\p{Extended_Pictographic})*+"
)
# Apostrophes, stars and invisible characters stay inside a word: don't, f**k.
_WORD = r"[\p{L}\p{N}][\p{L}\p{N}\p{M}]*+(?:(?:['’]|\*{1,8}+|\p{Cf}++)[\p{L}\p{N}\p{M}]++)*+"
_TOKEN = regex.compile(f"{_WORD}|{GRAPHEME}")
# A token or a stretch of white space, and the one space that may follow a token.
_SPACED_TOKEN = regex.compile(rf"({_TOKEN.pattern}|\s+)( ?)")
# The same for the characters of most posts, in the standard library's faster engine.
_PLAIN_LETTER = "[0-9A-Za-zÀ-ÖØ-öø-ÿ]"
_PLAIN_TOKEN = re.compile(
    rf"({_PLAIN_LETTER}++(?:(?:['’]|\*{{1,8}}+){_PLAIN_LETTER}++)*+|\S|\s+)( ?)"
)
_NOT_PLAIN = re.compile(r"[^ -~\t\n\rÀ-ÿ¡¿‘’“”–—…]")


class OffsetTokenizer(DummyTokenizer):
    """Builds a Doc from token offsets. The text between tokens is kept as white space."""

    def __init__(self, vocab: Vocab, find_tokens: FindTokens) -> None:
        self.vocab = vocab
        self.find_tokens = find_tokens

    def __call__(self, text: str) -> Doc:
        words: list[str] = []
        spaces: list[bool] = []
        position = 0
        for start, end in self.find_tokens(text):
            if position < start:
                words.append(text[position:start])
                spaces.append(False)
            words.append(text[start:end])
            spaces.append(text.startswith(" ", end))
            position = end + spaces[-1]
        if position < len(text):
            words.append(text[position:])
            spaces.append(False)
        return Doc(self.vocab, words=words, spaces=spaces)


def find_linear_tokens(text: str) -> Iterator[tuple[int, int]]:
    return (match.span() for match in _TOKEN.finditer(text))


class LinearTokenizer(DummyTokenizer):
    """Gives what an `OffsetTokenizer` over `find_linear_tokens` would, in half the time."""

    def __init__(self, vocab: Vocab) -> None:
        self.vocab = vocab

    def __call__(self, text: str) -> Doc:
        # The tokens leave nothing between them, and a flat list is cheaper than `findall`'s pairs.
        parts = (_SPACED_TOKEN if _NOT_PLAIN.search(text) else _PLAIN_TOKEN).split(text)
        return Doc(self.vocab, words=parts[1::3], spaces=list(map(bool, parts[2::3])))


def find_treebank_tokens(text: str) -> Iterator[tuple[int, int]]:
    nltk = import_train_extra("nltk.tokenize", purpose="The Treebank tokenizer")
    # NLTK's span_tokenize raises on some runs of quotes, so the tokens are aligned here.
    # Treebank changes nothing but white space and double quotes, which become `` or ''.
    end = 0
    for token in nltk.TreebankWordTokenizer().tokenize(text):
        start = end
        while text[start].isspace():
            start += 1
        end = start + (1 if text[start] == '"' else len(token))
        yield start, end


def _create_tokenizer(nlp: Language, *, find_tokens: FindTokens) -> OffsetTokenizer:
    return OffsetTokenizer(nlp.vocab, find_tokens)


def _create_linear_tokenizer(nlp: Language) -> LinearTokenizer:
    return LinearTokenizer(nlp.vocab)


@registry.tokenizers("detox.LinearTokenizer.v1")
def make_linear_tokenizer() -> Callable[[Language], LinearTokenizer]:
    """Split at white space, punctuation and emoji, in time linear in the text."""
    return _create_linear_tokenizer


@registry.tokenizers("detox.TreebankTokenizer.v1")
def make_treebank_tokenizer() -> Callable[[Language], OffsetTokenizer]:
    """NLTK's Treebank tokenizer, as in Bansal et al. (2021)."""
    return partial(_create_tokenizer, find_tokens=find_treebank_tokens)
