from dataclasses import replace
from random import Random

import pytest
import srsly

from detox_spacy.corpora.docs import to_example
from detox_spacy.corpora.graded import GradedPost, clean_post, marked_post
from detox_spacy.corpora.posts import Post
from detox_spacy.corpora.variants import distractors, styles
from detox_spacy.corpora.variants.augmenter import Variants
from detox_spacy.corpora.variants.disguises import disguise
from detox_spacy.corpora.variants.identities import IdentitySwap

from ..release.test_corpora import marked_text
from ..samples import blank

INSULT = marked_post("what a complete idiot, truly", "test", [(16, 21, "insult")])


def vary(post, times=20, **settings):
    nlp, augment = blank(), Variants(**settings)
    examples = (eg for _ in range(times) for eg in augment(nlp, to_example(nlp, post)))
    return [GradedPost.of(example.reference) for example in examples]


def test_a_disguised_word_keeps_its_mark():
    disguised = [disguise(INSULT, Random(seed)) for seed in range(50)]
    assert len({post.text for post in disguised}) > 25
    for post in disguised:
        assert post.text.replace(marked_text(post), "").split(",")[0].strip() == "what a complete"


def test_a_rude_word_makes_a_clean_post_toxic_and_is_its_only_mark():
    calm = clean_post("see you on Tuesday", "test")
    changed = [distractors.add_rude_word(["twerp"], calm, Random(seed)) for seed in range(20)]
    assert len({post.text for post in changed}) == 4
    assert all(marked_text(post) == "twerp" and post.cats == {"toxic": 1} for post in changed)
    assert calm.marked_ranges() == []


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


def test_a_gold_span_follows_its_word_through_the_augmenter():
    posts = vary(Post("what an idiot", [(8, 13)]), chances={"markup": 1})
    assert len({post.text for post in posts}) > 5
    assert {(marked_text(post), post.cats["toxic"]) for post in posts} == {("idiot", 1)}


def test_only_foreign_posts_are_translated_and_never_into_a_held_out_text(tmp_path):
    lists = {"glossary": {"idiot": ["bobo", "tonto"]}, "held_out": ["whatacompletebobotruly"]}
    srsly.write_json(path := str(tmp_path / "lists.json"), lists)
    settings = {"chances": {"translation": 1}, "lists": path}
    assert set(map(marked_text, vary(INSULT, **settings))) == {"idiot"}
    foreign = replace(INSULT, language="en")
    assert set(map(marked_text, vary(foreign, **settings))) == {"idiot", "tonto"}


@pytest.mark.parametrize(
    ("chances", "cause"),
    [
        ({"rhyme": 1}, r"not \['rhyme'\]"),
        ({"emoji": 1}, "needs 'emoji'"),
        ({"markup": 2}, "0 to 1"),
    ],
)
def test_a_variant_that_cannot_be_made_is_refused(chances, cause):
    with pytest.raises(ValueError, match=cause):
        vary(INSULT, chances=chances)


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
