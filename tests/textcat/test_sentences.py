import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from detox_spacy.text.duplicates import duplicate_key
from detox_spacy.textcat.sentences import (
    ChiSquareSentence,
    NeighbourSentence,
    make_no_sentence,
    make_question_sentence,
)

from ..samples import OFFENSIVE_POSTS, blank

NLP = blank("es")


def sentences(builder, texts, corpus=OFFENSIVE_POSTS):
    state = builder.fit(list(NLP.pipe(corpus)), list(corpus.values()))
    builder.load(json.loads(json.dumps(state)))
    return builder(list(NLP.pipe(texts)))


def test_fixed_sentences():
    assert sentences(make_no_sentence(), ["a", "b"]) == [None, None]
    assert sentences(make_question_sentence(), ["a"]) == ["Es ofensivo?"]


@pytest.mark.parametrize(
    ("k", "positive", "neighbour"),
    [
        (1, True, "el vecino es tonto"),
        (2, True, "tonto e idiota"),
        (1, False, "el vecino toca el piano"),
    ],
)
def test_the_kth_neighbour_of_a_class(k, positive, neighbour):
    builder = NeighbourSentence(k=k, positive=positive)
    assert sentences(builder, ["Mi VECINO, tan tonto"]) == [neighbour]


def test_stop_words_do_not_make_neighbours():
    corpus = {"es el que es": True, "es el que grita": True, "coche feo y sucio": True}
    builder = NeighbourSentence()
    assert sentences(builder, ["es el que es coche"], corpus) == ["coche feo y sucio"]


_posts = st.lists(st.sampled_from(["tonto", "Tonto!", "coche", "el", "😀"]), min_size=1, max_size=3)


@given(extra=st.dictionaries(_posts.map(" ".join), st.booleans()), k=st.integers(1, 3))
def test_no_training_post_gets_itself_or_a_copy(extra, k):
    corpus = {**OFFENSIVE_POSTS, **extra}
    neighbours = sentences(NeighbourSentence(k=k), corpus, corpus)
    for text, neighbour in zip(corpus, neighbours, strict=True):
        assert duplicate_key(neighbour) != duplicate_key(text)
        assert corpus[neighbour]


def test_too_few_neighbours_are_refused():
    with pytest.raises(
        ValueError, match=r"k = 4 needs at least 5 distinct positive .* there are 4"
    ):
        sentences(NeighbourSentence(k=4), [])


def test_chi_square_keeps_the_top_words_in_the_posts_order():
    texts = ["Tonto, el coche del idiota tonto", "el coche"]
    assert sentences(ChiSquareSentence(n=1), texts) == ["idiota", ""]
    assert sentences(ChiSquareSentence(n=2), texts) == ["Tonto idiota tonto", ""]
