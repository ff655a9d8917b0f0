"""BERT's wordpieces for plain ASCII, which is most cleaned text.

The tokenizers library gives the same, but spends most of its time on aligning each character.
"""

import re

import numpy as np
from tokenizers import Tokenizer
from tokenizers.models import WordPiece
from tokenizers.normalizers import BertNormalizer
from tokenizers.pre_tokenizers import BertPreTokenizer

from ..arrays import Ranges

_NOT_PLAIN = re.compile(r"[^ -~\t\n\r]")
_WORD_OR_MARK = re.compile(r"[A-Za-z0-9]+|[!-~]")


def is_bert(tokenizer: Tokenizer) -> bool:
    return (
        isinstance(tokenizer.normalizer, BertNormalizer)
        and isinstance(tokenizer.pre_tokenizer, BertPreTokenizer)
        and isinstance(tokenizer.model, WordPiece)
        and all(token.special for token in tokenizer.get_added_tokens_decoder().values())
    )


def is_plain(text: str) -> bool:
    return not _NOT_PLAIN.search(text)


class PlainSplitter:
    def __init__(self, tokenizer: Tokenizer) -> None:
        self._model, self._lowercase = tokenizer.model, tokenizer.normalizer.lowercase
        self._vocab = tokenizer.get_vocab(with_added_tokens=False)

    def split(self, text: str) -> tuple[list[int], Ranges]:
        ids: list[int] = []
        edges: list[int] = []
        find_id = self._vocab.get
        for word in _WORD_OR_MARK.finditer(text.lower() if self._lowercase else text):
            if (whole := find_id(word[0])) is not None:
                ids.append(whole)
                edges += word.span()
                continue
            for piece in self._model.tokenize(word[0]):
                ids.append(piece.id)
                edges += [word.start() + edge for edge in piece.offsets]
        return ids, np.array(edges, np.int32).reshape(-1, 2)
