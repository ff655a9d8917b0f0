import re
import shlex
import subprocess
import sys
from importlib.metadata import version
from shutil import copy, copytree

import pytest
import spacy
import srsly
from spacy.cli._util import parse_config_overrides
from spacy.cli.debug_config import debug_config
from spacy.tokens import DocBin
from weasel.util import load_project_config

from detox_spacy.apps.workflow.options import run_steps
from examples.demo.project import make_project

from .samples import ROOT, marked

# It names trained pipelines, so the demo checks it.
ASSEMBLED = "configs/span_ensemble.cfg"


@pytest.fixture
def run(tmp_path):
    """Runs a step or a workflow in a copy of the project in tmp_path."""
    copy(ROOT / "project.yml", tmp_path)
    for folder in ("configs", "examples"):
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
    uses_pytorch = re.compile(r"spacy train|--scores|workflow (tune|export|self-|train|compare-)")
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
        expected = shlex.split(line)[3:]
        if module == "spacy":
            # The command, the config, --gpu-id and --output come before the overrides.
            assert args[:6] == expected[:6]
            assert parse_config_overrides(args[6:]) == parse_config_overrides(expected[6:])
            continue
        monkeypatch.setattr(sys, "argv", [module, *args])
        received = []
        run_steps(lambda args, received=received, **options: received.extend(args))
        assert received == expected


@pytest.mark.parametrize(
    "config", sorted({*ROOT.glob("configs/*.cfg")} - {ROOT / ASSEMBLED}), ids=lambda path: path.name
)
def test_spacy_accepts_each_config_as_it_stands(config, capsys):
    debug_config(config)
    assert "Config is valid" in capsys.readouterr().out


def test_a_step_that_can_be_skipped_names_what_it_reads():
    """Otherwise it could keep what it made from another workflow's files."""
    commands = [
        command for command in load_project_config(ROOT)["commands"] if "outputs" in command
    ]
    assert len(commands) > 10
    for command in commands:
        named = re.findall(r"\b(?:corpus|training)/[^\s\"]+", " ".join(command["script"]))
        known = [*command["deps"], *command["outputs"]]
        # A folder that the step writes may hold its outputs, or what leads to them.
        written = re.findall(r"(?:--output|assemble \S+) (\S+)", " ".join(command["script"]))
        assert [p for p in named if not p.startswith((*known, *written))] == [], command["name"]


def test_a_damaged_asset_stops_the_step(run, tmp_path):
    (tmp_path / "my data" / "toxic_spans").mkdir(parents=True)
    (tmp_path / "my data" / "toxic_spans" / "annotations.csv").write_text("damaged")
    done = run("fetch", data_dir="my data")
    assert done.returncode == 1
    assert "lacks the checksum" in done.stderr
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


def test_the_demo_runs_every_step_of_all(run, tmp_path, monkeypatch):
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

    monkeypatch.chdir(demo)
    debug_config(demo / ASSEMBLED)

    ensemble = spacy.load(demo / "training" / "ensemble")
    assert len(ensemble.pipe_names) == 4
    rude, kind = (doc.cats["offensive"] for doc in ensemble.pipe(["Eres idiota.", "Qué bien."]))
    assert rude > 0.5 > kind


def test_the_demo_replaces_only_a_demo(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(ValueError, match="not a demo project"):
        make_project(ROOT, tmp_path)
    assert (tmp_path / "notes.txt").exists()
