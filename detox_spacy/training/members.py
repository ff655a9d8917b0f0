"""Trains a plan's members, and caches their probabilities so that a rerun skips finished work."""

import hashlib
import math
import shutil
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import spacy
import srsly
from spacy.cli.train import train
from spacy.tokens import Doc, DocBin
from spacy.training import Example
from spacy.util import load_config, logger, registry
from spacy.vocab import Vocab

from ..arrays import Floats
from ..extras import import_train_extra
from ..formats import check_version
from ..textcat.labels import OFFENSIVE
from .plan import Member, Plan

FORMAT_VERSION = 1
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
        return list(DocBin().from_disk(self.corpus_path(name)).get_docs(Vocab()))

    def folder(self, member: Member) -> Path:
        return self.output / "members" / member.name

    def pipeline(self, member: Member) -> Path:
        return self.folder(member) / "model-last"

    def overrides(self, member: Member) -> dict[str, Any]:
        config = load_config(self.plan.config, overrides=self.plan.overrides, interpolate=True)
        batcher = registry.resolve({"batcher": config["training"]["batcher"]})["batcher"]
        epoch = list(batcher([Example(doc, doc) for doc in self.read("train")]))
        steps = math.ceil(self.plan.epochs * len(epoch))
        return {
            **self.plan.overrides,
            "paths.train": str(self.corpus_path("train")),
            "paths.dev": str(self.corpus_path("dev")),
            "system.seed": member.seed,
            f"components.{CLASSIFIER}.builder": member.builder,
            "training.optimizer.learn_rate.total_steps": steps,
            "training.optimizer.learn_rate.warmup_steps": math.ceil(steps / 10),
        }

    def probabilities(self, members: Sequence[Member], corpus: str) -> Floats:
        """The cached probabilities for a corpus, a column per member."""
        return np.array([_read_cache(self.folder(m))["probabilities"][corpus] for m in members]).T


def _digest(docs: Sequence[Doc], *settings: str) -> str:
    posts = [(doc.text, doc.cats) for doc in docs]
    return hashlib.sha256(srsly.json_dumps([posts, settings]).encode()).hexdigest()


def _read_cache(folder: Path) -> dict[str, Any]:
    path = folder / "cache.json"
    cache: Any = srsly.read_json(path) if path.exists() else {}
    check_version(cache, FORMAT_VERSION, str(path))
    return cache


def _write_cache(folder: Path, cache: dict[str, Any]) -> None:
    srsly.write_json(folder / "cache.part", cache, indent=0)
    (folder / "cache.part").replace(folder / "cache.json")


def finish_member(experiment: Experiment, member: Member) -> None:
    """Train and predict, unless that was done with the same settings and posts."""
    folder, overrides = experiment.folder(member), experiment.overrides(member)
    settings = load_config(experiment.plan.config, overrides=overrides).to_str()
    recipe = _digest(experiment.read("train") + experiment.read("dev"), settings)
    cache = _read_cache(folder)
    if cache.get("recipe") == recipe and experiment.pipeline(member).exists():
        logger.info("Skipping %s: it is already trained", member.name)
    else:
        (folder / "cache.json").unlink(missing_ok=True)
        train(experiment.plan.config, folder, overrides=overrides)
        shutil.rmtree(folder / "model-best")
        cache = {"version": FORMAT_VERSION, "recipe": recipe, "posts": {}, "probabilities": {}}
        _write_cache(folder, cache)
    nlp = None
    for name in ["dev", *experiment.test_sets]:
        docs = experiment.read(name)
        if cache["posts"].get(name) != (digest := _digest(docs)):
            logger.info("Predicting %s with %s", name, member.name)
            nlp = nlp or spacy.load(experiment.pipeline(member))
            predicted = nlp.pipe(doc.text for doc in docs)
            cache["probabilities"][name] = [doc.cats[OFFENSIVE] for doc in predicted]
            cache["posts"][name] = digest
            _write_cache(folder, cache)


def _start_worker(jobs: int, log_level: int) -> None:
    torch = import_train_extra("torch", purpose="Training")
    torch.set_num_threads(max(1, torch.get_num_threads() // jobs))
    logger.setLevel(log_level)


def finish_members(experiment: Experiment, *, jobs: int = 1) -> None:
    finish = partial(finish_member, experiment)
    if jobs == 1:
        for member in experiment.plan.members:
            finish(member)
        return
    with ProcessPoolExecutor(
        jobs, get_context("spawn"), _start_worker, (jobs, logger.level)
    ) as pool:
        list(pool.map(finish, experiment.plan.members))
