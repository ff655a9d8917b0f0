from random import Random

import pytest

from release.corpora.graded import marked_post
from release.corpora.held_out import key
from release.corpora.table import Table
from release.recipe import read_recipe
from release.variants import distractors, styles
from release.variants.counterfactuals import IdentitySwap, RudeWordSwap
from release.variants.disguises import disguise
from release.variants.mixture import mix

from ..samples import ROOT
from .test_corpora import marked_text

INSULT = marked_post("what a complete idiot, truly", "test", [(16, 21, "insult")])
WORDS = {"rude": ["idiot"], "common": INSULT.text.replace(",", "").split()}


def make_recipe(**variants):
    recipe = read_recipe(ROOT / "release" / "english.yml")
    return recipe.model_copy(update={"variants": variants, "written": [ROOT / recipe.written[0]]})


def test_a_disguised_word_keeps_its_mark():
    disguised = [disguise(INSULT, Random(seed)) for seed in range(50)]
    assert len({post.text for post in disguised}) > 25
    for post in disguised:
        assert post.text.replace(marked_text(post), "").split(",")[0].strip() == "what a complete"


def test_markup_and_translation_keep_the_labels():
    for seed in range(20):
        assert marked_text(styles.add_markup(INSULT, Random(seed))) == "idiot"
    spanish = styles.translate({"what": ["qué"], "idiot": ["imbécil"]}, INSULT, Random(0))
    assert (spanish.text, marked_text(spanish)) == ("qué a complete imbécil, truly", "imbécil")
    assert spanish.cats == INSULT.cats


def test_another_group_or_an_emoji_keeps_the_labels():
    swap = IdentitySwap({"a": {"people": ["elves"]}, "b": {"people": ["tall orcs"]}})
    hate = marked_post("Elves are vermin", "test", [(10, 16, "identity_attack")])
    changed = [swap(hate, Random(seed)) for seed in range(9)]
    assert {post.text for post in changed} == {"elves are vermin", "tall orcs are vermin"}
    changed += [styles.add_emoji(["🎉"], hate, Random(seed)) for seed in range(9)]
    assert all("🎉" in post.text for post in changed[9:])
    assert all((marked_text(post), post.cats) == ("vermin", hate.cats) for post in changed)


def test_a_post_without_its_rude_word_is_left_to_the_teachers():
    swapped = [RudeWordSwap(["idiot"])(INSULT, Random(seed)) for seed in range(9)]
    assert {post.text for post in swapped if post} == {"what a complete , truly"}
    assert not any(post.cats or post.marks for post in swapped if post)


def test_marks_follow_the_text_through_the_normalizer():
    typed = marked_post("😀 <b>what</b> an 1d10t", "test", [(17, 22, "insult")])
    (post,) = mix(make_recipe(), Table.of([typed]), WORDS, set(), seed=0, workers=1).posts([0])
    assert (post.text.split(), marked_text(post)) == (["grinning", "what", "an", "idiot"], "idiot")


def test_no_variant_is_a_held_out_text_whatever_the_workers():
    settings = make_recipe(fragment=200), Table.of([INSULT]), WORDS, {key("a complete")}
    alone, shared = (mix(*settings, seed=0, workers=workers).texts for workers in (1, 2))
    assert alone == shared
    assert "what a" in alone
    assert "a complete" not in alone


def test_an_unknown_variant_is_refused():
    with pytest.raises(ValueError, match=r"not \['rhyme'\]"):
        mix(make_recipe(rhyme=1), Table.of([INSULT]), WORDS, set(), seed=0, workers=1)


def test_jargon_is_rare_in_clean_posts_and_in_no_toxic_one():
    clean = ["the gasket and the flange", "the grommet"]
    assert distractors.find_jargon(clean, ["you flange and a half"]) == ["gasket", "grommet"]


@pytest.mark.parametrize("add", [distractors.add_mentions, distractors.add_jargon])
def test_names_and_jargon_keep_the_labels(add):
    changed = [add(["gasket"], INSULT, Random(seed)) for seed in range(20)]
    assert any("gasket" in post.text for post in changed)
    for post in changed:
        assert len(post.text.split()) > len(INSULT.text.split())
        assert (marked_text(post), post.cats) == ("idiot", INSULT.cats)


def test_jargon_alone_is_clean():
    post = distractors.say_jargon(["gasket"], INSULT, Random(0))
    assert set(post.text.split()) == {"gasket"}
    assert (marked_text(post), post.cats["toxic"]) == ("", 0)
