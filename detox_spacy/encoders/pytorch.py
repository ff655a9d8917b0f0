"""A Thinc layer that runs windows through a spacy-transformers encoder.

This module imports torch, so nothing that an entry point loads may import it.
"""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from typing import Any, cast

import numpy as np
import torch
from spacy_transformers.data_classes import WordpieceBatch
from spacy_transformers.layers import TransformerModel
from spacy_transformers.span_getters import get_doc_spans
from thinc.api import Model, get_torch_default_device, torch2xp, xp2torch
from thinc.types import Floats2d
from torch.nn.attention import SDPBackend, sdpa_kernel

from .windows import Window
from .wordpieces import Wordpieces

# Padded pieces in one call to the encoder, and what one more call costs, counted in pieces.
_MAX_BATCH_PIECES = 4096
_CPU_CALL_COST = 48
_GPU_CALL_COST = _MAX_BATCH_PIECES
# Thinc puts a module back in training mode after predicting, which would turn dropout on under
# another thread.
_PREDICT_LOCK = threading.Lock()


def build_encoder(
    name: str,
    *,
    window: int,
    freeze_embeddings: bool,
    transformer_config: dict[str, Any],
    mixed_precision: bool = False,
) -> Model[Sequence[Window], Floats2d]:
    """The layer's output has one row for each owned position of each window."""
    on_gpu = get_torch_default_device().type == "cuda"
    mixed_precision = mixed_precision and has_bfloat16(on_gpu)
    transformer = TransformerModel(
        name,
        get_doc_spans,
        transformer_config=dict(transformer_config),
        mixed_precision=mixed_precision and on_gpu,
        # bfloat16 needs no scaling. Thinc's scaler divides the accumulated gradient after each
        # call, so it would wipe out all but the last call of a step.
        grad_scaler_config={"enabled": False},
    )
    settings = _Settings(window, freeze_embeddings, mixed_precision)
    return Model(
        "detox_pytorch_encoder",
        _forward,
        init=_init,
        layers=[transformer],
        dims={"nO": None},
        attrs={"settings": settings, "get_wordpieces": get_wordpieces},
    )


def has_bfloat16(on_gpu: bool) -> bool:
    """In hardware: emulating it is slower than float32."""
    if on_gpu:
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return torch.cpu.get_capabilities().get("avx512_bf16", False)


class _Settings:
    """Thinc saves plain attrs and restores them over the config's; it skips this object."""

    def __init__(self, window: int, freeze_embeddings: bool, mixed_precision: bool) -> None:
        self.window = window
        self.freeze_embeddings = freeze_embeddings
        self.mixed_precision = mixed_precision
        self.wordpieces: tuple[Any, Wordpieces] | None = None


def get_transformer(encoder: Model) -> TransformerModel:
    transformer = cast(TransformerModel, encoder.layers[0])
    if transformer.transformer is None:
        raise ValueError("The encoder has no weights. Call nlp.initialize(), or load a pipeline.")
    return transformer


def get_wordpieces(encoder: Model) -> Wordpieces:
    settings = encoder.attrs["settings"]
    transformer = get_transformer(encoder)
    tokenizer = transformer.tokenizer
    # Loading weights replaces the tokenizer.
    if settings.wordpieces is None or settings.wordpieces[0] is not tokenizer:
        _check_window(transformer, settings.window)
        settings.wordpieces = tokenizer, Wordpieces(tokenizer.backend_tokenizer.to_str())
    return settings.wordpieces[1]


def _check_window(transformer: TransformerModel, window: int) -> None:
    positions = getattr(transformer.transformer.config, "max_position_embeddings", -1)
    limit = min(positions if positions > 0 else window, transformer.tokenizer.model_max_length)
    if window > limit:
        raise ValueError(
            f"window is {window}, but {transformer.attrs['name']} reads at most {limit} "
            "wordpieces. Lower window in the model's config."
        )


def _init(encoder: Model, X: Any = None, Y: Any = None) -> None:
    # Given data, spacy-transformers would tokenize and truncate it in its own way.
    encoder.layers[0].initialize()
    encoder.set_dim("nO", encoder.layers[0].get_dim("nO"))
    get_wordpieces(encoder)


def init_encoder_and_head(model: Model, X: Any = None, Y: Any = None) -> None:
    """Initialize a model whose "head" reference is a layer over its "encoder" reference."""
    encoder, head = model.get_ref("encoder"), model.get_ref("head")
    encoder.initialize()
    head.set_dim("nI", encoder.get_dim("nO"))
    head.initialize()


