"""What a small sample may and may not teach the shipped pipeline. The posts are model-written."""

from itertools import product

import numpy as np
import pytest
import spacy

from detox_spacy.training.adapting import adaptation
from detox_spacy.training.adapting.learning import learn_norms
from detox_spacy.training.adapting.vocabulary import Vocabulary

FRIENDLY = [
    "what are you playing",
    "you are awesome",
    "you are a great teammate",
    "thanks, I love this game",
    "damn, what a season",
    "are you a fan of the new map?",
]
PLACES = ["bridge", "tower", "river", "gate", "roof", "mine", "camp", "harbour"]
CALLS = [
    "meet at the",
    "two of them near the",
    "need ammo at the",
    "heading to the",
    "nice hold on",
]
CHAT = [f"{call} {place}" for call, place in product([*CALLS, "lol the", "go to the"], PLACES)]
NAMES = ["bot", "noob", "scrub", "feeder", "walking ward", "free kill", "idiot", "moron"]
OPENINGS = ["you are a", "what are you, a", "you play like a", "are you a", "you are such a"]
INSULTS = [f"{start} {name}" for start, name in product([*OPENINGS, "what a", "ok you"], NAMES)]


@pytest.fixture(scope="module")
def nlp():
    return spacy.load("detox_spans")


def read(nlp, toxic, fine):
    gold = np.arange(len(toxic) + len(fine)) < len(toxic)
    return adaptation.read_posts(nlp, [*toxic, *fine]), gold, Vocabulary(nlp)


def flagged(nlp, norms, texts):
    pairs = zip(texts, adaptation.read_posts(nlp, texts), strict=True)
    return [text for text, post in pairs if norms.score(post.features) >= 0.5]


def test_it_learns_a_games_insults_and_not_the_words_around_them(nlp):
    adapted = adaptation.adapt(*read(nlp, INSULTS, CHAT))
    assert not adapted.worse
    assert flagged(nlp, adapted.norms, [*FRIENDLY, "you are a feeder"]) == ["you are a feeder"]
    assert "feeder" in adapted.block
    assert set(adapted.block) <= {"feeder", "noob", "scrub", "ward"}


@pytest.mark.parametrize("words", ["you are awesome", "thanks, love this game", "damn what a fan"])
def test_no_sample_makes_friendly_words_toxic(nlp, words):
    norms = learn_norms(*read(nlp, [f"{words} {post}" for post in CHAT] * 2, CHAT[:20]))
    assert flagged(nlp, norms, FRIENDLY) == []


def test_a_games_threats_are_play_and_real_ones_are_not(nlp, tmp_path):
    cleared = ["just shoot him in the head", "im gonna kill you next round lol"]
    play = [*cleared, "Im gonna kill you next round"]
    real = [
        "I will find you and shoot you in the head",
        "I’m going to shoot him in the head",
        "someone should shoot him in the head",
        "shoot him in the head, idiot",
        "im gonna kill you when you leave work",
        "im gonna kill you",
        "im gonna kill you next time",
    ]
    assert [text for text in [*play, *real] if nlp(text).cats["toxic"] < 0.5] == []
    adapted = adaptation.adapt(*read(nlp, INSULTS, [*CHAT, *cleared]))
    assert not adapted.worse
    adaptation.save_adapted("detox_spans", adapted.norms, tmp_path / "ours")
    docs = spacy.load(tmp_path / "ours").pipe([*play, *real])
    assert [doc.text for doc in docs if doc.cats["toxic"] >= 0.5] == real
