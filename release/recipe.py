"""The settings that make one shipped pipeline: release/english.yml or release/spanish.yml."""

from pathlib import Path
from typing import Annotated, Literal

import srsly
from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
)


class _Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Schedule(_Settings):
    """A step learns from `batches` batches, each of one width, so that it meets several lengths.

    `joined` is the share of short posts that are read in a row with others.
    """

    steps: PositiveInt
    batches: PositiveInt = 1
    batch_pieces: PositiveInt
    learn_rate: PositiveFloat
    joined: NonNegativeFloat = 0.0


class Tuning(Schedule):
    """With no `encoder`, nothing is tuned. `pull_back` is for `Reader.pull_back`."""

    encoder: str = ""
    dropout: NonNegativeFloat = 0.0
    freeze_embeddings: bool = False
    pull_back: Annotated[float, Field(ge=0, lt=1)] = 0.0


class Filling(_Settings):
    pipeline: str
    max_length: PositiveInt
    max_marked_length: NonNegativeInt
    max_posts: dict[str, NonNegativeInt] = {}
    baseline: str
    baseline_above: NonNegativeFloat


class Package(_Settings):
    folder: Path
    description: str
    max_bytes: PositiveInt


class Recipe(_Settings):
    """release/english.yml explains each setting."""

    language: Literal["en", "es"]
    package: Package
    written: list[Path]
    vocabulary: PositiveInt | None = None
    filling: Filling
    copies: dict[str, NonNegativeFloat] = {}
    long_post: PositiveInt
    easy_share: PositiveFloat
    variants: dict[str, PositiveInt] = {}
    teacher: Tuning
    label_weight: NonNegativeFloat
    reader: Tuning
    screen: Schedule
    false_alarms: PositiveFloat


def read_recipe(path: Path) -> Recipe:
    return Recipe.model_validate(srsly.read_yaml(path))
