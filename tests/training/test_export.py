from pathlib import Path

import numpy as np
import pytest
import spacy
import srsly

from detox_spacy.corpora.docs import write_corpus
from detox_spacy.encoders.convolutions import DILATIONS
from detox_spacy.encoders.screening import ScreenSession
from detox_spacy.encoders.windows import Window
from detox_spacy.training.export.cuts import fit_cuts
from detox_spacy.training.export.pipeline import export
from detox_spacy.training.export.screens import build_screen_graph
from detox_spacy.training.saving import replacing_pipeline

from ..samples import TOXIC_POSTS, marked, toxic_posts
from ..tiny_moderation import make_screen, write_posts


@pytest.fixture(scope="module")
def folder(trained, tmp_path_factory):
    folder = tmp_path_factory.mktemp("export")
    trained.to_disk(folder / "torch")
    write_corpus(toxic_posts(), folder / "dev.spacy")
    return folder


@pytest.fixture(scope="module")
def agreement(folder):
    return export(folder / "torch", folder / "onnx", dev=folder / "dev.spacy", min_agreement=1)


def test_the_exported_pipeline_agrees(folder, agreement):
    exported = spacy.load(folder / "onnx")
    assert exported.get_pipe_config("detox_tagger")["model"]["window"] == 32
    assert "idiot" not in exported.vocab.strings
    assert [marked(doc) for doc in exported.pipe(TOXIC_POSTS)] == list(TOXIC_POSTS.values())
    assert 0 < agreement.mean_score_difference < 0.01


@pytest.mark.usefixtures("agreement")
def test_disagreement_stops_the_export(folder, monkeypatch, tmp_path):
    blind = spacy.load(folder / "onnx", config={"components.detox_span_mapper.threshold": 1})
    monkeypatch.setattr("detox_spacy.training.export.pipeline.to_onnx", lambda *_: blind)
    with pytest.raises(ValueError, match=r"F1 0\.200, below 0\.95"):
        export(folder / "torch", tmp_path / "out", dev=folder / "dev.spacy", min_agreement=0.95)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("__init__.py", "ship step"),
        *((name, "not a pipeline") for name in ("a.txt", "meta.json", "config.cfg")),
    ],
)
def test_only_a_pipeline_folder_is_replaced(tmp_path, name, cause):
    (tmp_path / name).touch()
    with pytest.raises(ValueError, match=cause), replacing_pipeline(tmp_path):
        pass
    assert (tmp_path / name).exists()


def test_neither_the_current_folder_nor_a_file_beside_a_pipeline_is_lost(tmp_path, monkeypatch):
    for _ in range(2):
        with replacing_pipeline(output := tmp_path / "ours") as draft:
            spacy.blank("en").to_disk(draft)
    (output / "notes.txt").touch()
    with replacing_pipeline(output) as draft:
        spacy.blank("en").to_disk(draft)
    assert (output / "notes.txt").exists()
    monkeypatch.chdir(output)
    with pytest.raises(ValueError, match="current folder"), replacing_pipeline(Path()):
        pass
    assert (output / "meta.json").exists()


def test_drifting_post_scores_stop_the_export(tiny_path, monkeypatch, tmp_path):
    shifted = {"sexual": {"@misc": "detox.PlattCalibrator.v1", "intercept": 6}}
    drifted = spacy.load(tiny_path, config={"components.detox_tagger.post_calibrators": shifted})
    monkeypatch.setattr("detox_spacy.training.export.pipeline.to_onnx", lambda *_: drifted)
    write_corpus(write_posts(20, 0), dev := tmp_path / "dev.spacy")
    with pytest.raises(ValueError, match="post scores differ"):
        export(tiny_path.parent / "torch", tmp_path / "out", dev=dev, min_agreement=0.9)
    assert not (tmp_path / "out").exists()


def test_the_screens_graph_keeps_posts_apart_as_pytorch_does(tiny, tiny_path):
    _, screen = make_screen(tiny_path.parent / "encoder", tiny.get_pipe("detox_tagger"), 96)
    graph, random = build_screen_graph(screen.model), np.random.default_rng(0)
    session = ScreenSession({"graph": graph, "reach": sum(DILATIONS), "columns": [0], "cut": 0})
    posts = [random.integers(50, size=size).tolist() for size in (1, 2, 9, 1300, 3, 40)]
    together = session.score([[], *posts], threads=3)
    assert np.array_equal(together, np.concatenate([session.score([p], 1) for p in posts]))
    own = screen.model.layers[0].predict([Window(post, [], slice(None)) for post in posts])
    assert together == pytest.approx(own, abs=0.1)


def test_the_cut_is_fitted_so_that_flagged_posts_reach_the_reader(cascade_path):
    figures = srsly.read_json(cascade_path.parent / "export.json")
    assert figures["screen"]["missed"] <= 0.01
    assert figures["screen"]["clean_pieces_read"] < 0.2
    assert 0 < figures["screen"]["drift"] < 0.01 > figures["post_drift"] > 0


def test_a_hard_source_has_a_cut_of_its_own():
    doubts = np.array([*range(100, 190), *range(10), 50], np.float32)
    cuts = fit_cuts(doubts, ["rude"] * 90 + ["polite"] * 10 + ["rare"], max_missed=0.1)
    assert cuts == pytest.approx({"all posts": 50, "rude": 109, "polite": 1})
    assert (doubts <= cuts["polite"]).sum() == 1


@pytest.mark.parametrize("cause", ["Train the screen for", "exported screen's scores differ"])
def test_a_screen_that_does_not_fit_stops_the_export(
    cascade_path, trained, encoder, tmp_path, cause
):
    folder, screen = cascade_path.parent, cascade_path.parent / "screen"
    if "Train" in cause:
        make_screen(encoder, trained.get_pipe("detox_tagger"))[0].to_disk(screen := tmp_path / "a")
    write_corpus(write_posts(10, 0), dev := tmp_path / "dev.spacy")
    with pytest.raises(ValueError, match=cause):
        export(
            folder / "torch", tmp_path / "out", dev=dev, min_agreement=0, screen=screen, max_drift=0
        )
