from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from detox_spacy.encoders.passages import find_passages
from detox_spacy.encoders.wordpieces import Wordpieces

from ..families import unigram

CALM = "You are an a you."


@pytest.fixture(scope="module", params=["wordpiece", "unigram"])
def wordpieces(request, encoder):
    if request.param == "unigram":
        return Wordpieces(unigram().backend_tokenizer.to_str())
    return Wordpieces((Path(encoder) / "tokenizer.json").read_text("utf-8"))


def passages(wordpieces, text, *, pairs=False):
    _, ranges = wordpieces.split(text)
    return [
        text[ranges[start, 0] : ranges[stop - 1, 1]].strip()
        for start, stop, is_pair in find_passages(text, ranges)
        if is_pair == pairs
    ]


@pytest.mark.parametrize(("rude", "gap"), [("You idiot!", " "), ("you are an idiot", " \n")])
def test_a_sentence_is_read_alone_and_with_each_neighbour(wordpieces, rude, gap):
    text = f"{CALM} {rude}{gap}{CALM}"
    assert passages(wordpieces, text) == [CALM, rude, CALM]
    assert passages(wordpieces, text, pairs=True) == [f"{CALM} {rude}", f"{rude}{gap}{CALM}"]


@pytest.mark.parametrize(
    "quoted",
    ['"You are an idiot. You are." ', 'You are "an idiot you are". ', "> an idiot you are\n"],
)
def test_a_quotation_is_read_with_its_answer(wordpieces, quoted):
    assert passages(wordpieces, f"{quoted}{CALM} {CALM}") == [quoted + CALM, CALM]


def test_full_stops_between_words_part_no_sentence(wordpieces):
    assert passages(wordpieces, f"{CALM} you. are. an. idiot.") == [CALM, "you. are. an. idiot."]


def test_a_text_without_punctuation_is_parted_between_words_and_read_across_each_cut(wordpieces):
    text = "xyz " * 200
    parts = passages(wordpieces, text)
    assert {word for part in parts for word in part.split()} == {"xyz"}
    assert passages(wordpieces, text, pairs=True) == [" ".join(two) for two in pairwise(parts)]


@given(st.lists(st.sampled_from(["you ", "x" * 40, ". ", "!", "\n", "idiot? ", ' "', "> "])))
def test_the_sentences_cover_each_piece_once_and_none_is_huge(wordpieces, parts):
    _, ranges = wordpieces.split(text := "you " + "".join(parts))
    sentences = [range(i, j) for i, j, is_pair in find_passages(text, ranges) if not is_pair]
    assert [i for sentence in sentences for i in sentence] == list(range(len(ranges)))
    assert all(0 < len(sentence) <= 48 for sentence in sentences)
