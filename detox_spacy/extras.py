"""Imports of packages that the base install leaves out."""

import importlib
from types import ModuleType


def import_extra(module: str, extra: str, *, purpose: str) -> ModuleType:
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(
            f"{purpose} needs {error.name}, which comes with the '{extra}' extra. "
            f'In the detox-spans folder, run: pip install ".[{extra}]"',
            name=error.name,
        ) from error


def import_train_extra(module: str, *, purpose: str) -> ModuleType:
    return import_extra(module, "train", purpose=purpose)


def import_sklearn(module: str) -> ModuleType:
    return import_train_extra(f"sklearn.{module}", purpose="This step")
