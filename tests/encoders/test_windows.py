from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from tokenizers import Tokenizer

from detox_spacy.encoders.windows import Windowing
from detox_spacy.encoders.wordpieces import Wordpieces

CLS, SEP = 2, 3
TRICKY = [" Idiot", "idiots ", "x" * 101, "[SEP]", "##a", "\r\n", "a_b"]


@pytest.fixture(scope="module")
def wordpieces(encoder):
    tokenizer = Tokenizer.from_file(str(Path(encoder) / "tokenizer.json"))
    tokenizer.enable_truncation(8)
    tokenizer.enable_padding(length=8)
    return Wordpieces(tokenizer.to_str())


@given(
    length=st.integers(0, 200),
    size=st.integers(16, 40),
    overlap=st.integers(0, 8),
    second=st.none() | st.lists(st.just(7), max_size=50),
)
def test_windows_own_every_piece_once(wordpieces, length, size, overlap, second):
    pieces = list(range(100, 100 + length))
    windows = Windowing(size, overlap).cover(pieces, wordpieces, second)
    assert [i for window in windows for i in window.input_ids[window.owned]] == pieces
    for window in windows:
        assert len(window.input_ids) == len(window.token_type_ids) <= size
        assert (window.input_ids[0], window.input_ids[-1]) == (CLS, SEP)
        assert window.owned.start < window.owned.stop
        assert (7 in window.input_ids) == bool(second)
    for window in windows[1:]:
        assert window.owned.start - 1 == overlap // 2


@pytest.mark.parametrize("lowercase", [True, False])
@given(parts=st.lists(st.text(st.characters(max_codepoint=127)) | st.sampled_from(TRICKY)))
def test_plain_text_is_split_as_the_tokenizer_would(wordpieces, lowercase, parts):
    tokenizer, text = Tokenizer.from_str(wordpieces.tokenizer_json), "".join(parts)
    tokenizer.normalizer.lowercase = lowercase
    ours = Wordpieces(tokenizer.to_str())
    for sample in (text, "".join(filter(str.isprintable, text))):
        ids, ranges = ours.split(sample)
        own = ours._tokenizer.encode(sample, add_special_tokens=False)
        assert (ids, list(map(tuple, ranges.tolist()))) == (own.ids, own.offsets)


def test_a_pair_has_segment_ids(wordpieces):
    assert wordpieces.frame([10, 11], [12]) == ([CLS, 10, 11, SEP, 12, SEP], [0, 0, 0, 0, 1, 1])


def test_saved_truncation_and_padding_are_ignored(wordpieces):
    assert [len(wordpieces.split("idiot " * n)[0]) for n in (1, 20)] == [1, 20]


def test_special_tokens_in_a_post_are_text(wordpieces):
    assert SEP not in wordpieces.split("a [SEP] b")[0]


@pytest.mark.parametrize(("size", "overlap"), [(4, 0), (32, 17), (32, -1)])
def test_impossible_windows_are_refused(size, overlap):
    with pytest.raises(ValueError, match="must be"):
        Windowing(size, overlap)
