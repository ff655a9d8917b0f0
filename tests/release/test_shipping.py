import pytest
import spacy

from detox_spacy.training.export.pipeline import to_onnx
from release.settings import Package
from release.shipping import ship

from ..samples import marked


def test_only_an_exported_pipeline_with_post_scores_ships(trained, tiny_path, tmp_path):
    package = tmp_path / "package"
    package.mkdir()
    for name in ("__init__.py", "py.typed", "stale"):
        (package / name).touch()
    settings = Package(folder=package, description="Tiny.", max_bytes=10**7)
    to_onnx(trained).to_disk(tmp_path / "spans")
    with pytest.raises(ValueError, match="Export the pipeline first"):
        ship(tiny_path.with_name("torch"), settings, "en")
    with pytest.raises(ValueError, match="no post scores"):
        ship(tmp_path / "spans", settings, "en")
    with pytest.raises(ValueError, match="may have 1,000"):
        ship(tiny_path, settings.model_copy(update={"max_bytes": 1000}), "en")
    with pytest.raises(ValueError, match="reads 'en'"):
        ship(tiny_path, settings, "es")
    assert (package / "stale").exists()
    ship(tiny_path, settings, "en")
    assert (package / "__init__.py").exists()
    assert not (package / "stale").exists()
    assert marked(spacy.load(package)("You are an idiot.")) == ["idiot"]
