"""Writes the configs from which `spacy assemble` builds a plan's ensembles."""

from pathlib import Path
from typing import Any

from spacy.tokens import DocBin
from thinc.api import Config

from .plans import TAGGER
from .runner import MAPPER, Experiment

_ENSEMBLE, _STACKER = "detox_span_ensemble", "detox_stacker"


def write_assembly_configs(experiment: Experiment) -> list[Path]:
    """A majority vote of taggers, or an SVM over classifiers, for each ensemble that has weights.

    The first member gives the tokenizer and the span mapper.
    """
    plan, paths = experiment.plan, []
    # One from an earlier plan or corpus would be assembled as if it were this one's.
    for stale in experiment.output.glob("*.cfg"):
        stale.unlink()
    for name, members in plan.ensembles.items():
        if not all(experiment.pipeline(member).exists() for member in members):
            continue
        first, config = plan.recipe(members[0]).load_config(), {}
        components: dict[str, Any] = {
            member: {"source": str(experiment.pipeline(member)), "component": plan.component}
            for member in members
        }
        if plan.component == TAGGER:
            components[_ENSEMBLE] = {"factory": _ENSEMBLE, "members": members}
            components[MAPPER] = {**first["components"][MAPPER], "scores_from": _ENSEMBLE}
        else:
            components[_STACKER] = {"factory": _STACKER, "members": members}
            held_out = str(_write_held_out(experiment))
            config["initialize"] = {"components": {_STACKER: {"held_out": held_out}}}
        nlp_settings = {**first["nlp"], "pipeline": list(components)}
        paths.append(experiment.output / f"{name}.cfg")
        Config({"nlp": nlp_settings, "components": components, **config}).to_disk(paths[-1])
    return paths


def _write_held_out(experiment: Experiment) -> Path:
    """The dev posts with each member's saved predictions, on which a stacker is fitted."""
    docs, path = experiment.read("dev"), experiment.output / "held_out.spacy"
    for member in experiment.plan.members:
        saved = experiment.saved(member)
        for doc in docs:
            saved[doc.text].to_doc(doc, member)
    DocBin(attrs=[], store_user_data=True, docs=docs).to_disk(path)
    return path
