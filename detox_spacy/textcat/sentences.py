"""The auxiliary sentences of Sánchez-Vega and López-Monroy (2021)."""

from collections.abc import Sequence
from typing import Any, Protocol

import numpy as np
from spacy.tokens import Doc, Token
from spacy.util import registry

from ..extras import import_sklearn
from ..text.duplicates import duplicate_key

# spaCy saves JSON with few digits, and the last bit decides between equally near posts.
_IDF_DECIMALS = 6


class SentenceBuilder(Protocol):
    """Gives each post its second sentence, or None to have the post read alone."""

    def fit(self, docs: Sequence[Doc], positive: Sequence[bool], /) -> dict[str, Any]:
        """Learn from the training posts. The result is saved as JSON and handed to `load`."""

    def load(self, state: dict[str, Any], /) -> None: ...

    def __call__(self, docs: Sequence[Doc], /) -> Sequence[str | None]: ...


def _words(doc: Doc) -> list[Token]:
    return [token for token in doc if any(char.isalnum() for char in token.text)]


def _content_words(doc: Doc) -> list[str]:
    return [token.lower_ for token in _words(doc) if not token.is_stop]


class FixedSentence:
    def __init__(self, sentence: str | None) -> None:
        self.sentence = sentence

    def fit(self, docs: Sequence[Doc], positive: Sequence[bool], /) -> dict[str, Any]:
        return {}

    def load(self, state: dict[str, Any], /) -> None:
        """There is nothing to learn."""

    def __call__(self, docs: Sequence[Doc], /) -> Sequence[str | None]:
        return [self.sentence] * len(docs)


@registry.misc("detox.NeighbourSentence.v1")
class NeighbourSentence:
    """S2KNNC: the k-th nearest training post of one class. The pipeline stores those posts."""

    def __init__(self, *, k: int = 1, positive: bool = True) -> None:
        if k < 1:
            raise ValueError(f"k must be at least 1, not {k}.")
        self.k = k
        self.positive = positive

    def fit(self, docs: Sequence[Doc], positive: Sequence[bool], /) -> dict[str, Any]:
        words = [_content_words(doc) for doc in docs]
        # One copy of each post, so that there is only one to skip. A post of stop words alone is
        # left out: its vector is zero, which lies nearer to most posts than any real neighbour.
        pool = {
            duplicate_key(doc.text): (doc.text, content)
            for doc, content, label in zip(docs, words, positive, strict=True)
            if label == self.positive and content
        }
        self._check_pool(len(pool))
        tfidf = import_sklearn("feature_extraction.text").TfidfVectorizer(analyzer=list).fit(words)
        return {
            "positive": self.positive,
            "vocabulary": tfidf.get_feature_names_out().tolist(),
            "idf": tfidf.idf_.round(_IDF_DECIMALS).tolist(),
            "texts": [text for text, _ in pool.values()],
            "words": [content for _, content in pool.values()],
        }

    def _check_pool(self, size: int) -> None:
        if size <= self.k:
            raise ValueError(
                f"k = {self.k} needs at least {self.k + 1} distinct "
                f"{'positive' if self.positive else 'negative'} training posts with a word that "
                f"is not a stop word, and there are {size}. Lower k, or add posts."
            )

    def load(self, state: dict[str, Any], /) -> None:
        if state["positive"] != self.positive:
            raise ValueError("The saved neighbours are of the other class. Train a new pipeline.")
        self._check_pool(len(state["texts"]))
        self._texts = state["texts"]
        self._keys = [duplicate_key(text) for text in self._texts]
        self._tfidf = import_sklearn("feature_extraction.text").TfidfVectorizer(
            analyzer=list, vocabulary=state["vocabulary"]
        )
        self._tfidf.idf_ = np.round(state["idf"], _IDF_DECIMALS)
        self._index = import_sklearn("neighbors").NearestNeighbors(
            algorithm="brute", metric="euclidean"
        )
        self._index.fit(self._tfidf.transform(state["words"]))

    def __call__(self, docs: Sequence[Doc], /) -> Sequence[str | None]:
        vectors = self._tfidf.transform(_content_words(doc) for doc in docs)
        nearest = self._index.kneighbors(vectors, self.k + 1, return_distance=False)
        sentences = []
        for doc, candidates in zip(docs, nearest, strict=True):
            # A training post that met itself in the pool would be told its own label.
            key = duplicate_key(doc.text)
            others = [i for i in candidates if self._keys[i] != key]
            sentences.append(self._texts[others[self.k - 1]])
        return sentences


@registry.misc("detox.ChiSquareSentence.v1")
class ChiSquareSentence:
    """S2ChiN: those of the post's words that are among the top n by chi-square."""

    def __init__(self, *, n: int = 600) -> None:
        if n < 1:
            raise ValueError(f"n must be at least 1, not {n}.")
        self.n = n

    def fit(self, docs: Sequence[Doc], positive: Sequence[bool], /) -> dict[str, Any]:
        counter = import_sklearn("feature_extraction.text").CountVectorizer(analyzer=list)
        counts = counter.fit_transform([token.lower_ for token in _words(doc)] for doc in docs)
        statistic, _ = import_sklearn("feature_selection").chi2(counts, positive)
        # The stable sort leaves ties in alphabetical order.
        best = np.argsort(-statistic, kind="stable")[: self.n]
        return {"n": self.n, "words": counter.get_feature_names_out()[best].tolist()}

    def load(self, state: dict[str, Any], /) -> None:
        if self.n > state["n"]:
            raise ValueError(f"n is {self.n}, but only the top {state['n']} words were saved.")
        self._top_words = frozenset(state["words"][: self.n])

    def __call__(self, docs: Sequence[Doc], /) -> Sequence[str | None]:
        return [" ".join(t.text for t in doc if t.lower_ in self._top_words) for doc in docs]


@registry.misc("detox.NoSentence.v1")
def make_no_sentence() -> SentenceBuilder:
    """The baseline: the post alone."""
    return FixedSentence(None)


@registry.misc("detox.QuestionSentence.v1")
def make_question_sentence(*, question: str = "Es ofensivo?") -> SentenceBuilder:
    """S2Q: the same question for every post."""
    return FixedSentence(question)
