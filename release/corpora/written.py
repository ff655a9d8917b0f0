"""Reads the model-written posts in release/model_written, and fills their slots."""

from dataclasses import replace
from pathlib import Path
from random import Random
from typing import Any

import regex
import srsly

from detox_spacy.labels import POST_CUTOFF, SPAN_TYPES, TOXIC

from .graded import GradedPost, clean_post, marked_post

# For each group, its words in each of the forms "people", "person" and "adj".
Identities = dict[str, dict[str, list[str]]]

_SLOT = regex.compile(r"\{(\w+)\}")
_SPAN = regex.compile(rf"\[({'|'.join(SPAN_TYPES)})\|([^\]]+)\]")
# The target of a comment's score. Swearing that is aimed at nobody ranks below abuse, yet well
# above the cutoff, which calibration moves to about 0.65.
_TONES = {"friendly": 0.0, "heated": 0.1, "swearing": 0.85, "hostile": 0.9, "abusive": 1.0}


def read_identities(folder: Path) -> Identities:
    identities: Any = srsly.read_yaml(folder / "identities.yml")
    return identities


def read_written(folder: Path, identities: Identities, random: Random) -> list[GradedPost]:
    posts = []
    for path in sorted(folder.glob("*.yml")):
        kind: Any = srsly.read_yaml(path)
        source = f"model-written {path.stem.replace('_', ' ')}"
        for template in kind["posts"] * kind["copies"]:
            group = random.choice(list(identities))
            slots = {**kind.get("slots", {}), **identities[group]}
            names = set(_SLOT.findall(template))
            if unknown := names - slots.keys():
                raise ValueError(f"{path}: no slot is called {sorted(unknown)} in {template!r}.")
            values = {name: random.choice(slots[name]) for name in sorted(names)}
            post = _parse(template.format_map(values), source)
            posts.append(replace(post, identity=group if names & identities[group].keys() else ""))
    return posts


def read_comments(folder: Path) -> list[GradedPost]:
    """Each file lists whole comments under their tones."""
    posts = []
    for path in sorted(folder.glob("*.yml")):
        by_tone: Any = srsly.read_yaml(path)
        if unknown := by_tone.keys() - _TONES.keys():
            raise ValueError(f"{path}: the tones are {list(_TONES)}, not {sorted(unknown)}.")
        for tone, comments in by_tone.items():
            for markup in comments:
                post = _parse(markup, f"model-written {tone} comments")
                if post.is_toxic or _TONES[tone] < POST_CUTOFF:
                    posts.append(replace(post, cats={**post.cats, TOXIC: _TONES[tone]}))
                else:
                    # No word is marked, so its spans and types are unknown.
                    posts.append(GradedPost(post.text, post.source, {TOXIC: _TONES[tone]}))
    return posts


def _parse(markup: str, source: str) -> GradedPost:
    text, *rest = _SPAN.split(markup)
    spans = []
    for kind, words, after in zip(rest[0::3], rest[1::3], rest[2::3], strict=True):
        spans.append((len(text), len(text) + len(words), kind))
        text += words + after
    return marked_post(text, source, spans) if spans else clean_post(text, source)
