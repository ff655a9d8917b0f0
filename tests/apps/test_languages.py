import pytest

from detox_spacy import Moderator
from detox_spacy.apps.languages import Pipelines

from ..tiny_moderation import copy_in_language

SPANISH = "No me gusta nada lo que dices de mi pueblo"
GERMAN = "Ich habe keine Ahnung, wovon du da eigentlich redest"


@pytest.fixture(scope="module")
def english(tiny_path):
    return Moderator(tiny_path)


@pytest.fixture(scope="module")
def spanish(tiny_spanish_path):
    return Moderator(tiny_spanish_path)


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("I think that the author has missed the point", "en"),
        (SPANISH, "es"),
        ("ERES UN IDIOTA", "es"),
        ("@the_weather_channel https://example.com/what-a-lovely-day vete a la mierda", "es"),
        (GERMAN, None),
        ("Ты ничего не понимаешь", None),
        *((unsure, "en") for unsure in ("", "gg ez", "lmao", "idiot", "😀", "12345", "\ud800")),
    ],
)
def test_a_post_goes_to_the_pipeline_of_its_language(english, spanish, text, language):
    chosen = Pipelines([english, spanish]).choose(text)
    assert chosen is {"en": english, "es": spanish, None: None}[language]


def test_the_first_pipeline_takes_what_is_in_doubt_but_not_what_is_foreign(english, spanish):
    assert Pipelines([spanish, english]).choose("gg ez") is spanish
    assert Pipelines([english]).choose(SPANISH) is None


def test_named_languages_overrule_detection(english, spanish):
    pipelines = Pipelines([english, spanish])
    assert pipelines.languages == ["en", "es"]
    assert pipelines.choose(SPANISH, ["EN"]) is english
    assert pipelines.choose("Hello there", ["fr", "es-MX", "en"]) is spanish
    assert pipelines.choose("Hello there", ["fr"]) is None


def test_a_multilingual_pipeline_takes_the_other_languages(english, tiny_path, tmp_path):
    other = Moderator(copy_in_language(tiny_path, tmp_path / "other", "xx"))
    pipelines = Pipelines([english, other])
    assert [pipelines.choose(text) for text in (GERMAN, "Thanks for that")] == [other, english]


def test_without_the_extra_the_first_pipeline_takes_every_post(english, spanish, no_detector):
    assert Pipelines([english, spanish]).choose(SPANISH) is english


def test_of_two_pipelines_for_a_language_the_later_counts(english, spanish):
    strict = english.with_policy(thresholds={"toxic": 0.1})
    pipelines = Pipelines([english, spanish, strict])
    assert (pipelines.first, pipelines.moderators) == (strict, [strict, spanish])
