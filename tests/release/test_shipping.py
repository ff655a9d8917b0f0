import pytest
import spacy

from detox_spacy.training.export.pipeline import to_onnx
from release.shipping import ship

from ..samples import marked


def test_only_an_exported_pipeline_with_post_scores_ships(trained, tiny_path, tmp_path):
    package = tmp_path / "package"
    package.mkdir()
    for name in ("__init__.py", "py.typed", "stale"):
        (package / name).touch()
    to_onnx(trained).to_disk(tmp_path / "spans")
    with pytest.raises(ValueError, match="Export the pipeline first"):
        ship(tiny_path.with_name("torch"), package)
    with pytest.raises(ValueError, match="no post scores"):
        ship(tmp_path / "spans", package)
    assert (package / "stale").exists()
    ship(tiny_path, package)
    assert (package / "__init__.py").exists()
    assert not (package / "stale").exists()
    assert marked(spacy.load(package)("You are an idiot.")) == ["idiot"]
