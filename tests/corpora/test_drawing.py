import random
import re
from collections import Counter

import numpy as np
import pytest

from detox_spacy.corpora.docs import to_example, write_corpus
from detox_spacy.corpora.drawing import DrawnCorpus, join_posts
from detox_spacy.corpora.graded import GradedPost, clean_post, marked_post

from ..samples import blank


def test_posts_are_drawn_by_source_length_and_weight(tmp_path):
    posts = [
        GradedPost("often", "large", {}),
        GradedPost("never", "unwanted", {}),
        GradedPost("long " * 8, "", {}),
        GradedPost("easy", "", {}, weight=0.25),
    ]
    for i, post in enumerate(posts):
        write_corpus([post] * 200, tmp_path / f"{i}.spacy")
    random.seed(0)
    corpus = DrawnCorpus(path=tmp_path, copies={"large": 3, "unwanted": 0}, long_post=2)
    counts = Counter(example.reference[0].text for example in corpus(blank()))
    assert counts == pytest.approx({"often": 600, "long": 100, "easy": 50}, abs=15)


def test_joining_loses_no_post(tmp_path):
    write_corpus([clean_post(f"post {i}", "") for i in range(200)], tmp_path / "a.spacy")
    random.seed(0)
    texts = [example.text for example in DrawnCorpus(path=tmp_path, joined=0.5)(blank())]
    assert 100 < len(texts) < 160
    assert sorted(map(int, re.findall(r"\d+", " ".join(texts)))) == list(range(200))


def test_joined_posts_may_run_on_and_keep_their_marks():
    nlp, posts = blank(), [marked_post("you fool!", "", [(4, 8, None)]), clean_post("bye", "")]
    random.seed(0)
    references = [to_example(nlp, post).reference for post in posts]
    joined = [GradedPost.of(join_posts(nlp, references).reference) for _ in range(40)]
    assert {"you fool! bye", "you fool bye", "you fool, and bye"} < {post.text for post in joined}
    assert {tuple(post.marked_ranges()) for post in joined} == {((4, 8),)}


def test_a_corpus_with_nothing_to_draw_is_refused(tmp_path):
    write_corpus([clean_post("hello", "chat")], tmp_path / "a.spacy")
    with pytest.raises(ValueError, match="No post was drawn"):
        next(DrawnCorpus(path=tmp_path, copies={"chat": 0})(blank()))


def test_each_joined_post_teaches_its_own_label(tiny):
    posts = [clean_post("you moron", ""), marked_post("what an idiot", "", [(8, 13, "insult")])]
    joined = (join_posts(tiny, [to_example(tiny, p).reference for p in posts]) for _ in range(99))
    example = next(example for example in joined if example.text == "you moron what an idiot")
    tagger = tiny.get_pipe("detox_tagger")
    gradient = tagger.get_loss([example], tagger.model.predict([example.predicted]))[1]
    # Pieces, and then the post: "moron" is told that it is too high, and "idiot" too low.
    assert np.sign(gradient[:, 0]).tolist() == [1, 1, 1, 1, -1]
    assert np.sign(gradient[:, len(tagger.piece_labels)]).tolist() == [0, 1, 0, 0, -1]
