"""Trims a multilingual encoder to its first layers, and the pieces that two languages need."""

import json
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import regex
import torch
from tokenizers import Tokenizer, normalizers
from transformers import AutoModel, AutoTokenizer, PreTrainedTokenizerFast

_SPELLABLE = regex.compile(r"▁?[a-záéíóúüñ]+")
_CHARACTER = regex.compile(r"▁?[!-@\[-~¿¡áéíóúüñ]?")
# <s>, <pad>, </s> and <unk> keep their ids.
_N_SPECIAL = 4
_ENGLISH_SHARE = 0.3


def _load_uncased(encoder: str) -> PreTrainedTokenizerFast:
    """A word in capitals would otherwise fall into pieces that say little of its meaning."""
    tokenizer = AutoTokenizer.from_pretrained(encoder)
    steps = filter(None, [tokenizer.backend_tokenizer.normalizer, normalizers.Lowercase()])
    tokenizer.backend_tokenizer.normalizer = normalizers.Sequence(list(steps))
    return tokenizer


def _count(tokenizer: Tokenizer, texts: Sequence[str]) -> list[int]:
    """The pieces of these texts, the most frequent first."""
    split = tokenizer.encode_batch_fast(texts, add_special_tokens=False)
    return [i for i, _ in Counter(i for post in split for i in post.ids).most_common()]


def choose_pieces(encoder: str, own: Sequence[str], english: Sequence[str], size: int) -> list[int]:
    """Single characters, the language's pieces, English ones, then those most like the language's.

    Its own posts are too few to hold all of its pieces, and an unseen one is known by its vector.
    """
    tokenizer = _load_uncased(encoder).backend_tokenizer
    tokenizer.no_padding()
    names = [name for name, _ in json.loads(tokenizer.to_str())["model"]["vocab"]]
    characters = [i for i, name in enumerate(names) if _CHARACTER.fullmatch(name)]
    seen, foreign = _count(tokenizer, own), _count(tokenizer, english)
    vectors = AutoModel.from_pretrained(encoder).get_input_embeddings().weight.detach()
    spellable = [i for i, name in enumerate(names) if _SPELLABLE.fullmatch(name)]
    typical = vectors[list(set(seen) - set(foreign)) or seen].mean(0) - vectors[spellable].mean(0)
    alike = [spellable[i] for i in (vectors[spellable] @ typical).argsort(descending=True)]
    wanted = [
        *range(_N_SPECIAL),
        *characters,
        *seen,
        *foreign[: int(_ENGLISH_SHARE * size)],
        *alike,
    ]
    return sorted(list(dict.fromkeys(wanted))[:size])


def save_trimmed(
    encoder: str, kept: Sequence[int], folder: Path, layers: int | None = None
) -> None:
    """For the XLM-R family, whose members share one Unigram vocabulary."""
    original = _load_uncased(encoder)
    settings: Any = json.loads(original.backend_tokenizer.to_str())
    settings["model"]["vocab"] = [settings["model"]["vocab"][i] for i in kept]
    settings["added_tokens"] = [t for t in settings["added_tokens"] if t["id"] < _N_SPECIAL]
    specials = {
        f"{kind}_token": getattr(original, f"{kind}_token") for kind in ("cls", "pad", "sep", "unk")
    }
    PreTrainedTokenizerFast(
        tokenizer_object=Tokenizer.from_str(json.dumps(settings)),
        model_max_length=original.model_max_length,
        **specials,
    ).save_pretrained(folder)
    model = AutoModel.from_pretrained(encoder)
    model.set_input_embeddings(
        torch.nn.Embedding.from_pretrained(
            model.get_input_embeddings().weight[list(kept)], freeze=False
        )
    )
    model.config.vocab_size = len(kept)
    model.encoder.layer = model.encoder.layer[:layers]
    model.config.num_hidden_layers = len(model.encoder.layer)
    model.save_pretrained(folder)
