"""Training on a small table of one's own, as the steps of `own` do it."""

import json

import pytest
import spacy
import srsly
from typer.testing import CliRunner

from detox_spacy.apps.workflow.__main__ import app
from detox_spacy.corpora.posts import read_posts
from detox_spacy.training.export.pipeline import to_onnx

from ..samples import ROOT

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
    def step(*args):
        assert CliRunner().invoke(app, list(map(str, args)), catch_exceptions=False).exit_code == 0

    rows = [
        {"text": f"What a {word}, {i}.", "spans": json.dumps([[7, 7 + len(word), kind]])}
        for i in range(20)
        for word, kind in TYPES.items()
    ]
    srsly.write_jsonl(tmp_path / "posts.jsonl", rows)
    step("convert-table", tmp_path / "posts.jsonl", "--output", tmp_path)
    # The config warms up for 50 steps, and first evaluates after 250.
    overrides = {
        "paths.encoder": encoder,
        "paths.train": tmp_path / "train.spacy",
        "paths.dev": tmp_path / "dev.spacy",
        "training.optimizer.learn_rate.total_steps": 45,
        "training.optimizer.learn_rate.initial_rate": 0.01,
        "components.detox_tagger.model.freeze_embeddings": "false",
    }
    options = [part for key, value in overrides.items() for part in (f"--{key}", value)]
    step("train", ROOT / "configs" / "minilm.cfg", *options, "--output", tmp_path / "out")
    nlp = spacy.load(tmp_path / "out" / "model-best")
    assert nlp.config["training"]["optimizer"]["learn_rate"]["warmup_steps"] == 4
    exported = to_onnx(nlp)
    for _ in range(2):
        with exported.memory_zone():
            docs = list(exported.pipe(f"What a {word}, 3." for word in TYPES))
            labels = [span.label_ for doc in docs for span in doc.spans["toxic"]]
            assert labels == ["insult", "name_calling", "other"]
