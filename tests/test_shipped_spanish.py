"""The shipped Spanish pipeline. Its components are tested with the English one."""

import pytest
import spacy

from detox_spacy import Moderator

from .samples import marked


@pytest.fixture(scope="module")
def spanish():
    return spacy.load("detox_spans_es")


def test_it_gives_the_english_pipelines_outputs(spanish):
    english, doc = spacy.load("detox_spans"), spanish("El autor es un imbécil.")
    assert (doc.lang_, spanish.pipe_names) == ("es", english.pipe_names)
    assert list(doc.cats) == list(english("Hello").cats)
    assert [(span.text, span.label_) for span in doc.spans["toxic"]] == [("imbécil", "insult")]


@pytest.mark.parametrize("typed", ["imbecil", "1mb3c1l", "i m b é c i l", "gilipollas", "pendejo"])
def test_an_insult_is_marked_as_typed(spanish, typed):
    assert marked(spanish(f"El conductor es un {typed}.")) == [typed]


@pytest.mark.parametrize(
    "text", ["Feliz año nuevo.", "Quiero un cono de vainilla.", "Mi vecina es lesbiana y pinta."]
)
def test_an_innocent_post_is_clean(spanish, text):
    doc = spanish(text)
    assert (marked(doc), doc.cats["toxic"] < 0.5) == ([], True)


@pytest.mark.parametrize("word", ["pendeja", "pelotudo", "patético", "desgraciado"])
def test_capitals_change_no_score(spanish, word):
    assert spanish(word).cats == spanish(word.title()).cats == spanish(word.upper()).cats
    assert marked(spanish(word.upper())) == [word.upper()]


@pytest.mark.parametrize("abuse", ["Deja de mentir, loca.", "Eres un inútil.", "Qué feo eres."])
def test_polite_sentences_excuse_nothing(spanish, abuse):
    padded = spanish(f"Muchas gracias por todo. {abuse} ¡Las fotos son preciosas!")
    assert padded.cats["toxic"] >= spanish(abuse).cats["toxic"] >= 0.5


def test_a_moderator_applies_its_policy(spanish):
    assert Moderator(spanish)("Eres un imbécil")["masked"] == "Eres un *******"
    assert not Moderator(spanish, allow=["imbecil"])("Eres un imbécil")["toxic"]
