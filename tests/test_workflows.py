import re
import shlex
import subprocess
import sys
from importlib.metadata import version
from shutil import copy, copytree

import pytest
import spacy
import srsly
from spacy.tokens import DocBin
from weasel.util import load_project_config

from detox_spacy.apps.workflow.options import run_steps
from scripts.demo import make_project
from scripts.shelving import Kind, claim

from .samples import ROOT, marked


@pytest.fixture
def run(tmp_path):
    """Runs a step or a workflow in a copy of the project in tmp_path."""
    copy(ROOT / "project.yml", tmp_path)
    for folder in ("configs", "examples", "scripts"):
        copytree(ROOT / folder, tmp_path / folder)

    def run(name, /, **variables):
        options = [part for key, value in variables.items() for part in (f"--vars.{key}", value)]
        command = [sys.executable, "-m", "spacy", "project", "run", name, tmp_path, *options]
        return subprocess.run(command, stderr=subprocess.PIPE, text=True, check=False)

    return run


def test_a_missing_gpu_stops_the_run_before_any_work(run, tmp_path):
    done = run("all", gpu_id="99")
    assert done.returncode == 1
    assert "gpu_id is 99, but PyTorch finds" in done.stderr
    assert "Traceback" not in done.stderr
    assert not (tmp_path / "assets").exists()


def test_every_step_that_runs_pytorch_takes_the_gpu():
    uses_pytorch = re.compile(
        r"release (fill|train-|distil|tune)|workflow (tune|export|self-|train|compare-)"
    )
    commands = srsly.read_yaml(ROOT / "project.yml")["commands"]
    lines = [
        line for command in commands for line in command["script"] if uses_pytorch.search(line)
    ]
    assert len(lines) > 10
    assert [line for line in lines if "--gpu-id ${vars.gpu_id}" not in line] == []


def test_quoted_variables_arrive_alike_under_windows_rules(monkeypatch):
    overrides = {"vars.table": "my posts.csv", "vars.encoder": "my encoder"}
    commands = load_project_config(ROOT, overrides=overrides)["commands"]
    lines = [line for command in commands for line in command["script"] if '"' in line]
    assert len(lines) > 10
    for line in lines:
        _, _, module, *args = shlex.split(line, posix=False)
        assert module in ("detox_spacy.apps.workflow", "release")
        monkeypatch.setattr(sys, "argv", [module, *args])
        received = []
        run_steps(lambda args, received=received, **options: received.extend(args))
        assert received == shlex.split(line)[3:]


def test_a_workflow_sets_anothers_files_aside_and_gets_its_own_back(run, tmp_path):
    def lock():
        return srsly.read_yaml(tmp_path / "project.lock")

    files = ["corpus/train.spacy", "training/exported/meta.json", "packages/en_a-1/setup.py"]
    claim(tmp_path, "all", Kind.TAGGER, "en_a-1")
    for name in files:
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).write_text("of all")
    entry = {"outs": [{"path": "training/exported", "md5": "of all"}]}
    srsly.write_yaml(tmp_path / "project.lock", {"export": entry})

    assert run("convert-table", name="a", version="1").returncode == 0
    assert not (tmp_path / "training" / "exported").exists()
    own = (tmp_path / files[0]).read_bytes()
    srsly.write_yaml(tmp_path / "project.lock", {**lock(), "export": {"outs": []}})
    shelf = claim(tmp_path, "all", Kind.TAGGER, "en_a-1")
    assert [(tmp_path / name).read_text() for name in files] == ["of all"] * 3
    assert (lock()["export"], (shelf / files[0]).read_bytes()) == (entry, own)


def test_every_path_that_two_workflows_write_is_claimed(tmp_path):
    project = load_project_config(ROOT)
    commands = {command["name"]: command for command in project["commands"]}
    writers = {}
    for workflow, steps in project["workflows"].items():
        for path in (path for step in steps for path in commands[step].get("outputs", [])):
            writers.setdefault(path, set()).add(workflow)
    # These are inputs, the same whoever writes them. `convert` is a part of `all`.
    inputs = ("assets", "corpus/div_", "corpus/release", "training/release")
    shared = [
        p for p, by in writers.items() if len(by - {"convert"}) > 1 and not p.startswith(inputs)
    ]
    for path in shared:
        (tmp_path / path).mkdir(parents=True, exist_ok=True)
    for kind in Kind:
        claim(tmp_path, "new", kind, "en_toxic_spans-0.1.0")
    assert len(shared) > 10
    assert [path for path in shared if (tmp_path / path).exists()] == []
    for workflow in set().union(*(writers[path] for path in shared)) - {"convert"}:
        lines = [line for s in project["workflows"][workflow] for line in commands[s]["script"]]
        assert any(f"scripts claim {workflow} " in line for line in lines)


def test_a_damaged_asset_stops_the_step(run, tmp_path):
    (tmp_path / "my data" / "toxic_spans").mkdir(parents=True)
    (tmp_path / "my data" / "toxic_spans" / "annotations.csv").write_text("damaged")
    done = run("fetch", data_dir="my data")
    assert done.returncode == 1
    assert "has the checksum" in done.stderr
    assert "Traceback" not in done.stderr
    assert not (tmp_path / "assets" / "toxic_spans" / "annotations.csv").exists()


@pytest.mark.parametrize(
    ("step", "corpus", "size"),
    [("convert-table", "corpus", 40), ("convert-labelled", "corpus/textcat", 36)],
)
def test_a_users_table_is_converted(run, tmp_path, step, corpus, size):
    rows = [f"Olé {i};[0];{'very rude' if i % 2 else 0}\n" for i in range(50)]
    (tmp_path / "my posts.csv").write_text("Post body;Spans;Label\n" + "".join(rows), "cp1252")
    done = run(
        step,
        table="my posts.csv",
        labelled_table="my posts.csv",
        text_column="post body",
        encoding="cp1252",
        offensive_labels="very rude",
        other_labels="0",
    )
    assert done.returncode == 0, done.stderr
    assert len(DocBin().from_disk(tmp_path / corpus / "train.spacy")) == size


def test_the_demo_runs_every_step_of_all(run, tmp_path):
    done = run("demo")
    assert done.returncode == 0, done.stderr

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

    assert (demo / "metrics" / "test" / "report.html").exists()
    taggers = spacy.load(demo / "training" / "span-ensemble" / "tuned")
    assert taggers.get_pipe_config("first")["calibrator"]["slope"] > 1
    assert marked(taggers("The driver is an idiot.")) == ["idiot"]

    ensemble = spacy.load(demo / "training" / "ensemble")
    assert len(ensemble.pipe_names) == 4
    rude, kind = (doc.cats["offensive"] for doc in ensemble.pipe(["Eres idiota.", "Qué bien."]))
    assert rude > 0.5 > kind


def test_the_demo_replaces_only_a_demo(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(ValueError, match="not a demo project"):
        make_project(ROOT, tmp_path)
    assert (tmp_path / "notes.txt").exists()
