import pytest
import spacy
from spacy.cli.train import train

from detox_spacy.corpora.docs import write_corpus
from detox_spacy.encoders.pytorch import get_transformer
from detox_spacy.spans.tagger import Tagger

from ..samples import ROOT, toxic_posts


@pytest.fixture
def run(encoder, tmp_path, monkeypatch):
    """Trains into a folder, and gives the number of steps for which the model ran."""
    write_corpus(toxic_posts() * 3, tmp_path / "train.spacy")
    # On these the tagger is at its best before it has learnt to mark anything.
    wrong = [post._replace(ranges=[]) for post in toxic_posts()]
    write_corpus(wrong, tmp_path / "dev.spacy")
    settings = {
        "paths.encoder": encoder,
        "paths.train": str(tmp_path / "train.spacy"),
        "paths.dev": str(tmp_path / "dev.spacy"),
        "components.detox_tagger.model.head_bias": -0.1,
        "components.detox_tagger.model.zero_head": True,
        "training.batcher.size": 60,
        "training.eval_frequency": 4,
        "training.optimizer.learn_rate.total_steps": 20,
        "training.optimizer.learn_rate.initial_rate": 0.01,
    }
    get_loss = Tagger.get_loss

    def run(folder, stop_after=None, **overrides):
        steps = []

        def counting(*args):
            if len(steps) == stop_after:
                raise KeyboardInterrupt
            steps.append(1)
            return get_loss(*args)

        monkeypatch.setattr(Tagger, "get_loss", counting)
        train(ROOT / "configs" / "minilm.cfg", tmp_path / folder, overrides=settings | overrides)
        return len(steps)

    return run


def weights(folder):
    model = spacy.load(folder).get_pipe("detox_tagger").model
    encoder = get_transformer(model.get_ref("encoder")).transformer
    return [own.tolist() for own in (model.get_ref("head").get_param("W"), *encoder.parameters())]


def test_a_stopped_run_ends_with_the_weights_of_an_unbroken_one(run, tmp_path):
    assert run("whole") == 21
    with pytest.raises(KeyboardInterrupt):
        run("parts", stop_after=10)
    with pytest.raises(KeyboardInterrupt):
        run("parts", stop_after=10)
    assert run("parts") == 1 + 4
    for name in ("model-best", "model-last"):
        assert weights(tmp_path / "parts" / name) == weights(tmp_path / "whole" / name)
    assert weights(tmp_path / "parts" / "model-best") != weights(tmp_path / "parts" / "model-last")
    assert not list(tmp_path.glob("*/checkpoint.npz"))


@pytest.mark.parametrize("change", ["settings", "posts"])
def test_another_runs_checkpoint_is_not_used(run, tmp_path, change):
    with pytest.raises(KeyboardInterrupt):
        run("out", stop_after=6)
    if change == "posts":
        write_corpus(toxic_posts() * 2, tmp_path / "train.spacy")
    assert run("out", **{"system.seed": int(change == "settings")}) == 21
