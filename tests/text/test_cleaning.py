from inspect import signature

import pytest
from hypothesis import given
from hypothesis import strategies as st

from detox_spacy import View
from detox_spacy.arrays import as_ranges
from detox_spacy.text.cleaning import SwitchedCleaner
from detox_spacy.text.view import all_to_original

from ..samples import any_text, blank

NLP = blank(tokenizer="detox.TreebankTokenizer.v1")
SWITCHES = list(signature(SwitchedCleaner).parameters)


def clean(text, *switches, is_train=False):
    return SwitchedCleaner(**dict.fromkeys(switches, True))(NLP(text), is_train=is_train)


@pytest.mark.parametrize(
    ("switch", "text", "cleaned"),
    [
        ("expand_contractions", "I can't, he won’t, we're", "I can not, he will not, we are"),
        ("expand_contractions", "Won't it? DON'T", "Will not it? DO NOT"),
        ("expand_contractions", "it's Ann's, let's go", "it is Ann's, let us go"),
        ("drop_digits", "2 idi0ts.", " idits."),
        ("drop_full_stops", "No... 2.", "No 2"),
        ("lower_case", "İDIOT", "i\u0307diot"),
        ("split_tokens", "(don't!)", "( do n't ! )"),
        ("split_symbols", "🤣idiot🤣🤣 ok!", "🤣 idiot 🤣 🤣 ok!"),
        ("add_full_stop", "idiot\n", "idiot.\n"),
        ("add_full_stop", "idiot.", "idiot."),
    ],
)
def test_each_switch_acts_alone(switch, text, cleaned):
    assert clean(text, switch).text == cleaned
    assert clean(text).text == text


def test_full_stop_is_added_after_dropping_and_only_when_predicting():
    switches = "drop_full_stops", "add_full_stop"
    assert clean("Oh. No.", *switches).text == "Oh No."
    assert clean("Oh. No.", *switches, is_train=True).text == "Oh No"


def test_cleaned_words_map_back_to_what_was_typed():
    text = "İ can't stand 2 ID.I0TS"
    view = clean(text, *SWITCHES)
    assert view.text == "i\u0307 can not stand  idits."
    words = ["can", " not", "idits", "."]
    ranges = as_ranges([(view.text.index(w), view.text.index(w) + len(w)) for w in words])
    assert [text[a:b] for a, b in view.to_original(ranges)] == ["ca", "n't", "ID.I0TS", ""]


@given(text=any_text, switches=st.sets(st.sampled_from(SWITCHES)))
def test_offsets_map_back_exactly(text, switches):
    view = clean(text, *switches)
    assert len(view.text) == len(view.starts) == len(view.ends)
    assert list(view.starts) == sorted(view.starts)
    accounted = set()
    for char, start, end in zip(view.text, view.starts, view.ends, strict=True):
        source = text[start:end]
        accounted.update(range(start, end))
        if not source:
            assert char in " ."
        elif len(source) == 1 and source.lower() not in "'’":
            assert char == source or ("lower_case" in switches and char in source.lower() + "ς")
        elif len(source) > 1:
            assert "expand_contractions" in switches
    for i in set(range(len(text))) - accounted:
        assert text[i].isdecimal() if text[i] != "." else "drop_full_stops" in switches


@given(texts=st.lists(any_text, max_size=4))
def test_views_map_back_together_as_each_does_alone(texts):
    views = [clean(text, *SWITCHES) for text in texts]
    ranges = [as_ranges([(i // 2, i) for i in range(len(view.text) + 1)]) for view in views]
    alone = [view.to_original(own).tolist() for view, own in zip(views, ranges, strict=True)]
    assert [mapped.tolist() for mapped in all_to_original(views, ranges)] == alone


def test_overlapping_edits_are_refused():
    with pytest.raises(ValueError, match="overlaps"):
        View.of("abcdef").edit([(0, 3, "x"), (2, 4, "y")])
