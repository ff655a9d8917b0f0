import json
import os
import shutil
import subprocess
import sys

import numpy as np
import pytest

from detox_spacy.corpora.docs import write_corpus
from detox_spacy.corpora.offensive import LabelledPost

from .samples import ROOT, offensive_posts, toxic_posts

PLUGIN = ROOT / "examples" / "plugin"
# It never imports the plugin, so spaCy can find the names through entry points alone.
USE = """
import json
import spacy

doc = spacy.load("tagger/model-last")("Thanks for the photo, Noob. What an idiot.")
classifier = spacy.load("classifier/model-last")
post = classifier("eres IDIOTA, dijo la ONU")
print(json.dumps({
    "spans": [span.text for span in doc.spans["toxic"]],
    "sentences": classifier.get_pipe("detox_aux_textcat").builder([post]),
    "offensive": post.cats["offensive"],
}))
"""


def test_the_installed_plugin_trains_from_configs_alone(encoder, tmp_path):
    def python(*arguments):
        environment = {**os.environ, "PYTHONPATH": str(tmp_path / "site")}
        command = [sys.executable, *arguments]
        return subprocess.check_output(command, cwd=tmp_path, env=environment, text=True)

    shutil.copytree(PLUGIN, tmp_path / "plugin")
    offline = ("--no-index", "--no-deps", "--no-build-isolation")
    python("-m", "pip", "install", *offline, "--target", "site", "./plugin")
    labelled = [*offensive_posts(), LabelledPost("gracias a la ONU", False)]
    for name in ("train", "dev"):
        write_corpus(toxic_posts(), tmp_path / "corpus" / f"{name}.spacy")
        write_corpus(labelled, tmp_path / "corpus" / "textcat" / f"{name}.spacy")
    tiny = ("--paths.encoder", encoder, "--training.optimizer.learn_rate", "0.005")
    for name in ("tagger", "classifier"):
        python("-m", "spacy", "train", f"plugin/{name}.cfg", "--output", name, *tiny)

    used = json.loads(python("-c", USE))
    assert used["spans"] == ["Noob", "idiot"]
    assert used["sentences"] == ["IDIOTA"]
    assert used["offensive"] > 0.5


def test_the_focal_gradient_matches_finite_differences(monkeypatch):
    monkeypatch.syspath_prepend(PLUGIN)
    from detox_example.loss import make_focal_loss

    loss = make_focal_loss()
    logits, targets = np.array([-2.0, 0.5, 3.0]), np.array([1.0, 0.0, 0.3])
    slopes = [
        (loss(logits + step, targets)[1] - loss(logits - step, targets)[1]) / 2e-5
        for step in np.eye(3) * 1e-5
    ]
    assert loss(logits, targets)[0] == pytest.approx(slopes, abs=1e-7)
