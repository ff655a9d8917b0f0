"""The trained pipeline behind `spacy.load("detox_spans_es")`."""

from importlib.util import find_spec
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.util import load_model_from_path


def load(**overrides: Any) -> Language:
    """Takes the keyword arguments of `spacy.load`."""
    if find_spec("detox_spacy") is None:
        raise ModuleNotFoundError(
            "detox_spans_es needs the components of detox-spans, which is on no package index. "
            "In a clone of its repository, run: pip install . ./spanish",
            name="detox_spacy",
        )
    return load_model_from_path(Path(__file__).parent, **overrides)
