"""Perspective's names for the moderator's scores."""

import re

from ....labels import IDENTITY_ATTACK, SEVERE_TOXIC, SEXUAL, THREAT, TOXIC

ATTRIBUTES = {
    "TOXICITY": TOXIC,
    "SEVERE_TOXICITY": SEVERE_TOXIC,
    "INSULT": "insult",
    "PROFANITY": "profanity",
    "THREAT": THREAT,
    "IDENTITY_ATTACK": IDENTITY_ATTACK,
    "SEXUALLY_EXPLICIT": SEXUAL,
}
_WITH_SYNONYMS = {**ATTRIBUTES, "TOXICITY_FAST": TOXIC, "OBSCENE": "profanity"}
_VARIANT = re.compile(r"(_EXPERIMENTAL)?(@[0-9]{1,4})?\Z")


def label_of(attribute: str) -> str:
    """Empty for an attribute that no pipeline scores."""
    return _WITH_SYNONYMS.get(_VARIANT.sub("", attribute[:100], count=1), "")
