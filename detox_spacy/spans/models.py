"""The tagger's architectures. Each gives a logit to character ranges of the original text."""

import sys
from collections.abc import Callable, Sequence
from functools import partial
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

import numpy as np
from spacy.tokens import Doc
from spacy.util import SimpleFrozenDict, registry
from thinc.api import Linear, Model, Ops, chain, list2array, zero_init
from thinc.types import Floats1d, Floats2d

from ..arrays import Floats, Ints, Ranges
from ..encoders import onnx
from ..encoders.windows import Window, Windowing
from ..extras import import_train_extra
from ..labels import BALANCED
from ..scores import check_fraction
from ..text.cleaning import Cleaner, SwitchedCleaner
from .cascade import Reading, score_pieces
from .offsets import token_ranges
from .pieces import Pieces, get_wordpieces, read_pieces
from .slurs import Slurs

# Where an output's bias starts if most pieces are clean, and a post's logit is the highest of many.
CLEAN_LOGIT = -3.0


class RangeLogits(NamedTuple):
    """`logits` has one row for each range of each Doc in turn; so has its gradient."""

    ranges: list[Ranges]
    logits: Floats2d


def _fill(value: float, ops: Ops, shape: tuple[int]) -> Floats1d:
    return ops.alloc1f(*shape) + value


@registry.architectures("detox.TransformerTagger.v1")
def build_transformer_tagger(
    *,
    name: str,
    cleaner: Callable | None = None,
    window: int = 256,
    overlap: int = 64,
    freeze_embeddings: bool = False,
    mixed_precision: bool = False,
    zero_head: bool = False,
    head_bias: float = 0.0,
    transformer_config: dict[str, Any] = SimpleFrozenDict(),  # noqa: B008
    by_sentence: bool = False,
    effort: str = BALANCED,
    screen_weight: float = 0.0,
) -> Model[list[Doc], RangeLogits]:
    """A linear layer over the wordpieces of a Hugging Face encoder.

    With `zero_head` that layer's weights start at zero, so the model begins with no confident
    mistake. Its bias starts at `head_bias`.
    With `by_sentence` it still learns from whole posts, but scores each sentence for itself.
    `effort` and `screen_weight` have no effect until the model is exported with a screen.
    """
    onnx.check_effort(effort)
    pytorch = import_train_extra("detox_spacy.encoders.pytorch", purpose="A PyTorch tagger")
    encoder = pytorch.build_encoder(
        name,
        window=window,
        freeze_embeddings=freeze_embeddings,
        mixed_precision=mixed_precision,
        transformer_config=transformer_config,
    )
    head = Linear(init_W=zero_init if zero_head else None, init_b=partial(_fill, head_bias))
    reading = Reading(Windowing(window, overlap), by_sentence)
    return _wordpiece_tagger(
        _tag_wordpieces, encoder, cleaner, reading, head, pytorch.init_encoder_and_head
    )


@registry.architectures("detox.ScreenTagger.v1")
def build_screen_tagger(
    *, name: str, cleaner: Callable | None = None, width: int = 96, dropout: float = 0.25
) -> Model[list[Doc], RangeLogits]:
    """A linear layer over four convolutions, which read the wordpieces of the encoder `name`.

    Exported beside a detox.TransformerTagger.v1, it says which passages that one must read.
    """
    pytorch, convolutions = (
        import_train_extra(f"detox_spacy.encoders.{module}", purpose="A PyTorch tagger")
        for module in ("pytorch", "convolutions")
    )
    encoder = convolutions.build_encoder(
        name, width=width, dropout=check_fraction("dropout", dropout)
    )
    head = Linear(init_b=partial(_fill, CLEAN_LOGIT))
    whole_posts = Reading(Windowing(sys.maxsize, 0))
    return _wordpiece_tagger(
        _tag_wordpieces, encoder, cleaner, whole_posts, head, pytorch.init_encoder_and_head
    )


@registry.architectures("detox.OnnxTagger.v1")
def build_onnx_tagger(
    *,
    cleaner: Callable | None = None,
    window: int = 256,
    overlap: int = 64,
    threads: int = 0,
    by_sentence: bool = False,
    effort: str = BALANCED,
    screen_weight: float = 0.0,
) -> Model[list[Doc], RangeLogits]:
    """An exported detox.TransformerTagger.v1, whose graph includes the linear layer.

    If it was exported with a screen, `effort` says how much of a post that graph reads.
    In what both have read, the screen's logit is `screen_weight` of the post's "toxic".
    """
    encoder = onnx.build_encoder(
        window=window, threads=threads, effort=effort, screen_weight=screen_weight
    )
    reading = Reading(Windowing(window, overlap), by_sentence)
    return _wordpiece_tagger(_tag_exported, encoder, cleaner, reading)


