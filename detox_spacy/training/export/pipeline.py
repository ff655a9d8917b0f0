"""Exports a pipeline's PyTorch taggers to int8 ONNX, and checks that they still agree."""

from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple, cast

import numpy as np
import spacy
from spacy.language import Language
from spacy.util import load_model_from_config
from thinc.api import use_ops

from ..encoders.onnx import get_shim
from ..extras import import_train_extra
from ..scores import TOXIC, ScoredRanges
from ..spans.mapper import SpanMapper
from ..spans.offsets import char_mask
from ..spans.scorer import compare_masks
from .replay import read_examples
from .saving import replacing_pipeline

_PYTORCH_TAGGER = "detox.TransformerTagger.v1"
_SHARED_SETTINGS = ("cleaner", "window", "overlap")


class Agreement(NamedTuple):
    """`span_f1` scores the exported pipeline's spans with the original's as gold."""

    posts: int
    span_f1: float
    mean_score_difference: float


def export(pipeline: Path, output: Path, *, dev: Path, min_agreement: float) -> Agreement:
    """Write the exported pipeline, unless it agrees too little with the original on dev."""
    nlp = spacy.load(pipeline)
    texts = [example.text for example in read_examples(nlp, dev)]
    with replacing_pipeline(output) as draft:
        # The graph is traced on the CPU, wherever `nlp` runs. It is saved before it sees any
        # post, so that no word of the corpus enters its vocab.
        with use_ops("cpu"):
            to_onnx(spacy.load(pipeline)).to_disk(draft)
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


def to_onnx(nlp: Language) -> Language:
    """A copy of the pipeline in which each detox.TransformerTagger.v1 runs on ONNX Runtime."""
    taggers = _pytorch_taggers(nlp)
    if not taggers:
        raise ValueError(f"There is nothing to export: no component's model is {_PYTORCH_TAGGER}.")
    graphs = import_train_extra("detox_spacy.training.onnx_graph", purpose="Exporting")
    config = nlp.config.copy()
    config["paths"].update(train=None, dev=None)
    for name in taggers:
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
            encoder = source.model.get_ref("encoder")
            get_shim(target.model.get_ref("encoder")).load(
                graph=graphs.build_int8_graph(source.model),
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
