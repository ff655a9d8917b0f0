"""Trains a plan's unfinished models, taggers or classifiers, and saves what each one predicts."""

import hashlib
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import spacy
import srsly
from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import load_config, load_model_from_config, logger

from ...corpora.docs import read_docs
from ...corpora.pool import Pool
from ...scores import ScoredRanges
from ..devices import CPU, run_jobs
from . import runs
from .plans import TAGGER, Plan, round_name
from .saved_scores import SavedScores
from .self_training import draw_batches, round_inputs, write_round

MAPPER = "detox_span_mapper"
_KEPT_POOL_POSTS = 10_000


class Experiment(NamedTuple):
    """`corpus` holds train.spacy, dev.spacy and the others of `scored`, which every model predicts.

    A model whose predictions are in the folder `scores` is finished even without its weights.
    """

    plan: Plan
    corpus: Path
    output: Path
    scored: Sequence[str] = ("dev",)
    scores: Path | None = None

    def corpus_path(self, name: str) -> Path:
        return self.corpus / f"{name}.spacy"

    def read(self, name: str) -> list[Doc]:
        return read_docs(self.corpus_path(name))

    def pipeline(self, name: str) -> Path:
        if self.plan.component == TAGGER:
            return self.output / name / runs.BEST
        # The dev set fits the stacker, so it does not also choose a checkpoint.
        return self.output / "members" / name / runs.LAST

    def saved(self, name: str) -> SavedScores:
        beside = self.pipeline(name).with_name("scores.xz")
        return SavedScores(self.scores / f"{name}.xz" if self.scores else beside)

    def load_mapper(self, name: str) -> Language:
        """A tagger's pipeline without the tagger, for its saved scores."""
        config = self.plan.recipe(name).load_config()
        parts = {"nlp": {**config["nlp"], "pipeline": [MAPPER]}}
        parts["components"] = {MAPPER: config["components"][MAPPER]}
        return load_model_from_config(parts, auto_fill=True)


def _settle(experiment: Experiment, name: str) -> tuple[dict[str, Any], str]:
    """A member's overrides for `spacy train`, and the fingerprint of all that it learns from."""
    recipe, dev = experiment.plan.members[name], experiment.corpus_path("dev")
    train = Path(recipe.overrides.get("paths.train", experiment.corpus_path("train")))
    steps = recipe.count_steps(docs := read_docs(train))
    overrides = {**recipe.overrides, "paths.train": str(train), "paths.dev": str(dev)}
    if experiment.plan.component == TAGGER:
        overrides |= runs.schedule(steps, recipe.evaluations)
        settings = load_config(recipe.config, overrides=overrides).to_str()
        return overrides, runs.fingerprint(settings, train, dev)
    overrides[f"{runs.SCHEDULE}.total_steps"] = math.ceil(steps)
    overrides[f"{runs.SCHEDULE}.warmup_steps"] = math.ceil(steps / 10)
    settings = load_config(recipe.config, overrides=overrides).to_str()
    # As in the caches that released versions wrote for classifiers.
    posts = [(doc.text, doc.cats) for doc in docs + read_docs(dev)]
    return overrides, hashlib.sha256(srsly.json_dumps([posts, [settings]]).encode()).hexdigest()


@dataclass(frozen=True)
class _Worker:
    """Every model predicts `texts`, and a teacher also its batch."""

    experiment: Experiment
    texts: list[str]
    batches: list[list[str]]
    gpu_id: int

    def __call__(self, name: str) -> None:
        experiment, (overrides, inputs) = self.experiment, _settle(self.experiment, name)
        settings, config = experiment.plan.self_training, experiment.plan.recipe(name).config
        batches = self.batches if settings and name == settings.teacher else []
        prepare: Callable[[], dict[str, Any]] = overrides.copy
        for number, batch in enumerate(batches, start=1):
            saved = self._finish(name, inputs, prepare, batch)
            teacher = saved.path if experiment.scores else experiment.pipeline(name)
            name, inputs = round_name(number), round_inputs(teacher, experiment.corpus, batch)
            labelled, folder = self._label(name, saved, batch), experiment.pipeline(name).parent
            prepare = partial(write_round, config, overrides, experiment.corpus, labelled, folder)
        self._finish(name, inputs, prepare, [])

    def _finish(
        self, name: str, inputs: str, prepare: Callable[[], dict[str, Any]], batch: list[str]
    ) -> SavedScores:
        plan, pipeline = self.experiment.plan, self.experiment.pipeline(name)
        if (saved := self.experiment.saved(name)).inputs != inputs:
            saved.start_again(inputs)
        needs_weights = saved.missing(self.texts + batch) or not self.experiment.scores
        if needs_weights and not runs.is_trained(pipeline, inputs):
            config = plan.recipe(name).config
            runs.run_training(config, prepare(), pipeline, inputs=inputs, gpu_id=self.gpu_id)
            saved.start_again(inputs)
        else:
            logger.info("Skipping %s: it is already trained", name)
        if texts := sorted(saved.missing(self.texts + batch), key=len):
            logger.info("Predicting %d posts with %s", len(texts), name)
            for text, doc in zip(texts, spacy.load(pipeline).pipe(texts), strict=True):
                saved[text] = ScoredRanges.from_doc(doc, plan.component)
            saved.save()
        return saved

    def _label(self, name: str, teacher: SavedScores, texts: list[str]) -> Iterator[Doc]:
        nlp = self.experiment.load_mapper(name)
        for text in texts:
            teacher[text].to_doc(doc := nlp.make_doc(text), TAGGER)
            yield nlp(doc)


def finish_models(
    experiment: Experiment, pool: Pool | None = None, *, workers: int = 1, gpu_id: int = CPU
) -> None:
    # A wrong override or pool should stop the run now, not hours into it.
    configs = {name: recipe.load_config() for name, recipe in experiment.plan.members.items()}
    texts = [doc.text for name in experiment.scored for doc in experiment.read(name)]
    batches = []
    if settings := experiment.plan.self_training:
        if pool is None:
            raise ValueError("The plan has self_training, which needs --pool.")
        seed = configs[settings.teacher]["training"]["seed"]
        batches = draw_batches(
            pool, experiment.corpus, rounds=settings.rounds, size=settings.round_size, seed=seed
        )
    # Kept scores outlive the weights, and may be wanted to teach another model.
    if pool and experiment.scores:
        texts += draw_batches(pool, experiment.corpus, rounds=1, size=_KEPT_POOL_POSTS, seed=0)[0]
    worker = _Worker(experiment, texts, batches, gpu_id)
    run_jobs(worker, experiment.plan.members, workers=workers, gpu_id=gpu_id)
