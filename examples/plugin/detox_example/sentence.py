"""An auxiliary sentence of the words in capitals, which an uncased encoder cannot see."""

from collections.abc import Sequence
from typing import Any

from spacy.tokens import Doc
from spacy.util import registry

from detox_spacy import SentenceBuilder


class ShoutedWords:
    def __init__(self, min_length: int) -> None:
        self.min_length = min_length

    def fit(self, docs: Sequence[Doc], positive: Sequence[bool], /) -> dict[str, Any]:
        """Capitals that inoffensive posts use, such as acronyms, are not shouting."""
        calm = (doc for doc, offensive in zip(docs, positive, strict=True) if not offensive)
        return {"ordinary": sorted({word for doc in calm for word in self._capitals(doc)})}

    def load(self, state: dict[str, Any], /) -> None:
        self.ordinary = set(state["ordinary"])

    def __call__(self, docs: Sequence[Doc], /) -> Sequence[str | None]:
        return [
            " ".join(word for word in self._capitals(doc) if word not in self.ordinary) or None
            for doc in docs
        ]

    def _capitals(self, doc: Doc) -> list[str]:
        return [token.text for token in doc if token.is_upper and len(token) >= self.min_length]


@registry.misc("example.ShoutedWords.v1")
def make_shouted_words(*, min_length: int = 3) -> SentenceBuilder:
    return ShoutedWords(min_length)
