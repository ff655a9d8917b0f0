"""Puts a trained reader and the normalizer's words into a spaCy pipeline."""

from pathlib import Path
from typing import Any, cast

from safetensors.numpy import load_file
from spacy.language import Language
from spacy.training import Example
from spacy.util import load_config, load_model_from_config

from detox_spacy.spans.tagger import Tagger

from .corpora.graded import PIECE_LABELS, POST_LABELS
from .learning.networks import HEAD

_CONFIG = Path(__file__).with_name("tagger.cfg")


def assemble(reader: Path, words: dict[str, list[str]], language: str) -> Language:
    config = load_config(_CONFIG, overrides={"paths.encoder": str(reader), "nlp.lang": language})
    labels = {"piece_labels": list(PIECE_LABELS[1:]), "post_labels": list(POST_LABELS)}
    config["components"]["detox_tagger"].update(labels)
    nlp = load_model_from_config(config, auto_fill=True)
    tagger = cast(Tagger, nlp.get_pipe("detox_tagger"))
    tagger.initialize(lambda: [Example.from_dict(nlp.make_doc("a"), {})], nlp=nlp, words=words)
    head = tagger.model.get_ref("head")
    weights: dict[str, Any] = load_file(reader / HEAD)
    head.set_param("W", weights["weight"])
    head.set_param("b", weights["bias"])
    return nlp
