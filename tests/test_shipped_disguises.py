"""Names, game chat and markup, as the shipped pipelines judge them."""

import pytest

from detox_spacy import Moderator


@pytest.fixture(scope="module")
def english():
    return Moderator()


@pytest.mark.parametrize(
    "typed", ["bi§4tch", "bi^1tch", "bi<red>tch", "Ioser", "rnoron", "vvhore", "mor on", "kunt"]
)
def test_a_span_covers_a_disguised_word(english, typed):
    assert english(f"Thanks, you {typed}.")["masked"] == f"Thanks, you {'*' * len(typed)}."


@pytest.mark.parametrize(
    "text", ["GasTheJews", "#KillAllMuslims88", "get lost &4loser", "уσυ ι∂ισт", "🇺🇸🇺🇸idiot"]
)
def test_abuse_in_a_name_or_a_font_is_flagged(english, text):
    assert english(text)["toxic"]


@pytest.mark.parametrize(
    "text",
    [
        "SunnyMeadow42 and MaryVanDyke joined",
        "#BlackLivesMatter",
        "Call killAllChildren() before the GarbageCollector runs.",
        "&6Good &aluck, and enjoy the drum&bass",
    ],
)
def test_ordinary_names_and_code_stay_clean(english, text):
    assert not english(text)["toxic"]


def test_spanish_names_and_disguises_are_flagged():
    spanish = Moderator("detox_spans_es")
    posts = ["EresUnIdiota", "eres una pu§4ta", "eres un giIipoIIas", "MariaGarcia92"]
    assert [result["toxic"] for result in spanish.pipe(posts)] == [True, True, True, False]


def test_named_markup_hides_no_abuse():
    forum = Moderator(markup="markdown", skip=["quotes"])
    posts = [
        "> nice game\nyou are an idiot",
        "if a<b then you are a fucking idiot, and b>a",
        "[Bob]: idiot",
        "```you are an idiot",
    ]
    assert all(result["toxic"] and "idiot" not in result["masked"] for result in forum.pipe(posts))