@registry.architectures("detox.Tok2VecTagger.v1")
def build_tok2vec_tagger(
    *, tok2vec: Model[list[Doc], list[Floats2d]], effort: str = BALANCED
) -> Model[list[Doc], RangeLogits]:
    """A linear layer over the tokens of any tok2vec layer or listener. It ignores `effort`."""
    onnx.check_effort(effort)
    head = Linear()
    return Model(
        "detox_tok2vec_tagger",
        _tag_tokens,
        init=_init_token_tagger,
        layers=[chain(tok2vec, list2array(), head)],
        refs={"tok2vec": tok2vec, "head": head},
    )


def _wordpiece_tagger(
    forward: Callable,
    encoder: Model,
    cleaner: Cleaner | None,
    reading: Reading,
    head: Model | None = None,
    init: Callable | None = None,
) -> Model[list[Doc], RangeLogits]:
    return Model(
        "detox_wordpiece_tagger",
        forward,
        init=init,
        layers=[encoder if head is None else chain(encoder, head)],
        refs={"encoder": encoder, "head": head},
        # Thinc does not save these. The config decides two, and the tagger gives the slurs.
        attrs={"cleaner": cleaner or SwitchedCleaner(), "reading": reading, "slurs": Slurs()},
    )


def _init_token_tagger(model: Model, X: Any = None, Y: Any = None) -> None:
    tok2vec, head = model.get_ref("tok2vec"), model.get_ref("head")
    tok2vec.initialize(X=X)
    head.set_dim("nI", tok2vec.maybe_get_dim("nO") or tok2vec.predict(X)[0].shape[1])
    head.initialize()


def _drop_added(ranges: Sequence[Ranges]) -> tuple[list[Ranges], Ints]:
    """Each post's pieces that have characters to mark, and their places among all the pieces."""
    joined = np.concatenate(ranges)
    kept = np.flatnonzero(joined[:, 0] < joined[:, 1])
    bounds, joined = kept.searchsorted([0, *accumulate(map(len, ranges))]).tolist(), joined[kept]
    return [joined[start:stop] for start, stop in pairwise(bounds)], kept


def _predict(
    model: Model, docs: Sequence[Doc], score: Callable[[list[Pieces]], Floats]
) -> RangeLogits:
    posts = read_pieces(model, docs, is_train=False)
    ranges = [post.in_post for post in posts]
    if not any(post.ids for post in posts):
        return RangeLogits(ranges, model.ops.alloc2f(0, 1))
    logits = model.attrs["slurs"].raise_logits(posts, score(posts))
    ranges, kept = _drop_added(ranges)
    return RangeLogits(ranges, model.ops.asarray2f(logits[kept]))


def _tag_exported(
    model: Model, docs: Sequence[Doc], is_train: bool
) -> tuple[RangeLogits, Callable]:
    score = partial(score_pieces, onnx.get_shim(model.get_ref("encoder")), model.attrs["reading"])
    return _predict(model, docs, score), onnx.refuse_backprop


def _tag_wordpieces(
    model: Model, docs: Sequence[Doc], is_train: bool
) -> tuple[RangeLogits, Callable]:
    reading, wordpieces = model.attrs["reading"], get_wordpieces(model)

    def run(windows: list[Window]) -> Floats:
        return model.ops.to_numpy(model.layers[0].predict(windows))

    if not is_train:
        score = partial(reading.read_all, wordpieces=wordpieces, run=run)
        return _predict(model, docs, score), lambda d_logits: []
    posts = read_pieces(model, docs, is_train=True)
    ranges = [post.in_post for post in posts]
    if not (windows := reading.cover([post.ids for post in posts], wordpieces)):
        return RangeLogits(ranges, model.ops.alloc2f(0, 1)), lambda d_logits: []
    logits, backprop_layers = model.layers[0](windows, is_train)
    ranges, places = _drop_added(ranges)
    kept = model.ops.asarray1i(places.tolist())

    def backprop(d_logits: Floats2d) -> list[Doc]:
        d_all: Any = model.ops.alloc2f(*logits.shape)
        d_all[kept] = d_logits
        backprop_layers(d_all)
        return []

    return RangeLogits(ranges, logits[kept]), backprop


def _tag_tokens(model: Model, docs: Sequence[Doc], is_train: bool) -> tuple[RangeLogits, Callable]:
    ranges = [token_ranges(doc) for doc in docs]
    if not any(len(doc) for doc in docs):
        return RangeLogits(ranges, model.ops.alloc2f(0, 1)), lambda d_logits: []
    logits, backprop = model.layers[0](docs, is_train)
    return RangeLogits(ranges, logits), backprop
