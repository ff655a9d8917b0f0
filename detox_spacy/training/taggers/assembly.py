"""Writes the config from which `spacy assemble` builds a plan's ensemble."""

from pathlib import Path

from spacy.util import load_config
from thinc.api import Config

from .study import Study

ENSEMBLE = "detox_span_ensemble"


def write_assembly_config(study: Study) -> Path:
    """A majority vote, with the first member's tokenizer and span mapper."""
    members = study.plan.ensemble
    first = load_config(study.pipeline(members[0]) / "config.cfg", interpolate=True)
    components = {
        **{
            name: {"source": str(study.pipeline(name)), "component": "detox_tagger"}
            for name in members
        },
        ENSEMBLE: {"factory": ENSEMBLE, "members": members},
        "detox_span_mapper": {**first["components"]["detox_span_mapper"], "scores_from": ENSEMBLE},
    }
    path = study.output / "ensemble.cfg"
    nlp_settings = {**first["nlp"], "pipeline": list(components)}
    Config({"nlp": nlp_settings, "components": components}).to_disk(path)
    return path
