"""Trains the taggers of a plan."""

from functools import partial
from pathlib import Path
from typing import NamedTuple

from ...corpora.pool import Pool
from ..devices import run_jobs
from ..recipes import Recipe
from .plan import Plan
from .runs import BEST, train_tagger
from .self_training import draw_batches, self_train


class Study(NamedTuple):
    """`corpus` holds train.spacy, dev.spacy and test.spacy."""

    plan: Plan
    recipe: Recipe
    corpus: Path
    output: Path

    def pipeline(self, name: str) -> Path:
        return self.output / name / BEST

    def recipe_of(self, name: str) -> Recipe:
        return self.recipe._replace(overrides=self.recipe.overrides | self.plan.taggers[name])


def _finish_tagger(study: Study, batches: list[list[str]], gpu_id: int, name: str) -> None:
    train_tagger(study.recipe_of(name), study.corpus, study.output / name, gpu_id=gpu_id)
    if study.plan.self_training and name == study.plan.self_training.teacher:
        self_train(study.pipeline(name), study.corpus, batches, study.output, gpu_id=gpu_id)


def finish_taggers(study: Study, pool: Pool | None, *, workers: int, gpu_id: int) -> None:
    # A wrong override or pool should stop the run now, not hours into it.
    configs = {name: study.recipe_of(name).load_config() for name in study.plan.taggers}
    batches = []
    if settings := study.plan.self_training:
        if pool is None:
            raise ValueError("The plan has self_training, which needs --pool.")
        seed = configs[settings.teacher]["training"]["seed"]
        batches = draw_batches(
            pool, study.corpus, rounds=settings.rounds, size=settings.round_size, seed=seed
        )
    work = partial(_finish_tagger, study, batches, gpu_id)
    run_jobs(work, study.plan.taggers, workers=workers, gpu_id=gpu_id)
