"""Exports a pipeline's PyTorch taggers to int8 ONNX, and checks that they still agree."""

from collections.abc import Iterable, Mapping
from importlib.metadata import version
from itertools import islice
from pathlib import Path
from statistics import fmean
from types import ModuleType
from typing import Any, NamedTuple, cast

import numpy as np
import spacy
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Corpus
from spacy.util import load_model_from_config
from thinc.api import Model, use_ops

from ...encoders.onnx import find_shims, get_shim
from ...encoders.screening import StoredScreen
from ...extras import import_train_extra
from ...labels import TOXIC
from ...scores import ScoredRanges
from ...spans.mapper import SpanMapper
from ...spans.offsets import char_mask
from ...spans.pieces import get_wordpieces
from ...spans.scorer import compare_masks
from ..replay import PYTORCH_TAGGER, SCREEN_TAGGER, Replay, find_taggers, read_examples
from ..saving import replacing_pipeline
from .cuts import Screening

_SHARED_SETTINGS = ("cleaner", "window", "overlap", "by_sentence", "effort", "screen_weight")
MAX_DRIFT = 0.02
MAX_MISSED = 0.01
# With far fewer, one post that lies on a threshold would decide the check.
_MIN_POSTS = 300


class Agreement(NamedTuple):
    """`span_f1` scores the exported pipeline's spans with the original's as gold.

    `post_drift` is the mean difference between their post scores, for the label where it is most.
    """

    posts: int
    span_f1: float
    mean_score_difference: float
    post_drift: float = 0.0
    screen: Screening | None = None


def export(
    pipeline: Path,
    output: Path,
    *,
    dev: Path,
    min_agreement: float,
    top_up: Path | None = None,
    screen: Path | None = None,
    max_missed: float = MAX_MISSED,
    max_drift: float = MAX_DRIFT,
) -> Agreement:
    """Write the exported pipeline, unless it agrees too little with the original on dev.

    A screen, in that pipeline or in `screen`, is stored with the tagger. It may hide `max_missed`
    of the dev posts that the tagger flags.
    """
    nlp = spacy.load(pipeline)
    holder = spacy.load(screen) if screen else nlp
    screeners = [holder.remove_pipe(name)[1] for name in find_taggers(holder, SCREEN_TAGGER)]
    examples = read_examples(nlp, dev)
    if top_up:
        examples += islice(Corpus(top_up)(nlp), max(0, _MIN_POSTS - len(examples)))
    replay, taggers = Replay(nlp, examples), find_taggers(nlp)
    texts = [example.text for example in replay.examples]
    if (screen or screeners) and not len(screeners) == len(taggers) == 1:
        raise ValueError(
            f"One {SCREEN_TAGGER} serves one {PYTORCH_TAGGER}, and there are "
            f"{len(screeners)} and {len(taggers)}."
        )
    with replacing_pipeline(output) as draft:
        screens, screening = {}, None
        if screeners:
            screens[taggers[0]], screening = _import("screens").export_screen(
                screeners[0], replay, taggers[0], max_missed=max_missed, max_drift=max_drift
            )
        # The graph is traced on the CPU, wherever `nlp` runs. It is saved before it sees any
        # post, so that no word of the corpus enters its vocab.
        with use_ops("cpu"):
            to_onnx(spacy.load(pipeline), screens).to_disk(draft)
        # The original has no screen to set beside it.
        for shim in find_shims(exported := spacy.load(draft)):
            shim.screen = None
        agreement = _compare_docs(nlp, [eg.predicted for eg in replay.run()], exported.pipe(texts))
        _check(agreement, min_agreement, max_drift)
    return agreement._replace(screen=screening)


def _check(agreement: Agreement, min_agreement: float, max_drift: float) -> None:
    if agreement.span_f1 < min_agreement:
        raise ValueError(
            f"The int8 model's spans agree with the PyTorch model's at F1 "
            f"{agreement.span_f1:.3f}, below {min_agreement}, so nothing was written. "
            "Use the PyTorch pipeline, or accept less with --min-agreement."
        )
    if not agreement.post_drift <= max_drift:
        raise ValueError(
            f"The int8 model's post scores differ from the PyTorch model's by "
            f"{agreement.post_drift:.4f} on average, above {max_drift}, so nothing was written. "
            "Use the PyTorch pipeline, or accept more with --max-drift."
        )


def _import(module: str) -> ModuleType:
    return import_train_extra(f"{__package__}.{module}", purpose="Exporting")


def _build_graph(model: Model) -> bytes:
    is_bert = _import("bert_graph").is_plain_bert(model)
    return _import("bert_graph" if is_bert else "traced_graph").build_int8_graph(model)


def to_onnx(nlp: Language, screens: Mapping[str, StoredScreen] | None = None) -> Language:
    """A copy of the pipeline in which each detox.TransformerTagger.v1 runs on ONNX Runtime."""
    taggers = find_taggers(nlp)
    if not taggers:
        raise ValueError(f"There is nothing to export: no component's model is {PYTORCH_TAGGER}.")
    config = nlp.config.copy()
    # They are paths on the machine that trained it.
    config["paths"] = {k: path if k == "encoder" else None for k, path in config["paths"].items()}
    # spaCy makes the optimizer from its block alone, where no variable can be looked up.
    config["training"]["optimizer"] = nlp.config.interpolate()["training"]["optimizer"]
    for name in find_taggers(nlp, SCREEN_TAGGER):
        config["nlp"]["pipeline"].remove(name)
        config["initialize"]["components"].pop(name, None)
        del config["components"][name]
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
    for name in exported.component_names:
        source: Any = nlp.get_pipe(name)
        target: Any = exported.get_pipe(name)
        if name in taggers:
            target.cfg.update(source.cfg)
            target.restore()
            get_shim(target.model.get_ref("encoder")).load(
                graph=_build_graph(source.model),
                tokenizer=get_wordpieces(source.model).tokenizer_json,
                max_window=source.model.attrs["reading"].windowing.size,
                screen=(screens or {}).get(name),
            )
        elif hasattr(source, "to_bytes"):
            target.from_bytes(source.to_bytes())
    return exported


def _compare_docs(original: Language, own: Iterable[Doc], exported: Iterable[Doc]) -> Agreement:
    keys = [pipe.spans_key for _, pipe in original.pipeline if isinstance(pipe, SpanMapper)]
    if not keys:
        raise ValueError("Checking an export needs a detox_span_mapper in the pipeline.")
    taggers = [name for name in find_taggers(original) if name in original.pipe_names]
    f1s = []
    differences = []
    drifts: dict[tuple[str, str], list[float]] = {}
    n_posts = 0
    for pair in zip(own, exported, strict=True):
        n_posts += 1
        for key in keys:
            before, after = (char_mask(doc, key) for doc in pair)
            f1s.append(compare_masks(after, before).f)
        for name in taggers:
            old, new = (ScoredRanges.from_doc(doc, name) for doc in pair)
            differences.append(np.abs(old.scores[TOXIC] - new.scores[TOXIC]))
            for label, score in old.cats.items():
                drifts.setdefault((name, label), []).append(abs(score - new.cats[label]))
    drift = max(map(fmean, drifts.values()), default=0.0)
    return Agreement(n_posts, fmean(f1s), float(np.concatenate(differences).mean()), drift)
