import subprocess
import sys
from importlib.metadata import version
from shutil import copy, copytree

import pytest
import spacy
import srsly

from detox_spacy.training.demo import make_project

from .samples import ROOT, marked


def test_the_demo_runs_every_step_of_all(tmp_path):
    copy(ROOT / "project.yml", tmp_path)
    for folder in ("configs", "examples"):
        copytree(ROOT / folder, tmp_path / folder)
    subprocess.run([sys.executable, "-m", "spacy", "project", "run", "demo", tmp_path], check=True)

    demo = tmp_path / "demo"
    steps = srsly.read_yaml(ROOT / "project.yml")["workflows"]["all"]
    assert set(srsly.read_yaml(demo / "project.lock")) == set(steps)
    assert not list(tmp_path.rglob("detox_spans"))
    assert srsly.read_json(demo / "metrics" / "test.json")["spans_toxic_f"] > 0.8
    (wheel,) = (demo / "packages").glob("*.whl")
    assert wheel.name == "en_demo-0.1.0-py3-none-any.whl"
    packaged = demo / "packages" / "en_demo-0.1.0" / "en_demo" / "en_demo-0.1.0"
    assert (
        srsly.read_json(packaged / "meta.json")["requirements"][0]
        == f"detox-spans>={version('detox-spans')}"
    )
    assert marked(spacy.load(packaged)("The driver is an idiot.")) == ["idiot"]

    ensemble = spacy.load(demo / "training" / "ensemble")
    assert len(ensemble.pipe_names) == 4
    rude, kind = (doc.cats["offensive"] for doc in ensemble.pipe(["Eres idiota.", "Qué bien."]))
    assert rude > 0.5 > kind


def test_the_demo_replaces_only_a_demo(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(ValueError, match="not a demo project"):
        make_project(ROOT, tmp_path)
    assert (tmp_path / "notes.txt").exists()
