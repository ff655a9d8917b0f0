"""Reading through markup that nobody has named."""

import pytest
from hypothesis import given

from detox_spacy.text.lexicon import Lexicon
from detox_spacy.text.normalizing import ChatNormalizer, Normalizer, SyntaxNormalizer
from detox_spacy.text.ranked_lexicon import RankedLexicon

from ..samples import any_markup, blank, marked

NLP = blank()
WORDS = ["idiot", "ass", "fuck"], ["class", "nice", "will", "hurt", "example", "user"]
LEXICON = Lexicon(*WORDS)
READER = ChatNormalizer(RankedLexicon(*WORDS), name_emoji=True)


def read(text, reader=READER):
    return " ".join(reader(NLP.make_doc(text), is_train=False).text.split())


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ('<a href="https://example.com/u/1">idiot</a>', "idiot"),
        ("https://example.com/a<br>idiot", "example a idiot"),
        ("id<i>i</i>ot", "idiot"),
        ('ID<span class="x">I</span>OT', "IDIOT"),
        ("id<!-- -->iot", "idiot"),
        ("1d[b]1[/b]0t", "idiot"),
        ("id[i](https://example.com)ot", "idiot"),
        ("id&#105;ot &amp; id&#x456;ot", "idiot & idiot"),
        ("id||iot||", "idiot||"),
        ("id**i**ot id`i`ot id\\iot", "idiot idiot idiot"),
        ("idiot.com witless.com", "idiot witless"),
        ("https://example.com/i-will-hurt-you?id=a55", "example i will hurt you"),
        ("nice<b>idiot</b>", "nice idiot"),
        ("i<b>will</b>hurt<b>you</b>", "i will hurt you"),
        ("cl<b>ass</b>", "class"),
        ("<you idiot> <b i will hurt you>", "<you idiot> <b i will hurt you>"),
        ('<img alt="i will hurt you">', '<img alt="i will hurt you">'),
        ("[quote=idiot]nice[/quote]", "[quote=idiot]nice"),
        ("f**k user_class 2**10 a<b", "fuck user_class 2**10 a<b"),
        ("nice🖕🏽🖕🏽🔪", "nice middle finger knife"),
        (f"idiot{'*' * 5000} nice", f"idiot{'*' * 32} nice"),
        (f"idiot {'a**b*' * 1000} nice", f"idiot {('a**b*' * 13)[:63]} nice"),
    ],
)
def test_syntax_neither_hides_a_word_nor_splits_one(typed, expected):
    assert read(typed) == read(typed, SyntaxNormalizer(LEXICON, name_emoji=True)) == expected


def test_a_phrase_in_any_attribute_is_read():
    assert read('<b x="i will hurt you"><b class="a b">') == '<b x="i will hurt you">'


def test_a_flood_of_stars_is_dropped_and_the_words_in_it_are_read():
    flooded = read(f"{'nice***** ' * 100}id*ot")
    assert flooded.count("*") < 64
    assert (flooded.count("nice"), flooded.split()[-1]) == (100, "idiot")


def test_a_stored_pipeline_reads_as_it_was_trained_to():
    assert read("id<i>i</i>ot 🖕 idiot.com", Normalizer(LEXICON)) == "id<i>i</i>ot"
    assert read("nice 🖕", SyntaxNormalizer(LEXICON, name_emoji=False)) == "nice"


def test_a_span_covers_the_word_as_typed(tiny):
    posts = ["What an id<i>i</i>ot", '<a href="/u/1">idiot</a>', "an id&#105;ot", "idiot.com"]
    spans = [marked(doc) for doc in tiny.pipe(posts)]
    assert spans == [["id<i>i</i>ot"], ["idiot"], ["id&#105;ot"], ["idiot"]]


@given(any_markup)
def test_the_map_back_stays_in_order_and_in_the_text(text):
    view = READER(NLP.make_doc(text), is_train=False)
    assert len(view.starts) == len(view.ends) == len(view.text)
    assert (view.starts[:-1] <= view.starts[1:]).all()
    assert ((view.starts <= view.ends) & (view.ends <= len(text))).all()
