"""Trains a plan's unfinished models, taggers or classifiers, and saves what each one predicts."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import spacy
from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import load_config, load_model_from_config, logger

from ...corpora.docs import read_docs
from ...corpora.pool import Pool
from ...scores import ScoredRanges
from ..devices import CPU, run_jobs
from ..fingerprints import fingerprint
from . import runs
from .plans import TAGGER, Plan, round_name
from .recipes import Recipe
from .saved_scores import SavedScores
from .self_training import draw_batches, write_round

MAPPER = "detox_span_mapper"
_KEPT_POOL_POSTS = 10_000
_STEPS, _WARM_UP = (f"training.optimizer.learn_rate.{kind}_steps" for kind in ("total", "warmup"))


class Experiment(NamedTuple):
    """`corpus` holds train.spacy, dev.spacy and the others of `scored`, which every model predicts.

    A model whose predictions are in the folder `scores` is finished even without its weights.
    `given` has the pipelines of members that were trained elsewhere.
    """

    plan: Plan
    corpus: Path
    output: Path
    scored: Sequence[str] = ("dev",)
    scores: Path | None = None
    given: Mapping[str, Path] = {}

    def corpus_path(self, name: str) -> Path:
        return self.corpus / f"{name}.spacy"

    def read(self, name: str) -> list[Doc]:
        return read_docs(self.corpus_path(name))

    def pipeline(self, name: str) -> Path:
        # A classifier's dev set fits the stacker, so it does not also choose a checkpoint.
        kept = runs.BEST if self.plan.component == TAGGER else runs.LAST
        return self.given.get(name) or self._folder(name) / kept

    def _folder(self, name: str) -> Path:
        return self.output / (name if self.plan.component == TAGGER else f"members/{name}")

    def saved(self, name: str) -> SavedScores:
        beside = self._folder(name) / "scores.xz"
        return SavedScores(self.scores / f"{name}.xz" if self.scores else beside)

    def load_mapper(self, name: str) -> Language:
        """A tagger's pipeline without the tagger, for its saved scores."""
        config = self.plan.recipe(name).load_config()
        parts = {"nlp": {**config["nlp"], "pipeline": [MAPPER]}}
        parts["components"] = {MAPPER: config["components"][MAPPER]}
        return load_model_from_config(parts, auto_fill=True)


def _settle(experiment: Experiment, recipe: Recipe) -> tuple[dict[str, Any], str]:
    """A model's overrides for `spacy train`, and the fingerprint of all that it learns from."""
    dev, train = experiment.corpus_path("dev"), experiment.corpus_path("train")
    steps = recipe.epochs * recipe.count_batches(recipe.read_gold(train))
    # The run ends on an evaluation, or its last steps would be lost.
    between = math.ceil(steps / recipe.evaluations)
    if experiment.plan.component == TAGGER:
        lengths = {"training.eval_frequency": between, _STEPS: between * recipe.evaluations}
    else:
        lengths = {_STEPS: math.ceil(steps), _WARM_UP: math.ceil(steps / 10)}
    overrides: dict[str, Any] = recipe.overrides | lengths
    train = Path(overrides.pop("paths.train", train))
    config = load_config(recipe.config, overrides=overrides)
    config["training"].pop("logger", None)
    paths = {"paths.train": str(train), "paths.dev": str(dev)}
    return overrides | paths, fingerprint(config.to_str(), train, dev)


@dataclass(frozen=True)
class _Worker:
    """Finishes a member and the rounds that it teaches. Every model predicts `texts`."""

    experiment: Experiment
    texts: list[str]
    batches: list[list[str]]
    gpu_id: int

    def __call__(self, name: str) -> None:
        experiment, settings = self.experiment, self.experiment.plan.self_training
        recipe = first = experiment.plan.members[name]
        batches = self.batches if settings and name == settings.teacher else []
        for number, batch in enumerate(batches, start=1):
            labelled = self._label(name, self._finish(name, recipe, batch), batch)
            name, gold = round_name(number), first.read_gold(experiment.corpus_path("train"))
            recipe = write_round(first, gold, labelled, experiment.output / name / "train.spacy")
        self._finish(name, recipe, [])

    def _finish(self, name: str, recipe: Recipe, batch: list[str]) -> SavedScores:
        experiment, pipeline = self.experiment, self.experiment.pipeline(name)
        is_given = name in experiment.given
        overrides, inputs = ({}, fingerprint(pipeline)) if is_given else _settle(experiment, recipe)
        if (saved := experiment.saved(name)).inputs != inputs:
            saved.start_again(inputs)
        needs_weights = saved.missing(self.texts + batch) or not experiment.scores
        if needs_weights and not is_given and not runs.is_trained(pipeline, inputs):
            runs.run_training(recipe.config, overrides, pipeline, inputs=inputs, gpu_id=self.gpu_id)
            saved.start_again(inputs)
        else:
            logger.info("Skipping %s: it is already trained", name)
        if texts := sorted(saved.missing(self.texts + batch), key=len):
            logger.info("Predicting %d posts with %s", len(texts), name)
            for text, doc in zip(texts, spacy.load(pipeline).pipe(texts), strict=True):
                saved[text] = ScoredRanges.from_doc(doc, experiment.plan.component)
            saved.save()
        return saved

    def _label(self, name: str, teacher: SavedScores, texts: list[str]) -> list[Doc]:
        nlp = self.experiment.load_mapper(name)
        docs = list(map(nlp.make_doc, texts))
        for text, doc in zip(texts, docs, strict=True):
            teacher[text].to_doc(doc, TAGGER)
        return list(nlp.pipe(docs))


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
