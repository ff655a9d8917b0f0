"""Names, colour codes, fonts and loose spellings, which only detox.Normalizer.v3 reads."""

import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from detox_spacy.arrays import as_ranges
from detox_spacy.text.common_words import load_common_words
from detox_spacy.text.normalizing import make_chat_normalizer, make_syntax_normalizer

from ..samples import any_markup

RUDE = {
    "en": "stupid fuck idiot ass bitch dumb moron loser shit dick cunt bastard asshole whore wanker"
    " cock garbage retard scum piss fags tits",
    "es": "puta mierda idiota imbécil gilipollas culo cabrón culero",
}


def load(language, make=make_chat_normalizer):
    normalizer = make(language=language)
    normalizer.load_words({"rude": RUDE[language].split(), "common": load_common_words(language)})
    return normalizer


ENGLISH, SPANISH, STORED = load("en"), load("es"), load("en", make_syntax_normalizer)
DISGUISES = {
    "bitch": ["bi§4tch", "bi^1tch", "bi<red>tch", "bi{00FF00}tch", "bi tch", "biatch", "ßitch"],
    "asshole": ["ass&l&6hole", "asshoIe", "as  shole"],
    "loser": ["Ioser", "Ios3r", "ℓσѕєя", "loozer", "lo ser"],
    "moron": ["rnoron", "mor on", "mo/ron", "moreon", "ᗰOᖇOᑎ", "uoɹoɯ", "mo&#00ff00ron", "mo🙂ron"],
    "idiot": ["ldiot", "ideot", "i&6d&ei&ao&bt", "⒤⒟⒤⒪⒯", "🇮 🇩 🇮 🇴 🇹", "idi&rot"],
    "stupid": ["ѕтυρι∂", "丂ㄒㄩ卩丨ᗪ", "₴₮Ʉ₱łĐ", "stvpid", "stupit"],
    "cunt": ["kunt", "KUNT", "kuuunt", "cvnt", "¢unt"],
    "whore": ["wh\nore", "vvhore"],
    "fuck": ["🇫uck", "f👏u👏c👏k", "fxck"],
    "bastard": ["basterd", "bas tard"],
    "kill": ["kiII", "ki ll", "кιℓℓ"],
}


@pytest.mark.parametrize(("word", "typed"), [(w, t) for w, ts in DISGUISES.items() for t in ts])
def test_a_disguise_is_read_as_its_word_and_maps_back_whole(word, typed):
    text = f"You {typed}, I say"
    view = ENGLISH.read(text)
    assert view.text == f"You {word}, I say"
    ((start, end),) = view.to_original(as_ranges([(4, 4 + len(word))]))
    assert text[start:end] == typed


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("GasTheJews", "Gas The Jews"),
        ("killAllJews88", "kill All Jews 88"),
        ("G4sTh3J3ws", "gas the jews"),
        ("#GoBackToAfrica", "#Go Back To Africa"),
        ("xX_StupidSlayer_Xx xxhitlerxx", "xX Stupid Slayer Xx xx hitler xx"),
        ("@BigA$$Hole99", "@Big asshole 99"),
        ("retard4life MoRoN99", "retard 4 life MoRoN 99"),
        ("ihopeyoudieinafire", "i hope you die in a fire"),
        ("fuck1ng1d10t", "fucking idiot"),
        ("&4loser §c§lDumb &cyou &care <red>scum</red>", "loser Dumb you are scum"),
        ("\x0304idiot\x03 \x1b[31mmoron\x1b[0m", "idiot moron"),
        ("you&4idiot", "you idiot"),
        ("уσυ αяє ѕσ ѕтυρι∂", "you are so stupid"),
        ("🇬🇧🇬🇧moron", "moron"),
    ],
)
def test_words_are_parted_and_codes_left_out(typed, read):
    assert ENGLISH.read(typed).text.split() == read.split()


def test_each_word_of_a_name_maps_back_to_itself():
    view = ENGLISH.read("BigStup1dFan88")
    assert view.text == "Big stupid Fan 88"
    assert view.to_original(as_ranges([(3, 11)])).tolist() == [[3, 9]]


@pytest.mark.parametrize(
    "text",
    [
        "McCoy, VanDyke, Cockburn, Kunt, moran and Mo Ron like YouTube",
        "killAllChildren() calls `GarbageCollector`, then kill_child_process and MAX_SIZE",
        "q9FaGx2LkT0 a55b00b5e1d0c7f3 X5H1TQ 7d1e44 sha256 30min",
        "R&D, AT&T, rock&roll, drum &bass, dumb&dumber, ?a=1&count=2&class=x, a <red> car",
        "burn! faqs plss horno shiite bustard trainee Ill",
        "the pen is his, so go on: who re-reads it?",
        "adumbrate woodcock cockfight cockatrice reassessing methodological",
        "Привет, мы в гаре. Спасибо за помощь! カタカナの山 €5 🇺🇸🇬🇧",
    ],
)
def test_names_code_and_rare_words_are_read_as_before(text):
    assert ENGLISH.read(text).text.split() == STORED.read(text).text.split()


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("EresUnIdiota", "Eres Un Idiota"),
        ("pu§4ta giIipoIIas ρυтα", "puta gilipollas puta"),
        ("jilipollas inbecil kulero", "gilipollas imbécil culero"),
        ("tevoyamatar", "te voy a matar"),
        ("el versículo transparente de Sudamérica", None),
    ],
)
def test_spanish(typed, read):
    assert SPANISH.read(typed).text == (read or typed)


def test_a_stored_pipeline_reads_as_it_was_trained_to():
    text = "GasTheJews &4loser Ioser mor on kunt ihopeyoudieinafire"
    assert STORED.read(text).text == text


@pytest.mark.parametrize("unit", ["x", "xX", "aB", "a1", "&a", "I", "youare"])
def test_a_word_after_an_endless_one_is_read(unit):
    assert ENGLISH.read(f"{unit * 5000} kunt").text.endswith(" cunt")


def test_a_pickled_normalizer_keeps_its_words():
    assert pickle.loads(pickle.dumps(ENGLISH)).read("kunt").text == "cunt"


_PIECES = [typed for all_typed in DISGUISES.values() for typed in all_typed]
_PIECES += ["Æ", "You", "_", "88", "xX", "!", "@", "&c", "§", "🇬🇧", " "]


@given(st.lists(any_markup | st.sampled_from(_PIECES), max_size=8).map("".join))
def test_the_map_back_stays_in_order_and_in_the_text(text):
    view = ENGLISH.read(text)
    assert view.text.isascii()
    assert len(view.starts) == len(view.ends) == len(view.text)
    assert (view.starts[:-1] <= view.starts[1:]).all()
    assert ((view.starts <= view.ends) & (view.ends <= len(text))).all()
