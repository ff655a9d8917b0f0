"""Writes a BERT tagger's int8 graph with ONNX Runtime's fused operators, and early exits.

Tracing leaves attention as a dozen small operators, and cannot put layers behind a condition.
"""

from collections.abc import Mapping
from itertools import count
from typing import Any

import numpy as np
import torch
from onnx import GraphProto, NodeProto, TensorProto, helper, numpy_helper
from thinc.api import Model

from ...encoders.pytorch import get_transformer
from .exits import Exit

_FUSED = "com.microsoft"
# One bit less than int8 has, which avoids an overflow on CPUs without VNNI.
_WEIGHT_RANGE = 64
_EMBEDDING_RANGE = 127
_SPECIAL_TOKENS = 2


def is_plain_bert(tagger_model: Model) -> bool:
    config = get_transformer(tagger_model.get_ref("encoder")).transformer.config
    return config.model_type == "bert" and config.hidden_act == "gelu"


def _quantise(weights: torch.Tensor, limit: int) -> tuple[np.ndarray, np.ndarray]:
    """Whole numbers up to `limit`, and a scale for each row."""
    scales = weights.abs().amax(dim=1).clamp(min=1e-8) / limit
    return (weights / scales[:, None]).round().to(torch.int8).numpy(), scales.numpy()


class _Graph:
    """Nodes and weights. A branch of an If is another graph, and may read its parents' values."""

    def __init__(self, parent: "_Graph | None" = None) -> None:
        self.numbers: count[int] = parent.numbers if parent else count()
        self.nodes: list[NodeProto] = []
        self.weights: list[TensorProto] = []

    def add(self, operator: str, *inputs: Any, outputs: int = 1, **settings: Any) -> Any:
        names = [f"v{next(self.numbers)}" for _ in range(outputs)]
        self.nodes.append(helper.make_node(operator, [*map(self._name, inputs)], names, **settings))
        return names[0] if outputs == 1 else names

    def _name(self, value: Any) -> str:
        if isinstance(value, str):
            return value
        self.weights.append(numpy_helper.from_array(np.asarray(value), f"w{next(self.numbers)}"))
        return self.weights[-1].name

    def dense(self, rows: str, *layers: torch.nn.Linear) -> str:
        """Several layers that read the same rows make one product."""
        weights, scales = _quantise(torch.cat([layer.weight for layer in layers]), _WEIGHT_RANGE)
        bias = torch.cat([layer.bias for layer in layers])
        return self.add("DynamicQuantizeMatMul", rows, weights.T, scales, "", bias, domain=_FUSED)

    def exact_dense(self, rows: str, weight: Any, bias: Any) -> str:
        return self.add("Add", self.add("MatMul", rows, np.asarray(weight).T), bias)

    def add_and_norm(self, rows: str, skipped: str, norm: torch.nn.LayerNorm) -> str:
        # ONNX Runtime would fuse an Add into SkipLayerNormalization, which is six times slower.
        inputs = (self.add("Sum", rows, skipped), norm.weight.detach(), norm.bias.detach())
        return self.add("LayerNormalization", *inputs, epsilon=norm.eps)

    def finish(self, output: str, inputs: list[Any]) -> GraphProto:
        outputs = [helper.make_tensor_value_info(output, TensorProto.FLOAT, None)]
        return helper.make_graph(
            self.nodes, f"g{next(self.numbers)}", inputs, outputs, self.weights
        )


def _embed(graph: _Graph, embeddings: Any) -> str:
    table, scales = _quantise(embeddings.word_embeddings.weight, _EMBEDDING_RANGE)
    words = graph.add("Cast", graph.add("Gather", table, "input_ids"), to=TensorProto.FLOAT)
    words = graph.add("Mul", words, graph.add("Gather", scales[:, None], "input_ids"))
    # A tagger reads one segment, so its embedding can be added in advance.
    places = embeddings.position_embeddings.weight + embeddings.token_type_embeddings.weight[0]
    length = graph.add("Shape", "input_ids", start=1)
    places = graph.add("Slice", places[None], np.array([0]), length, np.array([1]))
    return graph.add_and_norm(words, places, embeddings.LayerNorm)


def _transform(graph: _Graph, rows: str, layer: Any) -> str:
    heads, mixing = layer.attention.self, layer.attention.output
    projected = graph.dense(rows, heads.query, heads.key, heads.value)
    parts = graph.add("Split", projected, outputs=3, axis=-1, num_outputs=3)
    attended = graph.add(
        "MultiHeadAttention", *parts, num_heads=heads.num_attention_heads, domain=_FUSED
    )
    rows = graph.add_and_norm(graph.dense(attended, mixing.dense), rows, mixing.LayerNorm)
    wide = graph.add("Gelu", graph.dense(rows, layer.intermediate.dense), domain=_FUSED)
    return graph.add_and_norm(graph.dense(wide, layer.output.dense), rows, layer.output.LayerNorm)


def _try_exit(graph: _Graph, rows: str, early: Exit) -> tuple[str, str]:
    """The exit's logits, and whether the window may take it."""
    hidden = graph.add("Relu", graph.dense(rows, early.hidden))
    logits = graph.exact_dense(hidden, early.weight, early.bias)
    starts, ends = np.array([1, early.column]), np.array([-1, early.column + 1])
    top = graph.add("ReduceMax", graph.add("Slice", logits, starts, ends, np.array([1, 2])))
    length = graph.add("Shape", "input_ids", start=1)
    is_long = graph.add("GreaterOrEqual", length, np.int64(early.min_pieces + _SPECIAL_TOKENS))
    return logits, graph.add("And", is_long, graph.add("Less", top, np.float32(early.cut)))


def _finish_layers(
    graph: _Graph, rows: str, layers: Any, done: int, head: Model, exits: Mapping[int, Exit]
) -> str:
    for depth, layer in enumerate(layers[done:], start=done + 1):
        rows = _transform(graph, rows, layer)
        if depth in exits:
            logits, is_clean = _try_exit(graph, rows, exits[depth])
            stop, go_on = _Graph(graph), _Graph(graph)
            return graph.add(
                "If",
                is_clean,
                then_branch=stop.finish(stop.add("Identity", logits), []),
                else_branch=go_on.finish(
                    _finish_layers(go_on, rows, layers, depth, head, exits), []
                ),
            )
    return graph.exact_dense(rows, head.get_param("W"), head.get_param("b"))


@torch.no_grad()
def build_int8_graph(tagger_model: Model, exits: Mapping[int, Exit]) -> bytes:
    """The graph takes one unpadded window. `exits` are by the number of layers before them."""
    bert, graph = get_transformer(tagger_model.get_ref("encoder")).transformer, _Graph()
    rows = _embed(graph, bert.embeddings)
    logits = _finish_layers(graph, rows, bert.encoder.layer, 0, tagger_model.get_ref("head"), exits)
    inputs = [helper.make_tensor_value_info("input_ids", TensorProto.INT64, [1, "length"])]
    # Fixed, so that a newer onnx does not outrun the oldest supported ONNX Runtime.
    opsets = [helper.make_opsetid("", 20), helper.make_opsetid(_FUSED, 1)]
    model = helper.make_model(graph.finish(logits, inputs), opset_imports=opsets, ir_version=9)
    return model.SerializeToString()
