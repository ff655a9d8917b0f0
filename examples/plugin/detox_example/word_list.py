"""A component that scores a community's own words, as one member of a span ensemble."""

from dataclasses import dataclass

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc

from detox_spacy import ScoredRanges


@dataclass
class WordList:
    name: str
    words: frozenset[str]

    def __call__(self, doc: Doc) -> Doc:
        ranges = np.array([(token.idx, token.idx + len(token)) for token in doc])
        scores = np.array([float(token.lower_ in self.words) for token in doc])
        ScoredRanges(ranges=ranges, scores={"toxic": scores}).to_doc(doc, self.name)
        return doc


@Language.factory("example_word_list", default_config={"words": []})
def make_word_list(nlp: Language, name: str, *, words: list[str]) -> WordList:
    return WordList(name, frozenset(word.lower() for word in words))
