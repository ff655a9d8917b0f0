"""The classifier's architecture: one logit for a post and its auxiliary sentence."""

from collections.abc import Callable, Sequence
from typing import Any

from spacy.tokens import Doc
from spacy.util import SimpleFrozenDict, registry
from thinc.api import Linear, Model, chain, reduce_first, reduce_max, reduce_mean
from thinc.types import Floats2d, Ragged

from ..encoders.windows import Window, Windowing
from ..extras import import_train_extra
from ..text.cleaning import SwitchedCleaner

Pair = tuple[Doc, str | None]

_POOLING = {"first": reduce_first, "mean": reduce_mean}
# A post with no wordpiece, such as an empty one, has nothing offensive in it.
_EMPTY_LOGIT = -20.0


@registry.architectures("detox.PairClassifier.v1")
def build_pair_classifier(
    *,
    name: str,
    pooling: str = "first",
    cleaner: Callable | None = None,
    window: int = 256,
    overlap: int = 32,
    freeze_embeddings: bool = False,
    mixed_precision: bool = False,
    transformer_config: dict[str, Any] = SimpleFrozenDict(),  # noqa: B008
) -> Model[list[Pair], Floats2d]:
    """A linear layer over each window's pooled output. A post takes its highest window's logit."""
    if pooling not in _POOLING:
        raise ValueError(f"pooling must be one of {list(_POOLING)}, not '{pooling}'.")
    pytorch = import_train_extra("detox_spacy.encoders.pytorch", purpose="The classifier")
    encoder = pytorch.build_encoder(
        name,
        window=window,
        freeze_embeddings=freeze_embeddings,
        mixed_precision=mixed_precision,
        transformer_config=transformer_config,
    )
    head = Linear(nO=1)
    return Model(
        "detox_pair_classifier",
        _forward,
        init=pytorch.init_encoder_and_head,
        layers=[encoder, chain(_POOLING[pooling](), head), reduce_max()],
        refs={"encoder": encoder, "head": head},
        attrs={"cleaner": cleaner or SwitchedCleaner(), "windowing": Windowing(window, overlap)},
    )


def _cover(model: Model, pair: Pair, is_train: bool) -> list[Window]:
    doc, sentence = pair
    encoder = model.get_ref("encoder")
    wordpieces = encoder.attrs["get_wordpieces"](encoder)
    pieces, _ = wordpieces.split(model.attrs["cleaner"](doc, is_train=is_train).text)
    second = None if sentence is None else wordpieces.split(sentence)[0]
    # Pooling reads from [CLS] through the post's pieces. The second sentence acts by attention.
    return [
        window._replace(owned=slice(0, window.owned.stop))
        for window in model.attrs["windowing"].cover(pieces, wordpieces, second)
    ]


def _forward(model: Model, pairs: Sequence[Pair], is_train: bool) -> tuple[Floats2d, Callable]:
    encoder, score_windows, best_window = model.layers
    ops = model.ops
    covers = [_cover(model, pair, is_train) for pair in pairs]
    windows = [window for cover in covers for window in cover]
    logits: Any = ops.alloc2f(len(pairs), 1) + _EMPTY_LOGIT
    if not windows:
        return logits, lambda d_logits: []
    read = ops.asarray1i([i for i, cover in enumerate(covers) if cover])
    rows, backprop_encoder = encoder(windows, is_train)
    window_lengths = ops.asarray1i([window.owned.stop for window in windows])
    by_window, backprop_scores = score_windows(Ragged(rows, window_lengths), is_train)
    window_counts = ops.asarray1i([len(cover) for cover in covers if cover])
    logits[read], backprop_best = best_window(Ragged(by_window, window_counts), is_train)

    def backprop(d_logits: Any) -> list[Pair]:
        backprop_encoder(backprop_scores(backprop_best(d_logits[read]).dataXd).dataXd)
        return []

    return logits, backprop
