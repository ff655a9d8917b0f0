"""Parts of spaCy configs."""

from typing import Any

from spacy.util import registry


def resolve(setting: Any) -> Any:
    """What a setting stands for, whether it is a value or names a registered function."""
    return registry.resolve({"it": setting})["it"]
