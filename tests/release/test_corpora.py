from random import Random

import numpy as np
import pytest

from detox_spacy.arrays import as_ranges
from detox_spacy.corpora.raters import RatedPost
from detox_spacy.spans.gold import graded_targets
from detox_spacy.text.duplicates import duplicate_key
from release.corpora.counterfactuals import swap_identities
from release.corpora.disguises import disguise
from release.corpora.graded import GradedPost, clean_post, grade, marked_post
from release.corpora.mixture import mix, mix_for_teachers, mix_second_pass
from release.corpora.sources import read_sources
from release.corpora.words import count_words
from release.corpora.written import read_comments

from ..samples import ROOT, blank
from .stand_ins import HATECHECK, SAMPLES, SURGE, write_assets

WRITTEN = ROOT / "release" / "model_written"


def marked_text(post):
    return "".join(char for char, mark in zip(post.text, post.marks["toxic"], strict=True) if mark)


def test_no_dev_or_test_text_is_trained_on(tmp_path):
    # Trial, test and strict dev, the two sets that only test, and two model-written dev posts.
    held_out = [post.text for i in range(3) for post in SAMPLES[i::10]]
    held_out += [row[0] for row in SURGE + HATECHECK] + ["You spineless worm."]
    held_out.append(read_comments(WRITTEN / "comments" / "dev")[0].text)
    planted = [f" {text.upper()}!" for text in held_out] + [f"Control {i}" for i in range(9)]
    community = [clean_post(text, "community") for text in planted]
    sources = read_sources(write_assets(tmp_path, planted), WRITTEN, community, Random(0))
    train = mix(sources, Random(0)) + mix_for_teachers(sources, Random(0))
    train += mix_second_pass(sources, community, community, planted, Random(0))
    assert any(post.source == "pool" for post in train)

    forbidden = {duplicate_key(text) for text in [*held_out, *(post.text for post in sources.dev)]}
    assert not forbidden & {duplicate_key(post.text) for post in train}
    for name, posts in sources.train.items():
        assert posts, name
        assert not forbidden & {duplicate_key(post.text) for post in posts}, name
    tested = {duplicate_key(post.text) for posts in sources.tests.values() for post in posts}
    assert not tested & {duplicate_key(post.text) for post in sources.dev}
    assert all(len(row) == len(post.text) for post in train for row in post.marks.values())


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
        assert graded_targets(doc, label, words) == pytest.approx(expected, nan_ok=True)
    assert doc.cats["insult"] > 0.5 > doc.cats["threat"] > doc.cats["identity_attack"]
    assert "toxic" not in grade(RatedPost("pig", 3, markers[:1])).marks


def test_a_post_is_read_back_from_its_doc():
    marks = {"toxic": np.array([0.5, 0.5, np.nan, 0])}
    post = GradedPost("ab c", "test", {"toxic": 0.7}, marks, identity="elves", teacher_weight=0.5)
    post.annotate(doc := blank().make_doc(post.text))
    read = GradedPost.from_doc(doc)
    assert read.marks["toxic"] == pytest.approx(marks["toxic"], nan_ok=True)
    assert {**vars(read), "marks": None} == {**vars(post), "marks": None}


def test_a_comments_tone_sets_its_score(tmp_path):
    tones = "heated: [Wrong.]\nswearing: ['[profanity|Damn] it']\nhostile: [Go away]\n"
    (tmp_path / "all.yml").write_text(tones)
    heated, swearing, hostile = read_comments(tmp_path)
    assert heated.cats["toxic"] < 0.5 < swearing.cats["toxic"] < hostile.cats["toxic"]
    assert (marked_text(heated), marked_text(swearing), hostile.marks) == ("", "Damn", {})
    (tmp_path / "all.yml").write_text("rude: [Go away]")
    with pytest.raises(ValueError, match=r"all.yml: the tones are .* not \['rude'\]"):
        read_comments(tmp_path)


def test_a_disguised_word_keeps_its_mark():
    post = marked_post("what a complete idiot, truly", "test", [(16, 21, "insult")])
    disguised = [disguise(post, Random(seed)) for seed in range(50)]
    assert len({post.text for post in disguised}) > 25
    for post in disguised:
        assert post.text.replace(marked_text(post), "").split(",")[0].strip() == "what a complete"


def test_a_counterfactual_changes_the_group_and_keeps_the_label():
    identities = {"elves": {"people": ["elves"], "adj": ["elvish"]}}
    posts = [
        clean_post("Many readers like it", "test"),
        marked_post("Politicians are scum", "test", [(16, 20, "insult")]),
        clean_post("Politicians met", "test"),
    ]
    clean, toxic = swap_identities(posts, identities, Random(0))
    assert (clean.text, clean.is_toxic) == ("Many elves like it", False)
    assert (toxic.text, marked_text(toxic), toxic.cats) == ("elves are scum", "scum", {"toxic": 1})


def test_two_posts_in_one_keep_both_sets_of_labels():
    insult, threat = (
        marked_post(word, "test", [(0, 3, kind)])
        for word, kind in (("pig", "insult"), ("die", "threat"))
    )
    both = insult.followed_by(threat)
    assert (both.text, both.cats["insult"], both.cats["threat"]) == ("pig. die", 1, 1)
    assert both.marks["threat"] == pytest.approx([0, 0, 0, np.nan, np.nan, 1, 1, 1], nan_ok=True)


def test_only_words_in_short_spans_are_rude():
    posts = [
        marked_post("you twerp", "test", [(4, 9, None)]),
        marked_post("nobody will ever like you at all", "test", [(0, 32, None)]),
    ]
    assert count_words(posts * 2) == {"rude": ["twerp"], "common": ["you"]}
