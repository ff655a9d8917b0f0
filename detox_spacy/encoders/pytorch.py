"""A Thinc layer that runs windows through a spacy-transformers encoder.

This module imports torch, so nothing that an entry point loads may import it.
"""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from typing import Any, cast

import numpy as np
import torch
from spacy_transformers.layers import TransformerModel
from spacy_transformers.span_getters import get_doc_spans
from thinc.api import Model, get_torch_default_device, torch2xp, xp2torch
from thinc.types import Floats2d
from torch.nn.attention import SDPBackend, sdpa_kernel

from .packing import Call, deal, plan_calls
from .windows import Window
from .wordpieces import Wordpieces

# cuDNN's attention builds a plan for each new shape, and nearly every batch of posts has one.
_ATTENTION = [SDPBackend.FLASH_ATTENTION, SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH]


def build_encoder(
    name: str,
    *,
    window: int,
    freeze_embeddings: bool,
    transformer_config: dict[str, Any],
    mixed_precision: bool = False,
) -> Model[Sequence[Window], Floats2d]:
    """The layer's output has one row for each owned position of each window."""
    transformer = TransformerModel(name, get_doc_spans, transformer_config=dict(transformer_config))
    settings = _Settings(window, freeze_embeddings, mixed_precision and has_bfloat16())
    return Model(
        "detox_pytorch_encoder",
        _forward,
        init=_init,
        layers=[transformer],
        dims={"nO": None},
        attrs={"settings": settings, "get_wordpieces": get_wordpieces},
    )


def has_bfloat16() -> bool:
    """In hardware: emulating it is slower than float32."""
    if get_torch_default_device().type == "cuda":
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


def uses_segments(tokenizer: Any) -> bool:
    return "token_type_ids" in tokenizer.model_input_names


@contextmanager
def side_by_side(workers: int) -> Iterator[Callable]:
    """A `map`. On a CPU, a share for each core is faster than sharing each product between them."""
    cores = torch.get_num_threads()
    if workers == 1:
        yield map
        return
    try:
        with ThreadPoolExecutor(workers, "", torch.set_num_threads, (cores // workers,)) as pool:
            yield pool.map
    finally:
        torch.set_num_threads(cores)


def _read(
    transformer: TransformerModel, call: Call, *, is_train: bool, is_mixed: bool
) -> torch.Tensor:
    module, tokenizer = transformer.transformer, transformer.tokenizer
    ids, type_ids, positions, owners = torch.from_numpy(call.grids).to(module.device)
    inputs = {
        "input_ids": ids.masked_fill(owners < 0, tokenizer.pad_token_id or 0),
        "attention_mask": (owners >= 0).float(),
    }
    if uses_segments(tokenizer):
        inputs["token_type_ids"] = type_ids
    if call.is_packed:
        apart = owners[:, None, :, None] != owners[:, None, None, :]
        inputs |= {"position_ids": positions, "attention_mask": apart * -1e9}
    precision = torch.autocast(module.device.type, torch.bfloat16, enabled=is_mixed)
    with torch.set_grad_enabled(is_train), precision:
        return module(**inputs).last_hidden_state.flatten(0, 1)[call.owned].float()


def _forward(
    encoder: Model, windows: Sequence[Window], is_train: bool
) -> tuple[Floats2d, Callable[[Floats2d], list[Window]]]:
    # Thinc's own wrapper would put the module back in training mode under another thread.
    transformer, settings = get_transformer(encoder), encoder.attrs["settings"]
    module = transformer.transformer.train(is_train)
    device, on_cpu = module.device, module.device.type == "cpu"
    if is_train:
        # Frozen parameters thaw when a pipeline is reloaded, so this is set at each step.
        embeddings = module.get_input_embeddings().requires_grad_(not settings.freeze_embeddings)
        # A call then adds only its own pieces' rows to the gradient.
        embeddings.sparse = on_cpu
    cores = torch.get_num_threads() if on_cpu and is_train else int(on_cpu)
    calls = plan_calls(windows, cores=cores, may_pack=module.config.model_type == "bert")
    shares = deal(calls, max(cores, 1))
    # A CPU predicts in float32, so that a saved pipeline scores alike on every CPU.
    is_mixed = settings.mixed_precision and (is_train or not on_cpu)
    # Threads would take dropout's random numbers in no fixed order.
    is_random = any(isinstance(part, torch.nn.Dropout) and part.p for part in module.modules())
    # In bfloat16 on a CPU, fused attention has a slower backward pass than plain attention.
    with (
        sdpa_kernel(SDPBackend.MATH if is_mixed and on_cpu else _ATTENTION),
        side_by_side(1 if is_random else len(shares)) as run,
    ):
        read = partial(_read, transformer, is_train=is_train, is_mixed=is_mixed)
        outputs = list(run(lambda share: torch.cat(list(map(read, share))), shares))
    rows = [np.concatenate([call.rows for call in share]) for share in shares]
    places = np.argsort(np.concatenate(rows))

    def backprop(d_rows: Floats2d) -> list[Window]:
        gradient = xp2torch(d_rows, device=device)
        learning = [weights for weights in module.parameters() if weights.requires_grad]

        def differentiate(output: torch.Tensor, own: Any) -> Sequence[torch.Tensor | None]:
            return torch.autograd.grad(output, learning, gradient[own], allow_unused=True)

        # Summed in the shares' order, so that a seed gives the same weights every time.
        with side_by_side(len(shares)) as run:
            for gradients in run(differentiate, outputs, rows):
                for weights, own in zip(learning, gradients, strict=True):
                    if own is not None:
                        if weights.grad is None:
                            weights.grad = torch.zeros_like(weights)
                        weights.grad += own
        return []

    return cast(Floats2d, torch2xp(torch.cat(outputs).detach()[places], ops=encoder.ops)), backprop
