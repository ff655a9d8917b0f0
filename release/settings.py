"""How a shipped pipeline's corpus is made, and where it goes. configs/ says how it is trained."""

from pathlib import Path
from typing import Literal

import srsly
from pydantic import BaseModel, ConfigDict, NonNegativeFloat, NonNegativeInt, PositiveInt

Cut = Literal["sentence", "fragment", "rude word"]


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Filling(_Strict):
    pipeline: str
    max_length: PositiveInt
    max_marked_length: NonNegativeInt
    max_posts: dict[str, NonNegativeInt] = {}
    baseline: str
    baseline_above: NonNegativeFloat


class Package(_Strict):
    folder: Path
    description: str
    max_bytes: PositiveInt


class Settings(_Strict):
    """release/english.yml explains each one."""

    language: Literal["en", "es"]
    package: Package
    written: list[Path]
    encoder: str = ""
    vocabulary: PositiveInt | None = None
    filling: Filling
    cuts: dict[Cut, PositiveInt] = {}
    easy_share: NonNegativeFloat


def read_settings(path: Path) -> Settings:
    return Settings.model_validate(srsly.read_yaml(path))
