from dataclasses import replace

import pytest
import spacy

from detox_spacy.corpora.docs import write_corpus
from detox_spacy.training.export.pipeline import to_onnx
from release.settings import Package
from release.shipping import ship

from ..samples import marked
from ..tiny_moderation import write_posts


@pytest.fixture
def settings(tmp_path):
    (package := tmp_path / "package").mkdir()
    for name in ("__init__.py", "py.typed", "stale"):
        (package / name).touch()
    return Package(folder=package, description="Tiny.", max_bytes=10**7)


@pytest.fixture
def dev(tmp_path):
    posts = [replace(post, ranges=post.marked_ranges()) for post in write_posts(100, 2)]
    write_corpus(posts, tmp_path / "dev.spacy")
    return tmp_path / "dev.spacy"


def test_only_an_exported_pipeline_with_post_scores_ships(
    trained, tiny_path, tmp_path, settings, dev
):
    package = settings.folder
    to_onnx(trained).to_disk(tmp_path / "spans")
    with pytest.raises(ValueError, match="Export the pipeline first"):
        ship(tiny_path.with_name("torch"), settings, "en", dev)
    with pytest.raises(ValueError, match="no post scores"):
        ship(tmp_path / "spans", settings, "en", dev)
    with pytest.raises(ValueError, match="may have 1,000"):
        ship(tiny_path, settings.model_copy(update={"max_bytes": 1000}), "en", dev)
    with pytest.raises(ValueError, match="reads 'en'"):
        ship(tiny_path, settings, "es", dev)
    assert (package / "stale").exists()
    ship(tiny_path, settings, "en", dev)
    assert (package / "__init__.py").exists()
    assert not (package / "stale").exists()
    assert marked(spacy.load(package)("You are an idiot.")) == ["idiot"]


def test_a_worse_pipeline_ships_only_when_told(tiny_path, tmp_path, settings, dev, capsys):
    ship(tiny_path, settings, "en", dev)
    lenient = {"components.detox_span_mapper.allow": ["idiot", "moron", "stupid"]}
    spacy.load(tiny_path, config=lenient).to_disk(worse := tmp_path / "worse")
    with pytest.raises(ValueError, match="toxic posts flagged and span F1, so nothing was"):
        ship(worse, settings, "en", dev)
    assert "Candidate" in capsys.readouterr().out
    assert marked(spacy.load(settings.folder)("you idiot")) == ["idiot"]
    ship(worse, settings, "en", dev, allow_worse=True)
    assert marked(spacy.load(settings.folder)("you idiot")) == []
    ship(tiny_path, settings, "en", dev)
    assert marked(spacy.load(settings.folder)("you idiot")) == ["idiot"]
