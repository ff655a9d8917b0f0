"""A tiny, randomly initialised BERT, for running the whole workflow without a download."""

from collections.abc import Iterable
from pathlib import Path
from string import ascii_lowercase, digits, punctuation

from tokenizers.normalizers import BertNormalizer
from tokenizers.pre_tokenizers import BertPreTokenizer

from detox_spacy.extras import import_train_extra


def save_tiny_encoder(texts: Iterable[str], folder: Path, *, layers: int = 1) -> None:
    """Its vocabulary is the words of `texts`, and single characters to spell any other."""
    transformers = import_train_extra("transformers", purpose="Making an encoder")
    normalised = BertNormalizer().normalize_str(" ".join(texts))
    words = {word for word, _ in BertPreTokenizer().pre_tokenize_str(normalised)}
    letters = ascii_lowercase + digits
    pieces = sorted(words | {*letters, *punctuation} | {f"##{letter}" for letter in letters})
    vocab = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *pieces]
    tokenizer = transformers.BertTokenizer(vocab={piece: i for i, piece in enumerate(vocab)})
    tokenizer.save_pretrained(folder)
    transformers.set_seed(0)
    config = transformers.BertConfig(
        vocab_size=len(vocab),
        hidden_size=48,
        num_hidden_layers=layers,
        num_attention_heads=2,
        intermediate_size=96,
    )
    transformers.BertModel(config).save_pretrained(folder)
