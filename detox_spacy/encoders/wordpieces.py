"""A Hugging Face tokenizer as the encoders need it, without importing transformers."""

from collections.abc import Sequence
from functools import lru_cache

from tokenizers import Tokenizer

from ..arrays import Ranges, as_ranges
from .plain_words import PlainSplitter, is_bert, is_plain


class Wordpieces:
    """Splits text into wordpieces, and frames them with the encoder's special tokens."""

    def __init__(self, tokenizer_json: str) -> None:
        self.tokenizer_json = tokenizer_json
        self._tokenizer = Tokenizer.from_str(tokenizer_json)
        # Some tokenizer.json files cut and pad every text to 128 pieces.
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()
        # "[SEP]" typed in a post is text, not a control token.
        self._tokenizer.encode_special_tokens = True
        single, pair = self._tokenizer.encode("a"), self._tokenizer.encode("a", "a")
        self._templates = [
            list(zip(probe.sequence_ids, probe.ids, probe.type_ids, strict=True))
            for probe in (single, pair)
        ]
        self._plain = PlainSplitter(self._tokenizer) if is_bert(self._tokenizer) else None
        self.vocab_size = self._tokenizer.get_vocab_size()
        self.n_leading = single.sequence_ids.index(0)

    @staticmethod
    @lru_cache(maxsize=4)
    def of(tokenizer_json: str) -> "Wordpieces":
        return Wordpieces(tokenizer_json)

    def __reduce__(self) -> tuple[type, tuple[str]]:
        return type(self), (self.tokenizer_json,)

    def split(self, text: str) -> tuple[list[int], Ranges]:
        """The id and the character range of each piece."""
        if self._plain and is_plain(text):
            return self._plain.split(text)
        encoding = self._tokenizer.encode(text, add_special_tokens=False)
        return encoding.ids, as_ranges(encoding.offsets)

    def whole_words(self) -> list[str]:
        """The lower-case words that are one piece, in the vocabulary's order."""
        vocab = self._tokenizer.get_vocab()
        words = (self._tokenizer.decode([i]).strip() for i in sorted(vocab.values()))
        return [word for word in words if word.isascii() and word.isalpha() and word.islower()]

    def frame(self, *segments: Sequence[int]) -> tuple[list[int], list[int]]:
        """The input ids and segment ids for one sequence of pieces, or a pair."""
        ids: list[int] = []
        type_ids: list[int] = []
        previous = None
        for segment, special_id, type_id in self._templates[len(segments) - 1]:
            if segment is None:
                ids.append(special_id)
            elif segment != previous:
                ids += segments[segment]
            type_ids += [type_id] * (len(ids) - len(type_ids))
            previous = segment
        return ids, type_ids
