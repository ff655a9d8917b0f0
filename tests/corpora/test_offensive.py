import pytest
from spacy.tokens import DocBin
from spacy.vocab import Vocab

from detox_spacy.apps.workflow.conversion import convert_offendes
from detox_spacy.corpora.docs import read_docs
from detox_spacy.corpora.offensive import (
    LabelledPost,
    read_labelled,
    split_72_8_20,
    stratified_sample,
)
from detox_spacy.corpora.splits import Splits
from detox_spacy.tables.label_names import LabelNames

POSTS = [LabelledPost(f"post {i}", i % 5 == 0) for i in range(500)]


def labels(path, content, **options):
    path.write_text(content, encoding="utf-8")
    return [post.offensive for post in read_labelled(path, **{"names": LabelNames(), **options})]


def test_labels_as_people_write_them(tmp_path):
    table = "Text;Label\na;OFP\nb;ofg\nc; Yes\nd;1.0\ne;NO\nf;NOE\ng;FALSE\nh;0\n"
    assert labels(tmp_path / "a.csv", table) == [True] * 4 + [False] * 4
    lines = '{"text": "a", "label": true}\n{"text": "b", "label": 0}'
    assert labels(tmp_path / "a.jsonl", lines) == [True, False]


def test_an_unknown_label_is_refused_until_it_is_named(tmp_path):
    table = "text,label\na,0\nb,rude\n"
    with pytest.raises(
        ValueError, match=r"line 3: the label 'rude' is unknown.*--offensive-labels"
    ):
        labels(tmp_path / "a.csv", table)
    assert labels(tmp_path / "a.csv", table, names=LabelNames("Rude")) == [False, True]
    assert labels(tmp_path / "a.csv", "text,label\na,ok\n", names=LabelNames("ok")) == [True]
    with pytest.raises(ValueError, match="both"):
        LabelNames("no", "No")


def test_offendmex_keeps_its_labels_in_another_file(tmp_path):
    options = {"text_column": "tweet:text", "labels_file": tmp_path / "a.sol"}
    (tmp_path / "a.sol").write_bytes(b"1\r\n0\r\n\r\n")
    assert labels(tmp_path / "a.csv", 'tweet:text\n"a,\nb"\nc\n', **options) == [True, False]
    with pytest.raises(ValueError, match=r"has 1 posts, but .* 2 labels"):
        labels(tmp_path / "a.csv", "tweet:text\na\n", **options)


def test_samples_and_splits_are_stratified_and_seeded():
    sample = stratified_sample(POSTS, 250, 0)
    splits = split_72_8_20(sample, 0)
    assert [(len(part), sum(p.offensive for p in part)) for part in splits] == [
        (180, 36),
        (20, 4),
        (50, 10),
    ]
    assert sorted(post for part in splits for post in part) == sorted(sample)
    assert sample == stratified_sample(POSTS, 250, 0) != stratified_sample(POSTS, 250, 1)


def test_a_missing_class_is_refused():
    with pytest.raises(ValueError, match="there are 0 offensive"):
        split_72_8_20([post for post in POSTS if not post.offensive], 0)


def test_offendes_loses_repeats_and_official_test_posts(tmp_path):
    rows = [f"{post.text}\t{'OFP' if post.offensive else 'NO'}\n" for post in POSTS]
    (tmp_path / "training_set.tsv").write_text("comment\tlabel\n" + "".join(rows * 2))
    (tmp_path / "test_set.tsv").write_text("comment\tlabel\n" + "".join(rows[:100]).upper())
    convert_offendes(tmp_path, tmp_path, test_sample=50)
    corpora = {
        path.stem: [doc.text for doc in DocBin().from_disk(path).get_docs(Vocab())]
        for path in tmp_path.glob("*.spacy")
    }
    assert len(corpora["official_test"]) == 50
    kept = corpora["train"] + corpora["dev"] + corpora["test"]
    assert sorted(kept) == sorted(post.text for post in POSTS[100:])

    convert_offendes(tmp_path, tmp_path, sample=200, held_out=100)
    train, dev, test = (
        {d.text for d in read_docs(tmp_path / f"{n}.spacy")} for n in Splits._fields
    )
    assert (len(dev), len(train | dev | test)) == (116, 300)
