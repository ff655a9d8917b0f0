"""The trained pipeline behind `spacy.load("detox_spans")`."""

from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.util import load_model_from_path


def load(**overrides: Any) -> Language:
    """Takes the keyword arguments of `spacy.load`."""
    return load_model_from_path(Path(__file__).parent, **overrides)
