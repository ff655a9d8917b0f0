"""Writes the configs from which `spacy assemble` builds a plan's ensembles."""

from pathlib import Path

from spacy.tokens import DocBin
from thinc.api import Config

from ...scores import ScoredRanges
from ...textcat.labels import OFFENSIVE
from .members import CLASSIFIER, Experiment


def write_assembly_configs(experiment: Experiment) -> list[Path]:
    """One config per ensemble, with an SVM stacker that is fitted on the cached predictions."""
    held_out = _write_held_out(experiment)
    plan = experiment.plan
    nlp_settings = plan.recipe.load_config()["nlp"]
    paths = []
    for name, members in plan.ensembles.items():
        sources = {
            member.name: {"source": str(experiment.pipeline(member)), "component": CLASSIFIER}
            for member in members
        }
        stacker = {
            "factory": "detox_stacker",
            "members": list(sources),
            "combiner": {"@misc": "detox.SvmCombiner.v1"},
        }
        config = {
            "nlp": {**nlp_settings, "pipeline": [*sources, "detox_stacker"]},
            "components": {**sources, "detox_stacker": stacker},
            "initialize": {"components": {"detox_stacker": {"held_out": str(held_out)}}},
        }
        paths.append(experiment.output / f"{name}.cfg")
        Config(config).to_disk(paths[-1])
    return paths


def _write_held_out(experiment: Experiment) -> Path:
    members, docs = experiment.plan.members, experiment.read("dev")
    for doc, row in zip(docs, experiment.probabilities(members, "dev"), strict=True):
        for member, probability in zip(members, row, strict=True):
            ScoredRanges(cats={OFFENSIVE: probability}).to_doc(doc, member.name)
    path = experiment.output / "held_out.spacy"
    DocBin(attrs=[], store_user_data=True, docs=docs).to_disk(path)
    return path
