"""Reads a language's folder of release/model_written."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import regex
import srsly

from detox_spacy.corpora.graded import GradedPost, clean_post, marked_post
from detox_spacy.corpora.variants.identities import Identities
from detox_spacy.labels import POST_CUTOFF, SEXUAL, SPAN_TYPES, TOXIC

_SPAN = regex.compile(rf"\[({'|'.join(SPAN_TYPES)})\|([^\]]+)\]")
# The target of a comment's score. Swearing that is aimed at nobody ranks below abuse.
_TONES = {"friendly": 0, "heated": 0.1, "swearing": 0.8, "hostile": 0.9, "abusive": 1, "lewd": 1}


def read_identities(folder: Path) -> Identities:
    identities: Any = srsly.read_yaml(folder / "identities.yml")
    return identities


def read_glossary(folder: Path) -> dict[str, list[str]]:
    """English words with their translations. English itself has none."""
    path = folder / "glossary.yml"
    glossary: Any = srsly.read_yaml(path) if path.exists() else {}
    return glossary


def read_comments(folder: Path, part: str) -> list[GradedPost]:
    """Each file lists whole comments under their tones. It may name a `source` of its own."""
    posts = []
    for path in sorted((folder / part).glob("*.yml")):
        by_tone: Any = srsly.read_yaml(path)
        source = by_tone.pop("source", f"model_written_{folder.name}")
        if unknown := by_tone.keys() - _TONES.keys():
            raise ValueError(f"{path}: the tones are {list(_TONES)}, not {sorted(unknown)}.")
        for tone, comments in by_tone.items():
            cats = {TOXIC: float(_TONES[tone]), SEXUAL: float(tone == "lewd")}
            for markup in comments:
                post = _parse(markup, source)
                if post.is_toxic or _TONES[tone] < POST_CUTOFF:
                    posts.append(replace(post, cats={**post.cats, **cats}))
                else:
                    # No word is marked, so its spans and types are unknown.
                    posts.append(GradedPost(post.text, post.source, cats))
    return posts


def _parse(markup: str, source: str) -> GradedPost:
    text, *rest = _SPAN.split(markup)
    spans = []
    for kind, words, after in zip(rest[0::3], rest[1::3], rest[2::3], strict=True):
        spans.append((len(text), len(text) + len(words), kind))
        text += words + after
    return marked_post(text, source, spans) if spans else clean_post(text, source)
