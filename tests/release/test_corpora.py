from random import Random

import numpy as np
import pytest
from spacy.util import load_config

from detox_spacy.arrays import as_ranges
from detox_spacy.corpora.graded import GradedPost, clean_post, marked_post
from detox_spacy.corpora.raters import RatedPost
from detox_spacy.spans.gold import graded_targets
from release.corpora import hate
from release.corpora.held_out import key
from release.corpora.rated import grade
from release.corpora.sources import SPANISH, read_sources
from release.corpora.words import count_words, find_harmless
from release.corpora.written import read_comments
from release.settings import read_settings

from ..samples import ROOT, blank
from .stand_ins import HELD_OUT, write_assets, write_comments


def marked_text(post):
    return "".join(post.text[slice(*pair)] for pair in post.marked_ranges())


@pytest.mark.parametrize("language", ["english", "spanish"])
def test_no_dev_or_test_text_is_trained_on(tmp_path, language):
    imitation, other_emoji = "Funny how dwarves knit socks all through the night", "Dwarves are 🎉"
    planted = [f" {text.upper()}!" for text in HELD_OUT]
    written = write_comments(
        tmp_path / language,
        train={"friendly": [*planted, "you worm", imitation, other_emoji]},
        dev={"abusive": ["You [insult|worm]."]},
        test={"friendly": ["Gracias."]},
    )
    recipe = read_settings(ROOT / "release" / f"{language}.yml").model_copy(
        update={"written": [written]}
    )
    sources = read_sources(
        recipe,
        write_assets(tmp_path / "assets", planted),
        community=[clean_post(text, "community") for text in planted],
        pool=[*planted, "Hola a todos"],
        random=Random(0),
    )
    trained = {key(post.text) for post in sources.train}
    dev = {key(post.text) for post in sources.dev}
    assert key("You worm.") in dev
    assert key(other_emoji) in trained
    assert not trained & {*dev, *map(key, [*HELD_OUT, imitation])}
    sentences = {post.text for post in sources.train if post.source == "jigsaw_sentences"}
    assert {text for text in sentences if "web" not in text} == {"what an idiot!"}
    assert not dev & {key(post.text) for posts in sources.tests.values() for post in posts}
    (unlabelled,) = (post for post in sources.train if post.text == "Hola a todos")
    assert (unlabelled.source in SPANISH) == (language == "spanish")
    assert len({post.source for post in sources.train}) >= 20


def test_a_post_that_is_not_hateful_may_be_a_threat(tmp_path):
    (tmp_path / "all.csv").write_text("text,label,type\nOne,0,none\nTwo,1,threatening\n")
    cleared, violent = hate.read_dynahate(tmp_path)
    assert cleared.cats == {"identity_attack": 0}
    assert violent.cats == {"toxic": 1, "identity_attack": 1, "threat": 1}


def test_a_negative_label_speaks_only_for_its_own_kind(tmp_path):
    (tmp_path / "all.tsv").write_bytes(b"text\thd\tcv\tvo\nOne\rline\t0\t0\t0\nTwo\t0\t1\t0\n")
    cleared, violent = hate.read_gab(tmp_path)
    assert (cleared.text, cleared.cats) == ("One line", {"identity_attack": 0, "threat": 0})
    assert violent.cats == {"toxic": 1, "identity_attack": 1, "threat": 1}


def test_raters_become_shares_types_and_severity():
    markers = [[(0, 3, "insult")], [(0, 3, "insult"), (4, 7, "threat")], [(0, 3, "profanity")]]
    rated = RatedPost("pig die ok", 4, markers)
    assert rated.ranges == [(0, 3)]
    doc = blank().make_doc(rated.text)
    grade(rated).annotate(doc)
    words = as_ranges([(0, 3), (4, 7), (8, 10)])
    for label, expected in {
        "toxic": [1, 1 / 3, 0],
        "severity": [3 / 4, 1 / 4, 0],
        "insult": [2 / 3, 0, np.nan],
    }.items():
        assert graded_targets(doc, [label], words)[:, 0] == pytest.approx(expected, nan_ok=True)
    assert doc.cats["insult"] > 0.5 > doc.cats["threat"] > doc.cats["identity_attack"]
    assert "toxic" not in grade(RatedPost("pig", 3, markers[:1])).marks


def test_a_comments_tone_sets_its_score(tmp_path):
    (tmp_path / "train").mkdir()
    tones = "heated: [Wrong.]\nswearing: ['[profanity|Damn] it']\nhostile: [Go away]\n"
    (tmp_path / "train" / "all.yml").write_text(tones)
    heated, swearing, hostile = read_comments(tmp_path, "train")
    assert heated.cats["toxic"] < 0.5 < swearing.cats["toxic"] < hostile.cats["toxic"]
    assert (marked_text(heated), marked_text(swearing), hostile.marks) == ("", "Damn", {})
    (tmp_path / "train" / "all.yml").write_text("rude: [Go away]")
    with pytest.raises(ValueError, match=r"all.yml: the tones are .* not \['rude'\]"):
        read_comments(tmp_path, "train")


@pytest.mark.parametrize("language", ["english", "spanish"])
@pytest.mark.parametrize("part", ["train", "dev"])
def test_the_model_written_posts_have_no_broken_mark(language, part):
    posts = read_comments(ROOT / "release" / "model_written" / language, part)
    assert len(posts) > 500
    remains = ("[insult", "_attack", "|]")
    assert [post.text for post in posts if any(mark in post.text for mark in remains)] == []


def test_spanish_posts_are_known_as_spanish_and_have_a_weight():
    posts = read_comments(ROOT / "release" / "model_written" / "spanish", "train")
    copies = load_config(ROOT / "configs" / "spanish.cfg")["corpora"]["train"]["copies"]
    assert {post.source for post in posts} <= {*SPANISH} & copies.keys()


def test_jargon_is_rare_in_clean_posts_and_in_no_toxic_one():
    posts = [clean_post("the gasket and the flange", ""), clean_post("the grommet 🎉", "")]
    posts.append(GradedPost("you flange and a half 🐀", "", {"toxic": 1}))
    assert find_harmless(posts) == {"jargon": ["gasket", "grommet"], "emoji": ["🎉"]}


def test_only_words_in_short_spans_are_rude():
    posts = [
        marked_post("you twerp", "test", [(4, 9, None)]),
        marked_post("nobody will ever like you at all", "test", [(0, 32, None)]),
    ]
    words = count_words([[posts[0], *posts]], "en")
    assert words == {"rude": ["twerp"], "common": ["you", "twerp"]}


def test_a_common_spanish_word_is_no_english_insult():
    spanish = [clean_post("el café negro", "test")] * 2
    english = [marked_post("negro twerp", "test", [(0, 11, None)])] * 2
    assert count_words([spanish, english], "es")["rude"] == ["twerp"]
