"""Traces any tagger's encoder and linear layer into one int8 ONNX graph. This imports torch."""

import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import onnx
import torch
from thinc.api import Model

from ...encoders.pytorch import get_transformer, get_wordpieces, uses_segments
from ...encoders.sessions import import_onnxruntime


class _Tagger(torch.nn.Module):
    def __init__(self, encoder: torch.nn.Module, head: Model) -> None:
        super().__init__()
        self.encoder = encoder
        self.head = torch.nn.Linear(head.get_dim("nI"), head.get_dim("nO"))
        weights = {"weight": head.get_param("W"), "bias": head.get_param("b")}
        self.head.load_state_dict({name: torch.tensor(value) for name, value in weights.items()})

    def forward(
        self, input_ids: torch.Tensor, token_type_ids: torch.Tensor | None = None
    ) -> torch.Tensor:
        segments = {} if token_type_ids is None else {"token_type_ids": token_type_ids}
        return self.head(self.encoder(input_ids=input_ids, **segments).last_hidden_state)


@contextmanager
def _quiet() -> Iterator[None]:
    """The exporter and the quantiser warn about their own internals."""
    previous = logging.root.manager.disable
    logging.disable(logging.WARNING)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logging.disable(previous)


def build_int8_graph(tagger_model: Model) -> bytes:
    """The graph takes one unpadded window, and gives a logit for each position."""
    encoder = tagger_model.get_ref("encoder")
    transformer = get_transformer(encoder)
    module = _Tagger(transformer.transformer, tagger_model.get_ref("head")).eval()
    wordpieces = get_wordpieces(encoder)
    input_ids, type_ids = wordpieces.frame(wordpieces.split("a")[0][:1] * 4)
    inputs = {"input_ids": torch.tensor([input_ids])}
    if uses_segments(transformer.tokenizer):
        inputs["token_type_ids"] = torch.tensor([type_ids])
    quantization = import_onnxruntime("onnxruntime.quantization")
    with _quiet(), TemporaryDirectory() as folder:
        program: Any = torch.onnx.export(
            module,
            kwargs=inputs,
            input_names=list(inputs),
            output_names=["logits"],
            dynamic_shapes={name: {1: "length"} for name in inputs},
            # Fixed, so that a newer PyTorch does not outrun the oldest supported ONNX Runtime.
            opset_version=20,
            verbose=False,
        )
        graph = program.model_proto
        _drop_debug_data(graph)
        path = Path(folder) / "int8.onnx"
        # reduce_range avoids an overflow on CPUs without VNNI.
        quantization.quantize_dynamic(graph, path, per_channel=True, reduce_range=True)
        return path.read_bytes()


def _drop_debug_data(model: onnx.ModelProto) -> None:
    """Drop stack traces, which hold local paths, and shape hints, which mislead the quantiser."""
    graph = model.graph
    for part in (graph, *graph.node, *graph.input, *graph.output, *graph.initializer):
        part.ClearField("metadata_props")
    graph.ClearField("value_info")
