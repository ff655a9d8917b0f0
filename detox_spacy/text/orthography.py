"""What undoing a disguise needs to know of each language's spelling."""

import re
from collections.abc import Callable
from dataclasses import dataclass

# For character classes. Folding leaves the accented ones only in a language that has them.
LOWER_CASE = "a-záéíóúüñ"
UPPER_CASE = "A-ZÁÉÍÓÚÜÑ"
LETTERS = UPPER_CASE + LOWER_CASE

_WITHOUT_ACCENTS = str.maketrans("áéíóúü", "aeiouu")
_ENGLISH_SOUNDS = re.compile(r"oo|ph|ck|z|y|(.)\1")
# A v between consonants is a u, as in pvta. Doubling r or l makes another word.
_SPANISH_SOUNDS = re.compile(r"(?P<u>(?<=[cjpt])v(?![aeiou]))|qu|ch|c[ei]?|ll|[vxz]|([^r])\2")
_ENGLISH_SPELLINGS = {"oo": "u", "ph": "f", "ck": "k", "z": "s", "y": "i"}
_SPANISH_SPELLINGS = {
    "qu": "k", "c": "k", "ce": "se", "ci": "si", "ch": "x", "x": "x", "ll": "y", "v": "b", "z": "s",
}  # fmt: skip
_ENGLISH_GLUE = (
    "a an and are as ass at bag be big face go he head her him hole i is it me my of off she so"
    " such the them they this total u up ur we what you your youre"
)
_SPANISH_GLUE = (
    "al cara con de del el en eres es esa ese esta este gran hija hijo hijos la las los madre mi"
    " muy o pedazo por que qué sois son sos su tan te tu tú un una vaya vete y"
)
_ENGLISH_PERSONAL = (
    "arabs asians blacks christians gay gays heil hindus hitler immigrants indians jew jewish jews"
    " lesbians lynch mexicans muslim muslims nazi nazis rape raped rapist refugees whites women"
    " yourself"
)
_SPANISH_PERSONAL = (
    "gitano gitanos inmigrantes judío judíos lesbianas matarte moros mujeres musulmanes negros"
    " mueras violarte"
)
_ENGLISH_VIOLENT = "die gas hang hate kill killed killing murder shoot stab suicide"
_SPANISH_VIOLENT = "matar muere muerte odio violar"
# What is spelt alike, beyond the rules of `_english_sound` and `_spanish_sound`.
_LOOSE_ENGLISH = re.compile(
    r"(?P<k>c?[kq]|cc?(?![eihy]))|(?P<f>ph)|(?P<s>z)|(?P<ch>tch)|(?P<u>oo|(?<=t)ew)|(?P<i>e?y|ee)"
    r"|(?P<er>(?<=....)(?:[au]h|[au]r|a)(?=[sz]?$))|(?P<t>(?<=....)d(?=(?:e?d|s)?$))|(?P<m>mb)"
)
_LOOSE_SPANISH = re.compile(
    r"(?P<u>w|gü|(?<=[bcjpt])v(?![aeiou])|(?<=[aeiou])hu|^hu)|(?P<j>g(?=[ei]))|(?P<m>n(?=[bpv]))"
    r"|(?P<x>sh)|(?<!c)h"
)
_DOUBLED = re.compile(r"(.)\1+")


def drop_accents(word: str) -> str:
    """Writers leave accents out, but ñ is a letter of its own."""
    return word if word.isascii() else word.translate(_WITHOUT_ACCENTS)


def _english_sound(word: str) -> str:
    return _ENGLISH_SOUNDS.sub(lambda match: match[1] or _ENGLISH_SPELLINGS[match[0]], word)


def _spanish_sound(word: str) -> str:
    return _SPANISH_SOUNDS.sub(
        lambda match: "u" if match["u"] else match[2] or _SPANISH_SPELLINGS[match[0]],
        drop_accents(word),
    )


def _spell_as_group(match: re.Match[str]) -> str:
    return match.lastgroup or ""


def _loose_english_sound(word: str) -> str:
    return _DOUBLED.sub(r"\1", _LOOSE_ENGLISH.sub(_spell_as_group, word))


def _loose_spanish_sound(word: str) -> str:
    return _spanish_sound(_LOOSE_SPANISH.sub(_spell_as_group, word))


@dataclass(frozen=True, kw_only=True)
class Orthography:
    # The characters beyond ASCII that folding keeps.
    characters: str
    # The words that people run together with an insult, or leave beside a spaced one.
    glue: frozenset[str]
    second_person: frozenset[str]
    # The glue words that more often begin or end another word, as in engorda and mamona.
    affixes: frozenset[str]
    # What may follow a number, as in 4th.
    ordinals: frozenset[str]
    endings: tuple[re.Pattern[str], ...]
    # Each spells alike the words that sound alike.
    sounds: tuple[Callable[[str], str], ...]
    # The fewest letters that a word needs to be read as a misspelt rude one.
    shortest_misspelt: int
    # The fewest letters of a rude word that is no accident inside a longer word.
    shortest_unmistakable: int
    # Words that are not rude but that hate needs, and that are only ever about people.
    personal: frozenset[str]
    # Those, and words of violence that programs use too. People disguise both kinds.
    charged: frozenset[str]
    loose_sound: Callable[[str], str]
    # Whether a word can lose or change a vowel and still sound the same.
    has_loose_vowels: bool


ENGLISH = Orthography(
    characters="",
    glue=frozenset(_ENGLISH_GLUE.split()),
    second_person=frozenset(("you", "youre", "ur")),
    affixes=frozenset(),
    ordinals=frozenset(("st", "nd", "rd", "th")),
    endings=(re.compile(r"(?:s|es|ed|er|ers|ing|ly)$"),),
    sounds=(_english_sound,),
    shortest_misspelt=5,
    shortest_unmistakable=5,
    personal=frozenset(_ENGLISH_PERSONAL.split()),
    charged=frozenset(f"{_ENGLISH_PERSONAL} {_ENGLISH_VIOLENT}".split()),
    loose_sound=_loose_english_sound,
    has_loose_vowels=True,
)
# Spanish posts are full of English, so its rules hold too.
SPANISH = Orthography(
    characters="áéíóúüñÁÉÍÓÚÜÑ¿¡",
    glue=ENGLISH.glue.union(_SPANISH_GLUE.split()),
    second_person=ENGLISH.second_person.union(("eres", "sois", "sos", "tu", "tú", "vete")),
    affixes=frozenset(("a", "al", "an", "as", "en", "es", "o", "sos")),
    ordinals=ENGLISH.ordinals.union(["er"], (stem + end for stem in "dmnrtv" for end in "oa")),
    endings=(*ENGLISH.endings, re.compile(r"(?:[sn]|mente|d[oa]s?|[mts]e|l[aeo]s?|nos)$")),
    sounds=(_spanish_sound, _english_sound),
    shortest_misspelt=4,
    shortest_unmistakable=6,
    personal=ENGLISH.personal.union(_SPANISH_PERSONAL.split()),
    charged=ENGLISH.charged.union(_SPANISH_PERSONAL.split(), _SPANISH_VIOLENT.split()),
    loose_sound=_loose_spanish_sound,
    has_loose_vowels=False,
)
ORTHOGRAPHIES = {"en": ENGLISH, "es": SPANISH}
