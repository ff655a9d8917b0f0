from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from detox_spacy.encoders.passages import find_sentences, spread_doubt
from detox_spacy.encoders.wordpieces import Wordpieces

from ..families import unigram

CALM = "You are an a you are an a you."


@pytest.fixture(scope="module", params=["wordpiece", "unigram"])
def wordpieces(request, encoder):
    if request.param == "unigram":
        return Wordpieces(unigram().backend_tokenizer.to_str())
    return Wordpieces((Path(encoder) / "tokenizer.json").read_text("utf-8"))


def passage_of_idiot(wordpieces, text):
    _, ranges = wordpieces.split(text)
    doubt = np.array([float("idiot" in text[start:end]) for start, end in ranges])
    read = ranges[spread_doubt(doubt, text, ranges) > 0.5]
    return text[read[0, 0] : read[-1, 1]].strip()


@pytest.mark.parametrize("gap", [" ", "\n"])
def test_a_sentence_in_doubt_is_read_with_its_neighbours(wordpieces, gap):
    quoted = 'You are an a "you idiot."'
    text = gap.join([CALM] * 4 + [quoted] + [CALM] * 4)
    assert passage_of_idiot(wordpieces, text) == gap.join([CALM, quoted, CALM])


def test_a_short_post_is_read_whole(wordpieces):
    text = f"You are an idiot you are. {CALM} {CALM}"
    assert passage_of_idiot(wordpieces, text) == text


def test_a_text_without_punctuation_is_parted_between_words(wordpieces):
    before, after = passage_of_idiot(wordpieces, "xyz " * 200 + "idiot" + " xyz" * 200).split(
        "idiot"
    )
    for side in (before.split(), after.split()):
        assert set(side) == {"xyz"}
        assert 5 < len(side) < 25


@given(st.lists(st.sampled_from(["you ", "x" * 40, ". ", "!", "\n", "idiot? "]), min_size=20))
def test_no_sentence_is_tiny_or_huge(wordpieces, parts):
    _, ranges = wordpieces.split(text := "you are an idiot you are " + "".join(parts))
    bounds = [*find_sentences(text, ranges), len(ranges)]
    assert all(6 <= stop - start <= 32 for start, stop in pairwise(bounds))
