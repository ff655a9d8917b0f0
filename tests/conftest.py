import os

import pytest
import spacy
from hypothesis import settings

from examples.demo.tiny_encoder import save_tiny_encoder

from .samples import OFFENSIVE_POSTS, TOXIC_POSTS, make_span_pipeline, train
from .tiny_moderation import save_tiny_cascade, save_tiny_moderation

# Every model here is made on the spot, so a download would be a bug.
os.environ["HF_HUB_OFFLINE"] = "1"

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def encoder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("encoder")
    save_tiny_encoder([*TOXIC_POSTS, *OFFENSIVE_POSTS, "Es ofensivo?"], folder)
    return str(folder)


@pytest.fixture(scope="session")
def trained(encoder):
    """A PyTorch pipeline that has overfitted TOXIC_POSTS."""
    return train(*make_span_pipeline(encoder))


@pytest.fixture(scope="session")
def tiny_path(tmp_path_factory):
    """The folder of a tiny exported pipeline, beside its PyTorch original in ../torch."""
    folder = tmp_path_factory.mktemp("tiny")
    save_tiny_moderation(folder)
    return folder / "onnx"


@pytest.fixture(scope="session")
def cascade_path(tiny_path):
    """The same pipeline with a screen, beside ../screen, ../dev.spacy and ../export.json."""
    save_tiny_cascade(tiny_path.parent)
    return tiny_path.parent / "cascade"


@pytest.fixture(scope="session")
def tiny(tiny_path):
    return spacy.load(tiny_path)
