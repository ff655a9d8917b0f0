"""Trains a plan's members, and caches their probabilities so that a rerun skips finished work."""

import hashlib
import math
import shutil
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import spacy
import srsly
from spacy.cli.train import train
from spacy.tokens import Doc
from spacy.util import load_config, logger

from ...arrays import Floats
from ...corpora.docs import read_docs
from ...textcat.labels import OFFENSIVE
from ..cache import clear_cache, read_cache, write_cache
from ..devices import CPU, run_jobs
from ..recipes import SCHEDULE
from .plan import Member, Plan

CLASSIFIER = "detox_aux_textcat"


class Experiment(NamedTuple):
    """`corpus` holds train.spacy and dev.spacy. Every other corpus in it is a test set."""

    plan: Plan
    corpus: Path
    output: Path

    @property
    def test_sets(self) -> list[str]:
        names = {path.stem for path in self.corpus.glob("*.spacy")}
        return sorted(names - {"train", "dev"})

    def corpus_path(self, name: str) -> Path:
        return self.corpus / f"{name}.spacy"

    def read(self, name: str) -> list[Doc]:
        return read_docs(self.corpus_path(name))

    def folder(self, member: Member) -> Path:
        return self.output / "members" / member.name

    def pipeline(self, member: Member) -> Path:
        return self.folder(member) / "model-last"

    def overrides(self, member: Member, train_docs: Sequence[Doc]) -> dict[str, Any]:
        recipe = self.plan.recipe
        steps = math.ceil(recipe.epochs * recipe.count_batches(train_docs))
        return {
            **recipe.overrides,
            "paths.train": str(self.corpus_path("train")),
            "paths.dev": str(self.corpus_path("dev")),
            "system.seed": member.seed,
            f"components.{CLASSIFIER}.builder": member.builder,
            f"{SCHEDULE}.total_steps": steps,
            f"{SCHEDULE}.warmup_steps": math.ceil(steps / 10),
        }

    def probabilities(self, members: Sequence[Member], corpus: str) -> Floats:
        """The cached probabilities for a corpus, a column per member."""
        return np.array([read_cache(self.folder(m))["probabilities"][corpus] for m in members]).T


def _digest(docs: Sequence[Doc], *settings: str) -> str:
    posts = [(doc.text, doc.cats) for doc in docs]
    return hashlib.sha256(srsly.json_dumps([posts, settings]).encode()).hexdigest()


def finish_member(experiment: Experiment, member: Member, *, gpu_id: int) -> None:
    """Train and predict, unless that was done with the same settings and posts."""
    folder, config = experiment.folder(member), experiment.plan.recipe.config
    train_docs = experiment.read("train")
    overrides = experiment.overrides(member, train_docs)
    settings = load_config(config, overrides=overrides).to_str()
    recipe = _digest(train_docs + experiment.read("dev"), settings)
    cache = read_cache(folder)
    if cache.get("recipe") == recipe and experiment.pipeline(member).exists():
        logger.info("Skipping %s: it is already trained", member.name)
    else:
        clear_cache(folder)
        train(config, folder, use_gpu=gpu_id, overrides=overrides)
        shutil.rmtree(folder / "model-best")
        cache = {"recipe": recipe, "posts": {}, "probabilities": {}}
        write_cache(folder, cache)
    nlp = None
    for name in ["dev", *experiment.test_sets]:
        docs = experiment.read(name)
        if cache["posts"].get(name) != (digest := _digest(docs)):
            logger.info("Predicting %s with %s", name, member.name)
            nlp = nlp or spacy.load(experiment.pipeline(member))
            predicted = nlp.pipe(doc.text for doc in docs)
            cache["probabilities"][name] = [doc.cats[OFFENSIVE] for doc in predicted]
            cache["posts"][name] = digest
            write_cache(folder, cache)


def finish_members(experiment: Experiment, *, jobs: int = 1, gpu_id: int = CPU) -> None:
    finish = partial(finish_member, experiment, gpu_id=gpu_id)
    run_jobs(finish, experiment.plan.members, workers=jobs, gpu_id=gpu_id)
