"""Turns the graphs that training/export/ wrote back into a BERT and a screen that can be trained.

This module imports torch, so nothing that an entry point loads may import it.
"""

from collections import defaultdict
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from tokenizers import Tokenizer
from transformers import BertConfig, BertModel, PreTrainedTokenizerFast

from ..arrays import Floats
from .convolutions import Convolutions
from .wordpieces import Wordpieces


def _spread(steps: Any, scales: Floats, random: np.random.Generator) -> Floats:
    """Each weight lands anywhere in its int8 step.

    From the middle, the next export would round a short training's changes back to nothing.
    """
    return (steps + random.random(steps.shape, np.float32) - 0.5) * scales


def save_encoder(graph: bytes, wordpieces: Wordpieces, folder: Path) -> tuple[Floats, Floats]:
    """Save a Hugging Face model and tokenizer. Return the output layer's weights and bias."""
    model = onnx.load_from_string(graph).graph
    stored = {tensor.name: onnx.numpy_helper.to_array(tensor) for tensor in model.initializer}
    # For each operator, the stored inputs and the settings of each of its nodes.
    weights: dict[str, list[Any]] = defaultdict(list)
    settings: dict[str, Any] = {}
    for node in model.node:
        weights[node.op_type].append([stored[name] for name in node.input if name in stored])
        settings |= {own.name: onnx.helper.get_attribute_value(own) for own in node.attribute}
    if "If" in weights or "MultiHeadAttention" not in weights:
        raise ValueError(
            "Only a BERT that was exported without early exits can be trained again. Start from "
            "the PyTorch pipeline that this one was exported from."
        )
    random = np.random.default_rng(0)
    products = [
        (_spread(steps, scales, random).T, bias)
        for steps, scales, bias in weights["DynamicQuantizeMatMul"]
    ]
    ((table,), (scales,)), places = weights["Gather"], weights["Slice"][0][0][0]
    config = BertConfig(
        vocab_size=len(table),
        hidden_size=table.shape[1],
        num_hidden_layers=len(weights["MultiHeadAttention"]),
        num_attention_heads=settings["num_heads"],
        intermediate_size=len(products[2][1]),
        max_position_embeddings=len(places),
        layer_norm_eps=settings["epsilon"],
    )
    bert = BertModel(config)
    # The graph has the segment's embedding added to the places'.
    torch.nn.init.zeros_(bert.embeddings.token_type_embeddings.weight)
    loaded: list[Any] = [(bert.embeddings.word_embeddings, [table * scales])]
    loaded += [(bert.embeddings.position_embeddings, [places])]
    norms = (part for part in bert.modules() if isinstance(part, torch.nn.LayerNorm))
    loaded += zip(norms, weights["LayerNormalization"], strict=True)
    for i, layer in enumerate(bert.encoder.layer):
        joined, *others = products[4 * i : 4 * i + 4]
        # Query, key and value make one product.
        parts = [*zip(*(np.split(array, 3) for array in joined), strict=True), *others]
        linears = (part for part in layer.modules() if isinstance(part, torch.nn.Linear))
        loaded += zip(linears, parts, strict=True)
    for part, arrays in loaded:
        part.load_state_dict(dict(zip(("weight", "bias"), map(torch.tensor, arrays), strict=False)))
    bert.save_pretrained(folder)
    tokenizer = Tokenizer.from_str(wordpieces.tokenizer_json)
    padding = next(token for token in ("[PAD]", "<pad>") if token in tokenizer.get_vocab())
    PreTrainedTokenizerFast(tokenizer_object=tokenizer, pad_token=padding).save_pretrained(folder)
    return np.ascontiguousarray(weights["MatMul"][-1][0].T), weights["Add"][-1][0]


def load_screen(graph: bytes, module: Convolutions) -> tuple[Floats, Floats]:
    """Give a module an exported screen's weights. Return the output layer's weights and bias."""
    model = onnx.load_from_string(graph).graph
    stored = {tensor.name: onnx.numpy_helper.to_array(tensor) for tensor in model.initializer}
    table, scales = (
        stored[node.input[0]] for node in model.node if node.input[1:] == ["input_ids"]
    )
    *layers, head = (
        (stored[node.input[1]].T, stored[after.input[1]])
        for node, after in pairwise(model.node)
        if node.op_type == "MatMul"
    )
    module.set_vectors(torch.tensor(table * scales))
    for layer, (weight, bias) in zip(module.layers, layers, strict=True):
        by_neighbour = torch.tensor(weight).unflatten(1, (3, -1))
        layer.load_state_dict({"weight": by_neighbour.transpose(1, 2), "bias": torch.tensor(bias)})
    return np.ascontiguousarray(head[0]), head[1]
