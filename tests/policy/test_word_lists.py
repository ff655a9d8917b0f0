import pickle

import pytest

from detox_spacy.policy.word_lists import WordList

PLAIN = WordList(["hitler", "noob", "moron", "cunt", "ass", "cock", "anal", "touch grass"])
STARRED = WordList(["scam*", "*coin", "*nazi*", "free nitro*", "*.evil.com", "f***"])


def found(words, text):
    return [text[start:end] for start, end in words.find(text)]


@pytest.mark.parametrize(
    "typed",
    ["hitIer", "hi§4tler", "нιтℓєя", "hitlar", "mor on", "kunt", "TouchGrass", "noobmaster"],
)
def test_an_entry_matches_through_what_the_model_reads_through(typed):
    assert found(PLAIN, f"Hello, {typed}!") == [typed]


@pytest.mark.parametrize(
    ("name", "word"),
    [
        ("AdolfHitler1488", "Hitler"),
        ("xXHitlerXx", "Hitler"),
        ("H1tl3r88", "H1tl3r"),
        ("the_real_hitler", "hitler"),
        ("getNoobCount()", "Noob"),
        ("iamhitler", "iamhitler"),
    ],
)
def test_an_entry_matches_inside_a_name(name, word):
    assert found(PLAIN, name) == [word]


@pytest.mark.parametrize(
    "text",
    [
        "Scunthorpe, Hancock, Cockburn, Cassandra, Moroni and analia",
        "an oxymoron in an artisanal class about the woodcock",
        "getAssets mAssIve q9AsSx2LkT0 a55b00b5",
        "an al fresco lunch is no observance",
    ],
)
def test_an_entry_does_not_match_inside_an_ordinary_word(text):
    assert found(PLAIN, text) == []


@pytest.mark.parametrize(
    ("text", "matches"),
    [
        ("scam SCAMMERS sc4mmer skammer antiscam", ["scam", "SCAMMERS", "sc4mmer", "skammer"]),
        ("coin bitcoin d0g3c01n coins", ["coin", "bitcoin", "d0g3c01n"]),
        ("neonazis BigScamz99", ["neonazis", "Scamz"]),
        ("free n1tros, free beer, carefree nitro", ["free n1tros"]),
        ("a.evil.com evil.org", [".evil.com"]),
        ("f*** fork", ["f***"]),
    ],
)
def test_a_star_at_either_end_stands_for_more_letters(text, matches):
    assert found(STARRED, text) == matches


def test_a_star_beside_a_script_without_spaces_takes_in_nothing():
    assert found(WordList(["*笨蛋*"]), "你是笨蛋啊") == ["笨蛋"]


def test_a_starred_spanish_entry_matches_with_and_without_accents():
    words = WordList(["imbécil*", "*puta"], language="es")
    assert found(words, "imbeciles IMBÉCIL hijoputa putada") == ["imbeciles", "IMBÉCIL", "hijoputa"]


def test_a_list_that_has_been_used_pickles():
    assert found(STARRED, "sc4m") == found(pickle.loads(pickle.dumps(STARRED)), "sc4m") == ["sc4m"]
