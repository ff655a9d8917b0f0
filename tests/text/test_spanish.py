import pickle
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from detox_spacy.arrays import as_ranges
from detox_spacy.policy.word_lists import WordList
from detox_spacy.text.normalizing import make_chat_normalizer, make_syntax_normalizer
from detox_spacy.text.orthography import SPANISH

from ..samples import any_text

WORDS = {
    "rude": ["coño", "imbécil", "idiota", "puta", "cabrón", "zorra", "ano", "gorda", "moron"],
    "common": ["año", "cono", "imbecil", "ata", "mamá", "mama", "sí", "si", "hola"],
}


@pytest.fixture(scope="module", params=[make_syntax_normalizer, make_chat_normalizer])
def normalizer(request):
    made = request.param(language="es")
    made.load_words(WORDS)
    return made


@pytest.mark.parametrize(
    "text",
    [
        "¡Feliz año! ¿Qué cono? El ano, coño, la mamá y el PINGÜINO",
        "Eres un imbecil y un cabron, ÑOÑO",
        "Engorda, engorda: es la 4ta vez, y a él o a mí",
    ],
)
def test_spanish_stays_as_typed_however_its_accents_are_encoded(normalizer, text):
    assert normalizer.read(text).text == text
    assert normalizer.read(unicodedata.normalize("NFD", text)).text == text


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("c0ñ0", "coño"),
        ("c0n0", "cono"),
        ("4ñ0s4", "4ñ0s4"),
        ("c*ño", "coño"),
        ("co*o", "coño"),
        ("c o ñ o", "coño"),
        ("c.o.n\u0303.o", "coño"),
        ("coooñooo", "coño"),
        ("ｃｏｎ\u0303ｏ", "coño"),
        ("соñо", "coño"),
        ("con\u200b\u0303o", "coño"),
        ("c\u0337o\u0337n\u0337\u0303o", "coño"),
        ("co<b>&ntilde;</b>o", "coño"),
        ("co**ñ**o", "coño"),
        ("1mb3c1l", "imbécil"),
        ("imbéeeecil", "imbécil"),
        ("i m b e c i l", "imbécil"),
        ("ídíótá", "idiota"),
        ("pütä", "puta"),
        ("¡d¡ota", "idiota"),
        ("¡1d10t4!", "¡idiota!"),
        ("síííí", "sí"),
        ("ca brón", "cabrón"),
        ("kabron", "cabrón"),
        ("sorra", "zorra"),
        ("pvta", "puta"),
        ("hijodeputa", "hijo de puta"),
        ("eresunimbecil", "eres un imbécil"),
        ("youm0r0n m0r0n", "youmoron moron"),
    ],
)
def test_a_disguise_is_read_as_its_word_and_maps_back_whole(normalizer, typed, read):
    text = f"Hola, {typed}, digo"
    view = normalizer.read(text)
    assert view.text == f"Hola, {read}, digo"
    ((start, end),) = view.to_original(as_ranges([(6, 6 + len(read))]))
    assert text[start:end] == typed


@given(text=st.lists(any_text | st.sampled_from(["ñ", "\u0303", "c0ñ0", "É", " "])).map("".join))
def test_the_view_has_only_spanish_characters_and_its_map_is_in_order(normalizer, text):
    view = normalizer.read(text)
    assert all(char.isascii() or char in SPANISH.characters for char in view.text)
    assert len(view.starts) == len(view.text)
    assert list(view.starts) == sorted(view.starts)


def test_a_pickled_normalizer_keeps_its_language_and_words(normalizer):
    assert pickle.loads(pickle.dumps(normalizer)).read("añ0 kabron").text == "año cabrón"


def test_english_drops_the_tilde_and_other_languages_are_refused():
    assert make_syntax_normalizer().read("¡año!").text == "!ano!"
    with pytest.raises(ValueError, match="en or es"):
        make_syntax_normalizer(language="fr")


@pytest.mark.parametrize(
    ("entry", "text", "found"),
    [
        ("ano", "año an\u0303o añ0 ANO an0", ["ANO", "an0"]),
        ("coño", "cono COÑO con\u0303o c0ñ0 c0n0", ["COÑO", "con\u0303o", "c0ñ0"]),
        ("imbécil", "imbecil 1mb3c1l ímbécíl", ["imbecil", "1mb3c1l", "ímbécíl"]),
        ("cabron", "cabrón", ["cabrón"]),
        ("mama", "mamá mama", ["mama"]),
    ],
)
def test_a_spanish_word_list_tells_words_apart_by_their_letters(entry, text, found):
    words = WordList(language="es").extended([entry], "block")
    assert [text[start:end] for start, end in words.find(text)] == found
