"""Imports point one way, as docs/development.md shows."""

import ast
from importlib.util import resolve_name

from .samples import ROOT

SHARED = [
    "arrays",
    "configs",
    "extras",
    "formats",
    "gathering",
    "labels",
    "metrics",
    "pipes",
    "results",
    "scores",
]
LAYERS = [
    SHARED,
    ["text"],
    ["encoders"],
    ["policy"],
    ["spans"],
    ["textcat"],
    ["loaded"],
    ["moderator"],
    ["tables"],
    ["corpora"],
    ["training"],
    ["apps"],
    ["__init__"],
]
RANKS = {part: rank for rank, parts in enumerate(LAYERS) for part in parts}


def imports_of(path):
    package = ".".join(path.relative_to(ROOT).parts[:-1])
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)


def test_each_part_imports_only_those_before_it():
    edges = {
        (path.relative_to(ROOT).parts[1].removesuffix(".py"), *name.split(".")[:2])
        for path in (ROOT / "detox_spacy").rglob("*.py")
        for name in imports_of(path)
    }
    assert not {edge for edge in edges if edge[1] in ("release", "examples", "detox_spans")}
    inner = {(part, imported[1]) for part, *imported in edges if imported[0] == "detox_spacy"}
    assert ("apps", "tables") in inner
    assert not {(part, used) for part, used in inner if RANKS[used] > RANKS[part]}
    assert ("textcat", "spans") not in inner
