"""Exports a pipeline's PyTorch taggers to int8 ONNX, and checks that they still agree."""

from collections.abc import Mapping, Sequence
from importlib.metadata import version
from pathlib import Path
from statistics import fmean
from types import ModuleType
from typing import Any, NamedTuple, cast

import numpy as np
import spacy
from spacy.language import Language
from spacy.training import Corpus
from spacy.util import load_model_from_config
from thinc.api import Model, use_ops

from ...encoders.onnx import get_shim
from ...extras import import_train_extra
from ...labels import TOXIC
from ...scores import ScoredRanges
from ...spans.mapper import SpanMapper
from ...spans.offsets import char_mask
from ...spans.scorer import compare_masks
from ...spans.tagger import Tagger
from ..replay import read_examples
from ..saving import replacing_pipeline

_PYTORCH_TAGGER = "detox.TransformerTagger.v1"
_SHARED_SETTINGS = ("cleaner", "window", "overlap")


class Agreement(NamedTuple):
    """`span_f1` scores the exported pipeline's spans with the original's as gold."""

    posts: int
    span_f1: float
    mean_score_difference: float


class EarlyExits(NamedTuple):
    """Exits after these numbers of layers, fitted on the first posts of a corpus."""

    depths: Sequence[int]
    corpus: Path
    posts: int
    max_missed: float
    min_pieces: int


def export(
    pipeline: Path,
    output: Path,
    *,
    dev: Path,
    min_agreement: float,
    early: EarlyExits | None = None,
) -> Agreement:
    """Write the exported pipeline, unless it agrees too little with the original on dev."""
    nlp = spacy.load(pipeline)
    texts = [example.text for example in read_examples(nlp, dev)]
    with replacing_pipeline(output) as draft:
        exits = {
            name: _fit_exits(nlp, name, early, texts) for name in _pytorch_taggers(nlp) if early
        }
        # The graph is traced on the CPU, wherever `nlp` runs. It is saved before it sees any
        # post, so that no word of the corpus enters its vocab.
        with use_ops("cpu"):
            to_onnx(spacy.load(pipeline), exits).to_disk(draft)
        agreement = compare(nlp, spacy.load(draft), texts)
        if agreement.span_f1 < min_agreement:
            raise ValueError(
                f"The int8 model's spans agree with the PyTorch model's at F1 "
                f"{agreement.span_f1:.3f}, below {min_agreement}, so nothing was written. "
                "Use the PyTorch pipeline, or accept less with --min-agreement."
            )
    return agreement


def _pytorch_taggers(nlp: Language) -> list[str]:
    return [
        name
        for name in nlp.component_names
        if nlp.get_pipe_config(name).get("model", {}).get("@architectures") == _PYTORCH_TAGGER
    ]


def _import(module: str) -> ModuleType:
    return import_train_extra(f"{__package__}.{module}", purpose="Exporting")


def _fit_exits(nlp: Language, name: str, early: EarlyExits, dev: Sequence[str]) -> dict[int, Any]:
    tagger, exits = cast(Tagger, nlp.get_pipe(name)), _import("exits")
    if TOXIC not in tagger.post_labels or not _import("bert_graph").is_plain_bert(tagger.model):
        raise ValueError(f"Early exits need '{name}' to be a BERT with '{TOXIC}' in post_labels.")
    train = (example.predicted for example in Corpus(early.corpus, limit=early.posts)(nlp))
    windows = [
        exits.read_windows(tagger, docs, early.depths) for docs in (train, map(nlp.make_doc, dev))
    ]
    return exits.fit_exits(
        tagger, *windows, max_missed=early.max_missed, min_pieces=early.min_pieces
    )


def _build_graph(model: Model, exits: Mapping[int, Any]) -> bytes:
    if (fused := _import("bert_graph")).is_plain_bert(model):
        return fused.build_int8_graph(model, exits)
    return _import("traced_graph").build_int8_graph(model)


def to_onnx(nlp: Language, exits: Mapping[str, Mapping[int, Any]] | None = None) -> Language:
    """A copy of the pipeline in which each detox.TransformerTagger.v1 runs on ONNX Runtime."""
    taggers = _pytorch_taggers(nlp)
    if not taggers:
        raise ValueError(f"There is nothing to export: no component's model is {_PYTORCH_TAGGER}.")
    config = nlp.config.copy()
    config["paths"].update(
        dict.fromkeys(config["paths"].keys() & {"train", "dev", "words", "start_from"})
    )
    for name in taggers:
        config["initialize"]["components"].pop(name, None)
        settings = config["components"][name]["model"]
        config["components"][name]["model"] = {
            "@architectures": "detox.OnnxTagger.v1",
            **{key: settings[key] for key in _SHARED_SETTINGS if key in settings},
        }
    exported = load_model_from_config(config, auto_fill=True)
    # The other entries describe the PyTorch model, such as its scores.
    described = ("name", "version", "description", "author", "email", "url", "license", "sources")
    exported.meta.update({key: nlp.meta[key] for key in described if key in nlp.meta})
    # `spacy package` would otherwise refuse the next minor release, which reads this format.
    exported.meta["requirements"] = [f"detox-spans>={version('detox-spans')}"]
    tokenizer = cast(Any, nlp.tokenizer).to_bytes(exclude=["vocab"])
    cast(Any, exported.tokenizer).from_bytes(tokenizer)
    for name in nlp.component_names:
        source: Any = nlp.get_pipe(name)
        target: Any = exported.get_pipe(name)
        if name in taggers:
            target.cfg.update(source.cfg)
            target.restore()
            encoder = source.model.get_ref("encoder")
            get_shim(target.model.get_ref("encoder")).load(
                graph=_build_graph(source.model, (exits or {}).get(name, {})),
                tokenizer=encoder.attrs["get_wordpieces"](encoder).tokenizer_json,
                max_window=source.model.attrs["windowing"].size,
            )
        elif hasattr(source, "to_bytes"):
            target.from_bytes(source.to_bytes())
    return exported


def compare(original: Language, exported: Language, texts: Sequence[str]) -> Agreement:
    keys = [pipe.spans_key for _, pipe in original.pipeline if isinstance(pipe, SpanMapper)]
    if not keys:
        raise ValueError("Checking an export needs a detox_span_mapper in the pipeline.")
    taggers = [name for name in _pytorch_taggers(original) if name in original.pipe_names]
    f1s = []
    differences = []
    for pair in zip(original.pipe(texts), exported.pipe(texts), strict=True):
        for key in keys:
            before, after = (char_mask(doc, key) for doc in pair)
            f1s.append(compare_masks(after, before).f)
        for name in taggers:
            old, new = (ScoredRanges.from_doc(doc, name).scores[TOXIC] for doc in pair)
            differences.append(np.abs(old - new))
    return Agreement(len(texts), fmean(f1s), float(np.concatenate(differences).mean()))