def _batch_by_length(windows: Sequence[Window], device: torch.device) -> Iterator[list[int]]:
    """Group the windows' indices, starting a new group where padding costs more than a call."""
    call_cost = _CPU_CALL_COST if device.type == "cpu" else _GPU_CALL_COST
    lengths = [len(window.input_ids) for window in windows]
    batch: list[int] = []
    padding = 0
    for i in sorted(range(len(windows)), key=lengths.__getitem__, reverse=True):
        if batch:
            width = lengths[batch[0]]
            padding += width - lengths[i]
            if padding > call_cost or width * (len(batch) + 1) > _MAX_BATCH_PIECES:
                yield batch
                batch, padding = [], 0
        batch.append(i)
    if batch:
        yield batch


def _pad(windows: Sequence[Window], tokenizer: Any) -> WordpieceBatch:
    lengths = [len(window.input_ids) for window in windows]
    mask = np.arange(max(lengths)) < np.array(lengths)[:, None]
    input_ids = np.full(mask.shape, tokenizer.pad_token_id or 0, dtype=np.int64)
    input_ids[mask] = [i for window in windows for i in window.input_ids]
    type_ids = np.zeros_like(input_ids)
    type_ids[mask] = [i for window in windows for i in window.token_type_ids]
    return WordpieceBatch(
        strings=[[] for _ in windows],
        input_ids=cast(Any, input_ids),
        attention_mask=cast(Any, mask.astype(np.float32)),
        lengths=lengths,
        token_type_ids=cast(Any, type_ids) if uses_segments(tokenizer) else None,
    )


def uses_segments(tokenizer: Any) -> bool:
    return "token_type_ids" in tokenizer.model_input_names


def read_layers(encoder: Model, windows: Sequence[Window]) -> Iterator[torch.Tensor]:
    """For each window, in no set order, its owned vectors before the first layer and after each."""
    transformer = get_transformer(encoder)
    module = transformer.transformer.eval()
    for batch in _batch_by_length(windows, module.device):
        padded = _pad([windows[i] for i in batch], transformer.tokenizer)
        ids, mask = (
            xp2torch(a, device=module.device) for a in (padded.input_ids, padded.attention_mask)
        )
        with torch.no_grad():
            states = module(input_ids=ids, attention_mask=mask, output_hidden_states=True)
        layers = torch.stack(states.hidden_states).cpu()
        yield from (layers[:, row, windows[i].owned] for row, i in enumerate(batch))


def _forward(
    encoder: Model, windows: Sequence[Window], is_train: bool
) -> tuple[Floats2d, Callable[[Floats2d], list[Window]]]:
    transformer, settings = get_transformer(encoder), encoder.attrs["settings"]
    device = transformer.transformer.device
    if is_train:
        # Frozen parameters thaw when a pipeline is reloaded, so this is set at each step.
        embeddings = transformer.transformer.get_input_embeddings()
        embeddings.requires_grad_(not settings.freeze_embeddings)
    bounds = np.cumsum([0, *(window.owned.stop - window.owned.start for window in windows)])
    rows = encoder.ops.alloc2f(int(bounds[-1]), encoder.get_dim("nO"))
    # A CPU predicts in float32, so that a saved pipeline scores alike on every CPU.
    is_mixed = settings.mixed_precision and (is_train or device.type == "cuda")
    # In bfloat16 on a CPU, fused attention has a slower backward pass than plain attention.
    is_plain = is_mixed and device.type == "cpu"
    calls = []
    for batch in _batch_by_length(windows, device):
        padded = _pad([windows[i] for i in batch], transformer.tokenizer)
        # Thinc's own autocast takes its type from this one.
        precision = torch.autocast(device.type, torch.bfloat16, enabled=is_mixed)
        attention = sdpa_kernel(SDPBackend.MATH) if is_plain else nullcontext()
        with precision, attention, nullcontext() if is_train else _PREDICT_LOCK:
            output, backprop_call = transformer.layers[0](padded, is_train)
        hidden: Any = torch2xp(output.last_hidden_state.float(), ops=encoder.ops)
        for row, i in enumerate(batch):
            rows[bounds[i] : bounds[i + 1]] = hidden[row, windows[i].owned]
        if is_train:
            calls.append((batch, hidden.shape, backprop_call))

    def backprop(d_rows: Floats2d) -> list[Window]:
        for batch, shape, backprop_call in calls:
            d_hidden: Any = encoder.ops.alloc3f(*shape)
            for row, i in enumerate(batch):
                d_hidden[row, windows[i].owned] = d_rows[bounds[i] : bounds[i + 1]]
            gradient = xp2torch(d_hidden, device=device)
            backprop_call({"last_hidden_state": gradient})
        return []

    return rows, backprop
