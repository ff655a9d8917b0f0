import pickle

import pytest
from hypothesis import example, given
from nltk.tokenize import TreebankWordTokenizer

from ..samples import any_text, blank

LINEAR = blank()
TREEBANK = blank(tokenizer="detox.TreebankTokenizer.v1")


@pytest.mark.parametrize("nlp", [LINEAR, TREEBANK], ids=["linear", "treebank"])
@given(text=any_text)
@example(text="\x00 a\r\nb  c\t\x1c")
@example(text="'''\"`` \"`a''")
def test_text_and_offsets_are_kept(nlp, text):
    doc = nlp(text)
    assert doc.text == text
    for token in doc:
        assert text[token.idx : token.idx + len(token)] == token.text
        assert token.text.isspace() or not any(char.isspace() for char in token.text)


@given(text=any_text)
def test_treebank_tokens_are_nltks_apart_from_quotes(text):
    def unquoted(tokens):
        return ['"' if token in ("``", "''") else token for token in tokens]

    ours = [token.text for token in TREEBANK(text) if not token.is_space]
    assert unquoted(ours) == unquoted(TreebankWordTokenizer().tokenize(text))


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("you_idiot.Really", ["you", "_", "idiot", ".", "Really"]),
        ("🤣idiot!!", ["🤣", "idiot", "!", "!"]),
        ("don't f**k 'it'", ["don't", "f**k", "'", "it", "'"]),
        ("id\u200biot cafe\u0301", ["id\u200biot", "cafe\u0301"]),
        ("👩🏽\u200d🚒🇪🇸🇪🇸", ["👩🏽\u200d🚒", "🇪🇸", "🇪🇸"]),
        ("a  b\n", ["a", " ", "b", "\n"]),
    ],
)
def test_linear_tokens(text, tokens):
    assert [token.text for token in LINEAR(text)] == tokens


@pytest.mark.parametrize("nlp", [LINEAR, TREEBANK], ids=["linear", "treebank"])
def test_pickle(nlp):
    tokenizer = pickle.loads(pickle.dumps(nlp.tokenizer))
    assert [token.text for token in tokenizer("Hi, you")] == ["Hi", ",", "you"]
