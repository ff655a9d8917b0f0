"""A tiny, randomly initialised encoder of each family, with that family's kind of tokenizer."""

from string import ascii_letters, punctuation

import torch
import transformers
from tokenizers import ByteLevelBPETokenizer
from tokenizers.pre_tokenizers import Whitespace

from .samples import TOXIC_POSTS

WORDS = sorted({word for word, _ in Whitespace().pre_tokenize_str(" ".join(TOXIC_POSTS))})
SIZES = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2}


def wordpiece(tokenizer, **settings):
    special = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
    pieces = special + sorted({*WORDS, *map(str.lower, WORDS)})
    return tokenizer(vocab={piece: i for i, piece in enumerate(pieces)}, **settings)


def byte_pairs(folder):
    trained = ByteLevelBPETokenizer()
    special = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]
    trained.train_from_iterator(TOXIC_POSTS, 400, 1, False, special)
    trained.save_model(str(folder))
    return transformers.RobertaTokenizer.from_pretrained(folder, model_max_length=510)


def unigram():
    special = ["<unk>", "<s>", "</s>", "<cls>", "<sep>", "<pad>", "<mask>", "<eod>", "<eop>"]
    pieces = [*special, *(f"▁{word}" for word in WORDS), "▁", *ascii_letters, *punctuation]
    return transformers.XLNetTokenizer(vocab=[(piece, -1.0) for piece in pieces])


def save_family(family, folder):
    folder.mkdir(parents=True, exist_ok=True)
    tokenizer, sizes = {
        "bert": lambda: (
            wordpiece(transformers.BertTokenizer, do_lower_case=False),
            {"intermediate_size": 64},
        ),
        "electra": lambda: (
            wordpiece(transformers.BertTokenizer),
            {"intermediate_size": 64, "embedding_size": 16},
        ),
        "distilbert": lambda: (wordpiece(transformers.DistilBertTokenizer), {"hidden_dim": 64}),
        "roberta": lambda: (byte_pairs(folder), {"intermediate_size": 64}),
        "xlnet": lambda: (unigram(), {"d_inner": 64, "d_model": 32, "n_head": 2}),
    }[family]()
    tokenizer.save_pretrained(folder)
    config = transformers.AutoConfig.for_model(family, vocab_size=len(tokenizer), **SIZES, **sizes)
    torch.manual_seed(0)
    transformers.AutoModel.from_config(config).save_pretrained(folder)
    return str(folder)
