import pytest
from spacy.training import Corpus

from detox_spacy.arrays import as_ranges
from detox_spacy.corpora.docs import write_corpus
from detox_spacy.corpora.posts import Post
from detox_spacy.corpora.splits import split_without_leaks
from detox_spacy.corpora.toxic_spans import build_corpora
from detox_spacy.spans.gold import graded_targets

from ..samples import blank, marked

FILES = {
    "tsd_train.csv": "spans,text\n"
    + "".join(f"[],train {i}\n" for i in range(38))
    + "[],TEST post!\n[],Trial-post\n",
    "tsd_trial.csv": "spans,text\n[],trial post\n",
    "tsd_test.csv": "spans,text\n[],test post\n",
    "comments.csv": "comment_id,comment_text\n1,you dumb fool\n2,two raters\n3,Test  post\n",
    "annotations.csv": "annotation,comment_id\n"
    + "".join(f"{i},{comment}\n" for i, comment in enumerate("11111222333")),
    # Four of five raters mark comment 1: three its last word, and two the one before.
    "spans.csv": "annotation,type,start,end\n0,,4,13\n1,,4,8\n1,,4,8\n2,,9,99\n3,,9,13\n"
    "5,,0,3\n6,,0,3\n8,,0,4\n9,,0,4\n10,,0,4\n",
}


@pytest.fixture
def folder(tmp_path):
    for name, content in FILES.items():
        (tmp_path / name).write_text(content)
    return tmp_path


def texts(posts):
    return {post.text for post in posts}


def test_strict_dev_is_a_strict_majority_of_three_or_more_outside_the_official_splits(folder):
    assert build_corpora(folder, 0)["dev"] == [Post("you dumb fool", [(9, 13)])]


def test_the_shipped_corpus_has_no_trial_or_test_post(folder):
    assert texts(build_corpora(folder, 0)["train"]) == {f"train {i}" for i in range(38)}


def test_the_papers_divisions(folder):
    corpora = build_corpora(folder, 0)
    assert [len(corpora[f"div_a/{name}"]) for name in ("train", "dev", "test")] == [32, 4, 4]
    assert corpora["div_b/dev"] == corpora["div_a/dev"]
    assert corpora["div_b/test"] == corpora["test"]
    div_a = texts(corpora["div_a/train"] + corpora["div_a/test"])
    assert texts(corpora["div_b/train"]) == div_a - {"TEST post!"} | {"trial post"}
    assert corpora == build_corpora(folder, 0) != build_corpora(folder, 1)


def test_soft_labels_are_shares_of_raters_on_posts_that_are_not_held_out(folder):
    (post,) = build_corpora(folder, 0)["div_b/soft_train"]
    post.markers[0].append((4, 10, "other"))
    post.annotate(doc := blank().make_doc(post.text))
    assert graded_targets(doc, ["toxic"], as_ranges([(0, 3), (4, 10)])).tolist() == [[1], [0.5]]
    assert (post.text, "toxic" in doc.spans) == ("two raters", False)


def test_no_copy_of_a_post_crosses_a_users_splits():
    posts = [Post(text, []) for i in range(50) for text in (f"post {i}", f"POST {i}!")]
    parts = [{p.text.lower().strip("!") for p in part} for part in split_without_leaks(posts, 0)]
    assert sum(map(len, parts)) == len(set.union(*parts)) == 50


def test_a_corpus_keeps_exact_offsets_and_empty_groups(tmp_path):
    write_corpus([Post("you  idiots\n", [(4, 8)]), Post("hello", [])], tmp_path / "a.spacy")
    toxic, clean = (example.reference for example in Corpus(tmp_path / "a.spacy")(blank()))
    assert (toxic.text, toxic._.toxic_offsets) == ("you  idiots\n", [4, 5, 6, 7])
    assert marked(clean) == []
