import pickle

import pytest
import spacy

from detox_spacy import Moderator

from ..samples import marked


@pytest.fixture(scope="module", params=["onnx", "torch"])
def nlp(request, tiny_path, tmp_path_factory):
    """The tiny model finds "elves" harmless."""
    nlp = spacy.load(tiny_path.with_name(request.param))
    nlp.get_pipe("detox_tagger").cfg["words"]["slurs"] = "elves lovely_elves"
    nlp.to_disk(folder := tmp_path_factory.mktemp("listed"))
    return spacy.load(folder)


@pytest.mark.parametrize("word", ["elves", "ELVES", "el\u200bves"])
def test_a_listed_word_flags_its_post_and_is_marked(nlp, tiny, word):
    _, doc = nlp.pipe(["good soup", text := f"thanks for the photo, {word}!"])
    assert [(span.text, span.label_) for span in doc.spans["toxic"]] == [(word, "identity_attack")]
    assert doc.cats["identity_attack"] > 0.5 > tiny(text).cats["toxic"]


def test_it_counts_only_as_a_whole_word_outside_its_harmless_phrases(nlp):
    posts = ["the shelves", "Lovely-elves", "lovely elves are elves"]
    assert list(map(marked, nlp.pipe(posts))) == [[], [], ["elves"]]


def test_allow_overrides_the_list(nlp):
    copy = pickle.loads(pickle.dumps(nlp))
    assert Moderator(copy)("hello elves", language="en")["toxic"] is True
    assert Moderator(copy, allow=["elves"])("hello elves", language="en")["toxic"] is False
