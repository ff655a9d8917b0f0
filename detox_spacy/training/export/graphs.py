"""Writes ONNX graphs node by node. This imports torch."""

from itertools import count
from typing import Any

import numpy as np
import torch
from onnx import NodeProto, TensorProto, helper, numpy_helper

FUSED = "com.microsoft"
# One bit less than int8 has, which avoids an overflow on CPUs without VNNI.
_WEIGHT_RANGE = 64
_EMBEDDING_RANGE = 127


def _quantise(weights: torch.Tensor, limit: int) -> tuple[np.ndarray, np.ndarray]:
    """Whole numbers up to `limit`, and a scale for each row."""
    scales = weights.abs().amax(dim=1).clamp(min=1e-8) / limit
    return (weights / scales[:, None]).round().to(torch.int8).numpy(), scales.numpy()


class Graph:
    def __init__(self) -> None:
        self.numbers = count()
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

    def look_up(self, embeddings: torch.Tensor, ids: str) -> str:
        """Rows in float32, from a table that is stored in int8."""
        table, scales = _quantise(embeddings, _EMBEDDING_RANGE)
        rows = self.add("Cast", self.add("Gather", table, ids), to=TensorProto.FLOAT)
        return self.add("Mul", rows, self.add("Gather", scales[:, None], ids))

    def dense(self, rows: str, *layers: torch.nn.Linear) -> str:
        """Several layers that read the same rows make one product."""
        weights, scales = _quantise(torch.cat([layer.weight for layer in layers]), _WEIGHT_RANGE)
        bias = torch.cat([layer.bias for layer in layers])
        return self.add("DynamicQuantizeMatMul", rows, weights.T, scales, "", bias, domain=FUSED)

    def exact_dense(self, rows: str, weight: Any, bias: Any) -> str:
        return self.add("Add", self.add("MatMul", rows, np.asarray(weight).T), bias)

    def add_and_norm(self, rows: str, skipped: str, norm: torch.nn.LayerNorm) -> str:
        # ONNX Runtime would fuse an Add into SkipLayerNormalization, which is six times slower.
        inputs = (self.add("Sum", rows, skipped), norm.weight.detach(), norm.bias.detach())
        return self.add("LayerNormalization", *inputs, epsilon=norm.eps)

    def to_bytes(self, output: str, **shapes: list[int | str]) -> bytes:
        """The whole model. `shapes` are those of its inputs, which are integers."""
        inputs = [helper.make_tensor_value_info(k, TensorProto.INT64, v) for k, v in shapes.items()]
        outputs = [helper.make_tensor_value_info(output, TensorProto.FLOAT, None)]
        graph = helper.make_graph(self.nodes, "tagger", inputs, outputs, self.weights)
        # Fixed, so that a newer onnx does not outrun the oldest supported ONNX Runtime.
        opsets = [helper.make_opsetid("", 20), helper.make_opsetid(FUSED, 1)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=9).SerializeToString()
