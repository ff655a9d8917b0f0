"""Scans on a real local Ray cluster."""

import json
import os
import subprocess
import sys

import pytest

from detox_spacy.apps.scanning.cluster import LOCAL_ENVIRONMENT

# A plugin whose component kills its worker the first time that it meets one post.
FRAGILE = """
import os
from pathlib import Path
from spacy.language import Language

@Language.component("fragile")
def fragile(doc):
    marker = Path(os.environ["DIED"])
    if doc.text == "Post 700" and not marker.exists():
        marker.touch()
        os.kill(os.getpid(), 9)
    return doc
"""
OWN_JOB = """
import sys
import ray
from detox_spacy import BatchAnalyzer

ray.init("local", include_dashboard=False, num_cpus=2, log_to_driver=False)
posts = ray.data.from_items([{"id": 1, "body": "You idiot"}, {"id": 2, "body": None}])
scored = posts.map_batches(
    BatchAnalyzer,
    fn_constructor_kwargs={"pipeline": sys.argv[1], "text_column": "body"},
    compute=ray.data.ActorPoolStrategy(size=1),
)
print(sorted((row["id"], bool(row["toxic"]), row["error"]) for row in scored.take_all()))
"""
PROBE = """
import sys

def refuse(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo"):
        sys.exit("opened a socket")

import requests
sys.addaudithook(refuse)
try:
    requests.get("http://127.0.0.2:9/")
except (requests.RequestException, ValueError):
    print("refused")
"""


def test_a_scan_survives_a_dead_worker_and_equals_a_local_one(cli, program, tiny, tmp_path):
    plugin = tmp_path / "plugin" / "fragile-1.dist-info"
    plugin.mkdir(parents=True)
    (plugin / "METADATA").write_text("Name: fragile\nVersion: 1\n")
    (plugin / "entry_points.txt").write_text("[spacy_factories]\nfragile = fragile:fragile\n")
    (plugin.parent / "fragile.py").write_text(FRAGILE)
    tiny.to_disk(tmp_path / "pipeline")
    config = tiny.config.copy()
    config["nlp"]["pipeline"] = [*tiny.pipe_names, "fragile"]
    config["components"]["fragile"] = {"factory": "fragile"}
    config.to_disk(tmp_path / "pipeline" / "config.cfg")

    posts = [f"Post {i}" if i % 50 else f"Post {i}{' ' * 9000}" for i in range(1, 700)]
    (tmp_path / "a.txt").write_text("\n".join([*posts, "Post 700", "What an idiot"]))
    (tmp_path / "b.jsonl").write_text('{"body": "You m0ron", "n": 1}\n{oops\n{"body": [1]}\n')
    (tmp_path / "c.csv").write_text("text,id\n")
    (tmp_path / "policy.toml").write_text('allow = ["idiot"]\nblock = ["post 7"]')
    files = ["a.txt", "c.csv", "b.jsonl", "--policy", "policy.toml"]
    died = tmp_path / "died"
    done = subprocess.run(
        [program, "scan", "--ray", *files, "--pipeline", "pipeline"],
        env={**os.environ, "PYTHONPATH": str(plugin.parent), "DIED": str(died)},
        capture_output=True,
        text=True,
        timeout=300,
        check=False,
    )
    assert done.returncode == 3, done.stderr
    assert died.exists()
    assert done.stdout == cli("scan", *files).stdout
    assert json.loads(done.stdout.splitlines()[-3])["masked"] == "You *****"


@pytest.mark.parametrize(
    ("script", "printed"),
    [
        pytest.param(OWN_JOB, "[(1, True, ''), (2, False, 'the post is missing.')]", id="own job"),
        pytest.param(PROBE, "refused", id="no web request opens a socket"),
    ],
)
def test_in_a_local_clusters_environment(script, printed, tiny_path):
    environment = {**os.environ, **LOCAL_ENVIRONMENT}
    output = subprocess.check_output(
        [sys.executable, "-c", script, tiny_path], env=environment, timeout=300
    )
    assert output.decode().splitlines()[-1] == printed
