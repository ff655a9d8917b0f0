import pytest
import spacy

from detox_spacy.corpora.docs import write_corpus
from detox_spacy.training.export.pipeline import compare, export
from detox_spacy.training.saving import replacing_pipeline

from ..samples import TOXIC_POSTS, marked, toxic_posts


@pytest.fixture(scope="module")
def folder(trained, tmp_path_factory):
    folder = tmp_path_factory.mktemp("export")
    trained.to_disk(folder / "torch")
    write_corpus(toxic_posts(), folder / "dev.spacy")
    export(folder / "torch", folder / "onnx", dev=folder / "dev.spacy", min_agreement=1)
    return folder


def test_the_exported_pipeline_agrees(trained, folder):
    exported = spacy.load(folder / "onnx")
    assert exported.get_pipe_config("detox_tagger")["model"]["window"] == 32
    assert "idiot" not in exported.vocab.strings
    assert [marked(doc) for doc in exported.pipe(TOXIC_POSTS)] == list(TOXIC_POSTS.values())
    assert 0 < compare(trained, exported, list(TOXIC_POSTS)).mean_score_difference < 0.01


def test_disagreement_stops_the_export(folder, monkeypatch, tmp_path):
    blind = spacy.load(folder / "onnx", config={"components.detox_span_mapper.threshold": 1})
    monkeypatch.setattr("detox_spacy.training.export.pipeline.to_onnx", lambda *_: blind)
    with pytest.raises(ValueError, match=r"F1 0\.200, below 0\.95"):
        export(folder / "torch", tmp_path / "out", dev=folder / "dev.spacy", min_agreement=0.95)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("name", "cause"), [("__init__.py", "ship step"), ("a.txt", "not a pipeline")]
)
def test_only_a_pipeline_folder_is_replaced(tmp_path, name, cause):
    (tmp_path / name).touch()
    with pytest.raises(ValueError, match=cause), replacing_pipeline(tmp_path):
        pass
    assert (tmp_path / name).exists()
