"""Which pipelines read a post, and what becomes of one that none reads."""

import json
import pickle

import pytest

from detox_spacy import Moderator

from ..tiny_moderation import copy_in_language

ENGLISH = "I think that the author has missed the point"
SPANISH = "No me gusta nada lo que dices de mi pueblo"
GERMAN = "Ich habe keine Ahnung, wovon du da eigentlich redest"
RUSSIAN = "Ты тупой идиот, я тебя убью"


@pytest.fixture(scope="module")
def english(tiny_path):
    return Moderator(tiny_path)


@pytest.fixture(scope="module")
def both(tiny_path, tiny_spanish_path):
    """The tiny model takes unknown words for rude ones, so only blocked words count here."""
    return Moderator(
        [tiny_path, tiny_spanish_path], block=["ano", "idiot"], thresholds={"toxic": 1}
    )


def read_in(moderator, text, language=None):
    (outcome,) = moderator.judge([text], language=language)
    return outcome.language if isinstance(outcome, str) else set(outcome.languages)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (ENGLISH, {"en"}),
        (SPANISH, {"es"}),
        (f"@the_weather https://example.com/what-a-day {SPANISH.upper()}", {"es"}),
        (f"{ENGLISH}, pero ellos no", {"en", "es"}),
        (f"{ENGLISH}, as they say: спасибо", {"en"}),
        (GERMAN, "de"),
        (RUSSIAN, "ru"),
        (f"Thanks for that. {RUSSIAN * 40}", "ru"),
        ("お前は本当にばかだ", "ja"),
        *(
            (s, {"en", "es"})
            for s in ("", "gg ez", "idiot", "😀", "12345", "¯\\_(ツ)_/¯", "ㅋㅋㅋ")
        ),
    ],
)
def test_a_post_goes_to_the_pipelines_that_may_read_it(both, text, expected):
    assert read_in(both, text) == expected


def test_a_foreign_post_is_unjudged_by_a_call_as_by_pipe(english):
    result = english(RUSSIAN)
    assert (
        [result] == list(english.pipe([RUSSIAN])) == [pickle.loads(pickle.dumps(english))(RUSSIAN)]
    )
    assert " is in ru" in result.pop("error")
    assert result == {"toxic": None, "reasons": [], "scores": {}, "spans": [], "masked": None}


def test_a_foreign_post_that_is_flagged_anyway_is_judged(english):
    assert english(f"{RUSSIAN} idiot")["masked"] == f"{RUSSIAN} *****"


def test_a_policy_may_flag_or_pass_it(tiny_path, tiny_spanish_path, tmp_path):
    pipelines = json.dumps([str(tiny_path), str(tiny_spanish_path)])
    (policy := tmp_path / "policy.toml").write_text(f'pipeline = {pipelines}\nforeign = "flag"')
    strict = Moderator.from_file(policy)
    assert strict.languages == ["en", "es"]
    flagged, clean = strict.pipe([RUSSIAN, "Thanks"])
    assert (flagged["reasons"], flagged["masked"]) == (["foreign"], "*" * len(RUSSIAN))
    assert clean["toxic"] is Moderator(tiny_path, foreign="pass")(RUSSIAN)["toxic"] is False
    with pytest.raises(ValueError, match="Did you mean 'flag'"):
        Moderator(tiny_path, foreign="flags")


def test_a_skipped_quotation_has_no_say_in_the_language(tiny_path):
    forum = Moderator(tiny_path, markup="markdown", skip=["quotes"])
    assert forum(f"> {RUSSIAN * 3}\n\nThanks")["toxic"] is False
    assert forum(f"> {ENGLISH * 3}\n\n{RUSSIAN}")["toxic"] is None


def test_a_named_language_is_believed(both):
    assert read_in(both, RUSSIAN, "EN") == {"en"}
    assert read_in(both, ENGLISH, "es-MX") == {"es"}
    assert read_in(both, ENGLISH, "fr") == "fr"


def test_the_worst_result_stands(both):
    # Only English takes año for the blocked word.
    assert both("año", language="es")["toxic"] is False
    result = both("año idiot")
    assert (result["masked"], result["scores"]["toxic"]) == ("*** *****", 1)
    assert [span["text"] for span in result["spans"]] == ["año", "idiot"]


def test_a_multilingual_pipeline_takes_the_other_languages(tiny_path, tmp_path):
    moderator = Moderator([tiny_path, copy_in_language(tiny_path, tmp_path / "other", "xx")])
    assert [read_in(moderator, text) for text in (GERMAN, ENGLISH)] == [{"xx"}, {"en"}]


def test_check_does_not_pass_a_post_that_it_cannot_read(cli):
    done = cli("check", RUSSIAN, "--fail-on-toxic", "--json")
    assert (done.exit_code, json.loads(done.stdout)["toxic"]) == (3, None)
    done = cli("check", RUSSIAN, "--mask")
    assert (done.exit_code, done.stdout, " is in ru" in done.stderr) == (3, "", True)
    assert cli("check", RUSSIAN, "--fail-on-toxic", "--foreign", "flag").exit_code == 1
    assert cli("check", RUSSIAN, "--fail-on-toxic", "--language", "en").exit_code == 0
