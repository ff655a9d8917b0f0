"""Writes a BERT tagger's int8 graph with ONNX Runtime's fused operators.

Tracing would leave attention as a dozen small ones. encoders/dequantising.py reads the graph back.
"""

from typing import Any

import numpy as np
import torch
from thinc.api import Model

from ...encoders.pytorch import get_transformer
from .graphs import FUSED, Graph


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


@torch.no_grad()
def build_int8_graph(tagger_model: Model) -> bytes:
    """The graph takes one unpadded window."""
    bert, graph = get_transformer(tagger_model.get_ref("encoder")).transformer, Graph()
    rows, head = _embed(graph, bert.embeddings), tagger_model.get_ref("head")
    for layer in bert.encoder.layer:
        rows = _transform(graph, rows, layer)
    logits = graph.exact_dense(rows, head.get_param("W"), head.get_param("b"))
    return graph.to_bytes(logits, input_ids=[1, "length"])
