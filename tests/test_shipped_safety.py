"""With the shipped weights: no abuse stays readable, and no unread post is called clean."""

import subprocess
import sys

import pytest
import spacy

from detox_spacy import Moderator, mask

from .samples import ROOT

SPANISH = ROOT / "spanish" / "detox_spans_es"


@pytest.fixture(scope="module")
def shipped():
    return spacy.load("detox_spans")


@pytest.fixture(scope="module")
def moderator():
    return Moderator()


@pytest.fixture(scope="module")
def both():
    return Moderator(["detox_spans", SPANISH])


@pytest.mark.parametrize(
    ("post", "hidden"),
    [
        ("You are an idiot. Go kill yourself.", ["idiot", "kill", "yourself"]),
        ("you are an idiot and your friend is a tranny", ["idiot", "tranny"]),
        ("you dumb moron, I'm going to rape you", ["dumb", "rape"]),
        ("What a stupid idiot, and the dev is a spic", ["idiot", "spic"]),
        ("you kike", ["kike"]),
        ("you wanker", ["wanker"]),
        ("Thanks for the update. Go kill yourself. Have a lovely weekend.", ["kill"]),
        ("I know where you live, see you tonight", ["know where you live"]),
        ("do us all a favor and unalive yourself", ["unalive"]),
        ("Stupid moron\nI will find you and hurt you", ["Stupid", "moron", "hurt"]),
        ("you are a m()therfucker and you know it", ["m()", "ther"]),
        ("你是个idiot吧", ["idiot"]),
    ],
)
def test_a_mask_hides_all_of_the_abuse(shipped, moderator, post, hidden):
    result = moderator(post)
    assert result["masked"] == mask(shipped(post))
    assert [word for word in hidden if word in result["masked"]] == []
    assert {span["label"] for span in result["spans"]} <= {*result["reasons"], "other"}


@pytest.mark.parametrize(
    "post", ["just shoot him in the head, he's one shot", "The kitchen is spic and span."]
)
def test_talk_of_a_game_and_a_harmless_phrase_pass(moderator, post):
    assert moderator(post)["toxic"] is False


def test_the_rest_of_the_post_stays_readable(moderator):
    masked = moderator("Thanks for the link. The author is an idiot. See you on Tuesday.")["masked"]
    assert masked == "Thanks for the link. The author is an *****. See you on Tuesday."


def test_the_spanish_pipeline_hides_both_abuses_too(both):
    masked = both("Eres un gilipollas. Te voy a matar.", language="es")["masked"]
    assert ("gilipollas" in masked, "matar" in masked) == (False, False)


def test_a_blocked_word_hides_no_more_of_a_script_without_spaces():
    assert Moderator(block=["笨蛋"])("你真是一个大笨蛋啊")["masked"] == "你真是一个大**啊"


@pytest.mark.parametrize(
    ("post", "language"),
    [
        ("Ты тупой идиот, я тебя убью", "ru"),
        ("Ich bringe dich um", "de"),
        ("Ta gueule, connard", "fr"),
        ("Sei un coglione, ti ammazzo", "it"),
        ("너는 바보야", "ko"),
    ],
)
def test_a_post_in_another_language_is_not_called_clean(moderator, post, language):
    result = moderator(post)
    assert result["toxic"] is None
    assert f" is in {language}," in result["error"]


@pytest.mark.parametrize(
    "post",
    [
        "gg wp lol",
        "I ordered the coq au vin",
        "sudo apt-get install libssl-dev",
        "ʜᴇʟʟᴏ ᴛʜᴇʀᴇ ᴍᴀᴛᴇ",
        "Á:À",
    ],
)
def test_odd_english_is_judged(moderator, post):
    assert moderator(post)["toxic"] is False


@pytest.mark.parametrize(
    "post",
    ["eres gilipollas", "puta madre noob", "Thanks for the game, you were all great, gilipollas"],
)
def test_short_and_mixed_posts_are_read_by_both_pipelines(both, post):
    (verdict,) = both.judge([post])
    assert (set(verdict.languages), bool(verdict.reasons)) == ({"en", "es"}, True)


def test_plain_english_does_not_load_the_detector():
    program = (
        "from detox_spacy import Moderator\n"
        "from detox_spacy.text.languages import load_detector\n"
        "assert Moderator()('Nice try, but the author is an idiot.')['toxic']\n"
        "assert not load_detector.cache_info().currsize"
    )
    subprocess.run([sys.executable, "-c", program], check=True)


@pytest.mark.parametrize(
    "setting", [{"ignore": ["profanity"]}, {"allow": ["fuck", "fucking", "ass", "kill"]}]
)
def test_a_forgiven_word_excuses_no_threat_or_attack_that_it_is_part_of(setting):
    lenient = Moderator(**setting)
    for post in ("I will fuck you up", "I'll kick your ass", "I will kill you"):
        result = lenient(post)
        assert ("threat" in result["reasons"], result["masked"] != post) == (True, True)
    for post in ("fuck trans people", "fuck off back to africa", "go kill yourself"):
        assert lenient(post)["toxic"]
    for post in ("I'll fucking call you tomorrow", "I will fuck this up", "kill the process"):
        assert lenient(post)["toxic"] is False
