"""Writes a BERT tagger's int8 graph with ONNX Runtime's fused operators, and early exits.

Tracing leaves attention as a dozen small operators, and cannot put layers behind a condition.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
import torch
from thinc.api import Model

from ...encoders.pytorch import get_transformer
from .exits import Exit
from .graphs import FUSED, Graph

_SPECIAL_TOKENS = 2


def is_plain_bert(tagger_model: Model) -> bool:
    config = get_transformer(tagger_model.get_ref("encoder")).transformer.config
    return config.model_type == "bert" and config.hidden_act == "gelu"


def _embed(graph: Graph, embeddings: Any) -> str:
    words = graph.look_up(embeddings.word_embeddings.weight, "input_ids")
    # A tagger reads one segment, so its embedding can be added in advance.
    places = embeddings.position_embeddings.weight + embeddings.token_type_embeddings.weight[0]
    length = graph.add("Shape", "input_ids", start=1)
    places = graph.add("Slice", places[None], np.array([0]), length, np.array([1]))
    return graph.add_and_norm(words, places, embeddings.LayerNorm)


def _transform(graph: Graph, rows: str, layer: Any) -> str:
    heads, mixing = layer.attention.self, layer.attention.output
    projected = graph.dense(rows, heads.query, heads.key, heads.value)
    parts = graph.add("Split", projected, outputs=3, axis=-1, num_outputs=3)
    attended = graph.add(
        "MultiHeadAttention", *parts, num_heads=heads.num_attention_heads, domain=FUSED
    )
    rows = graph.add_and_norm(graph.dense(attended, mixing.dense), rows, mixing.LayerNorm)
    wide = graph.add("Gelu", graph.dense(rows, layer.intermediate.dense), domain=FUSED)
    return graph.add_and_norm(graph.dense(wide, layer.output.dense), rows, layer.output.LayerNorm)


def _try_exit(graph: Graph, rows: str, early: Exit) -> tuple[str, str]:
    """The exit's logits, and whether the window may take it."""
    hidden = graph.add("Relu", graph.dense(rows, early.hidden))
    logits = graph.exact_dense(hidden, early.weight, early.bias)
    starts, ends = np.array([1, early.column]), np.array([-1, early.column + 1])
    top = graph.add("ReduceMax", graph.add("Slice", logits, starts, ends, np.array([1, 2])))
    length = graph.add("Shape", "input_ids", start=1)
    is_long = graph.add("GreaterOrEqual", length, np.int64(early.min_pieces + _SPECIAL_TOKENS))
    return logits, graph.add("And", is_long, graph.add("Less", top, np.float32(early.cut)))


def _finish_layers(
    graph: Graph, rows: str, layers: Any, done: int, head: Model, exits: Mapping[int, Exit]
) -> str:
    for depth, layer in enumerate(layers[done:], start=done + 1):
        rows = _transform(graph, rows, layer)
        if depth in exits:
            logits, is_clean = _try_exit(graph, rows, exits[depth])
            stop, go_on = Graph(graph), Graph(graph)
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
    bert, graph = get_transformer(tagger_model.get_ref("encoder")).transformer, Graph()
    rows = _embed(graph, bert.embeddings)
    logits = _finish_layers(graph, rows, bert.encoder.layer, 0, tagger_model.get_ref("head"), exits)
    return graph.to_bytes(logits, input_ids=[1, "length"])
