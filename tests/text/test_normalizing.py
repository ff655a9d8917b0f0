import pytest
from hypothesis import given
from hypothesis import strategies as st

from detox_spacy.arrays import as_ranges
from detox_spacy.text.normalizing import (
    make_chat_normalizer,
    make_normalizer,
    make_syntax_normalizer,
)

from ..samples import any_text, blank

NLP = blank()
RUDE = ["idiot", "stupid", "moron", "fool", "ass", "loser", "rapist", "cock", "penis"]
COMMON = [
    "hate",
    "hello",
    "good",
    "god",
    "therapist",
    "burn",
    "pen",
    "tone",
    "so",
    "liberal",
    "cop",
]
NORMALIZERS = {
    "v1": make_normalizer(),
    "v2": make_syntax_normalizer(),
    "v3": make_chat_normalizer(),
}
for normalizer in NORMALIZERS.values():
    normalizer.load_words({"rude": RUDE, "common": COMMON})

every_version = pytest.mark.parametrize("version", NORMALIZERS)


def view_of(text, version):
    return NORMALIZERS[version](NLP.make_doc(text), is_train=False)


@every_version
@pytest.mark.parametrize(
    ("typed", "word"),
    [
        ("ｍｏｒｏｎ", "moron"),
        ("𝓶𝓸𝓻𝓸𝓷", "moron"),
        ("ⓜⓞⓡⓞⓝ", "moron"),
        ("🅼🅾🆁🅾🅽", "moron"),
        ("ᴍᴏʀᴏɴ", "moron"),
        ("🇲🇴🇷🇴🇳", "moron"),
        ("m̸o̸r̸o̸n", "moron"),
        ("mörön", "moron"),
        ("mоrоn", "moron"),
        ("ІDІОT", "idiot"),
        ("mo\u200bro\u00adn", "moron"),
        ("m0r0n", "moron"),
        ("f001", "fool"),
        ("@$$", None),
        ("a$$", "ass"),
        ("!d!ot", "idiot"),
        ("st*pid", "stupid"),
        ("st****", "stupid"),
        ("foooooool", "fool"),
        ("stuuuup1d", "stupid"),
        ("m o r o n", "moron"),
        ("m.o.r.o.n", "moron"),
        ("m - 0 - r - 0 - n", "moron"),
        ("stu pid", "stupid"),
        ("stoopid", "stupid"),
        ("idoit", "idiot"),
        ("h4te", "hate"),
        ("gooooood", "good"),
    ],
)
def test_a_disguise_is_read_as_its_word_and_maps_back_whole(version, typed, word):
    text = f"What a {typed}, I say"
    view = view_of(text, version)
    assert view.text.lower() == f"what a {word or typed}, i say"
    ((start, end),) = view.to_original(as_ranges([(7, 7 + len(word or typed))]))
    assert text[start:end] == typed


@every_version
@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("youareanidiot", "you are an idiot"),
        ("YouMoron", "you moron"),
        ("liberalidiot", "liberal idiot"),
        ("你是idiot", "idiot"),
        ("m0ron!!!", "moron!!!"),
        ("Привет сор", ""),
        ("it’s “fine”", 'it\'s "fine"'),
    ],
)
def test_joined_words_are_parted_and_what_a_model_cannot_judge_is_removed(version, typed, read):
    assert view_of(typed, version).text.lower().split() == read.split()


@pytest.mark.parametrize(
    ("version", "typed", "read"),
    [
        ("v1", "stu🙂pid", "stupid"),
        ("v1", "🤣idiot🤣", "idiot"),
        ("v1", "see https://example.com/idiot or moron@example.org", "see or"),
        ("v2", "stu🙂pid", "stu slight smile pid"),
        ("v2", "🤣idiot🤣", "rofl idiot rofl"),
        ("v2", "see https://example.com/idiot or moron@example.org", "see idiot or moron"),
        ("v3", "stu🙂pid", "stupid"),
        ("v3", "🤣idiot🤣", "rofl idiot rofl"),
        ("v3", "see https://example.com/idiot or moron@example.org", "see idiot or moron"),
    ],
)
def test_versions_differ_in_what_they_read_of_emoji_and_links(version, typed, read):
    assert view_of(typed, version).text.split() == read.split()


@every_version
@pytest.mark.parametrize(
    "text",
    [
        "Take the A55 at 10am, room 455, with my old 45s and $5",
        "U.S.A. and J. R. R. Tolkien, plan B",
        "Cockburn from Penistone sees therapists, and the pen is his",
        "2*3 is *so* small!!! H1N1, mp3, III",
    ],
)
def test_numbers_initials_and_names_stay_as_typed(version, text):
    assert view_of(text, version).text == text


@every_version
@given(
    text=st.lists(any_text | st.sampled_from(["a s s", "1d10t", "f**l", "youidiot", "о"])).map(
        "".join
    )
)
def test_the_view_is_ascii_and_its_map_is_in_order(version, text):
    view = view_of(text, version)
    assert view.text.isascii()
    assert len(view.starts) == len(view.ends) == len(view.text)
    assert list(view.starts) == sorted(view.starts)
    assert all(
        0 <= start <= end <= len(text) for start, end in zip(view.starts, view.ends, strict=True)
    )
