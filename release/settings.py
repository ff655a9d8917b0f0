"""How a shipped pipeline's corpus is made, how it is fitted, and where it goes."""

from pathlib import Path
from typing import Annotated, Any, Literal

import srsly
from pydantic import BaseModel, ConfigDict, Field, NonNegativeFloat, NonNegativeInt, PositiveInt

Cut = Literal["sentence", "fragment"]
Share = Annotated[float, Field(ge=0, lt=1)]


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Teachers(_Strict):
    regression_sources: list[str]
    detoxify: str
    max_length: PositiveInt
    max_posts: dict[str, NonNegativeInt] = {}
    cuts: dict[Cut, NonNegativeFloat] = {}
    saved_spans: Path
    pipeline: str
    max_marked_length: NonNegativeInt


class Package(_Strict):
    folder: Path
    description: str
    max_bytes: PositiveInt


class Fitting(_Strict):
    """The options of `export` and `tune` that have these names, and their limits."""

    max_missed: Share
    max_drift: Share
    false_alarms: Annotated[float, Field(ge=0, le=0.5)]
    min_threshold: Share
    toxic_share: Annotated[float, Field(ge=0.001, le=0.999)] | None = None


class Settings(_Strict):
    """release/english.yml and release/teachers.yml explain each one."""

    language: Literal["en", "es"]
    package: Package
    written: list[Path]
    encoder: str = ""
    vocabulary: PositiveInt | None = None
    layers: PositiveInt | None = None
    slurs: Path
    fitting: Fitting
    teachers: Teachers


def read_settings(path: Path) -> Settings:
    settings: Any = srsly.read_yaml(path)
    teachers = srsly.read_yaml(path.with_name("teachers.yml"))
    return Settings.model_validate(settings | {"teachers": teachers})
