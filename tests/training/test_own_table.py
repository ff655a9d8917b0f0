"""Training on a small table of one's own, as the steps of `own` do it."""

import json

import pytest
import spacy
import srsly

from detox_spacy.configs import resolve
from detox_spacy.corpora.docs import write_corpus
from detox_spacy.corpora.posts import Post, read_posts
from detox_spacy.training.export.pipeline import to_onnx
from detox_spacy.training.steps import count_part, count_steps

from ..project import copy_project, run_workflow

TYPES = {"idiot": "Insult", "moron": "Name-calling", "stupid": "other"}


def write_table(path, spans):
    srsly.write_jsonl(path, [{"text": "an idiot", "spans": [span]} for span in spans])
    return path


@pytest.mark.parametrize(
    ("span", "types"),
    [
        ([3, 8, "Identity Attack"], ["identity_attack"]),
        ({"start": 3, "end": 8, "label": "SPAM"}, ["spam"]),
        ({"start": 3, "end": 8, "labels": ["spam"]}, ["spam"]),
        ({"start": 3, "end": 8, "type": "spam"}, ["spam"]),
        ([3, 8, "TOXIC"], []),
        ([3, 8, "idiot"], []),
        ([3, 8, 0.9], []),
        ([3, 8], []),
    ],
)
def test_types_as_annotation_tools_write_them(tmp_path, span, types):
    (post,) = read_posts(write_table(tmp_path / "a.jsonl", [span]))
    assert (post.ranges, [kind for *_, kind in post.typed]) == ([(3, 8)], types)


def test_too_many_types_are_refused(tmp_path):
    with pytest.raises(ValueError, match="51 types"):
        read_posts(write_table(tmp_path / "a.jsonl", [[3, 8, f"kind {i}"] for i in range(51)]))


def test_a_short_run_learns_the_tables_types(encoder, tmp_path):
    rows = [
        {"text": f"What a {word}, {i}.", "spans": json.dumps([[7, 7 + len(word), kind]])}
        for i in range(20)
        for word, kind in TYPES.items()
    ]
    srsly.write_jsonl(tmp_path / "posts.jsonl", rows)
    # The config warms up for 50 steps, and first evaluates after 250.
    variables = {"table": "posts.jsonl", "encoder": encoder, "steps": 45, "learn_rate": 0.01}
    thawed = "--components.detox_tagger.model.freeze_embeddings false"
    run_workflow(copy_project(tmp_path), "convert-table", **variables)
    run_workflow(tmp_path, "train-cross-entropy", overrides=thawed, **variables)
    nlp = spacy.load(tmp_path / "training" / "cross-entropy" / "model-best")
    assert (
        resolve(nlp.config.interpolate()["training"]["optimizer"]["learn_rate"]["warmup_steps"])
        == 4
    )
    exported = to_onnx(nlp)
    for _ in range(2):
        with exported.memory_zone():
            docs = list(exported.pipe(f"What a {word}, 3." for word in TYPES))
            labels = [span.label_ for doc in docs for span in doc.spans["toxic"]]
            assert labels == ["insult", "name_calling", "other"]


@pytest.mark.parametrize(("posts", "steps"), [(8, 50), (160, 100), (1000, 350)])
def test_the_steps_follow_the_corpus_unless_they_are_given(tmp_path, posts, steps):
    write_corpus([Post("a", [])] * posts, path := tmp_path / "train.spacy")
    assert (count_steps(corpus=path), count_steps(corpus=path, steps=7)) == (steps, 7)


@pytest.mark.parametrize(("steps", "between"), [(45, 45), (1000, 250), (1100, 220)])
def test_a_run_ends_on_an_evaluation(steps, between):
    assert count_part(steps=steps, at_most=250) == between
