"""What undoing a disguise needs to know of each language's spelling."""

import re
from collections.abc import Callable
from dataclasses import dataclass

# For character classes. Folding leaves the accented ones only in a language that has them.
LOWER_CASE = "a-záéíóúüñ"
LETTERS = f"A-ZÁÉÍÓÚÜÑ{LOWER_CASE}"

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
)
ORTHOGRAPHIES = {"en": ENGLISH, "es": SPANISH}
