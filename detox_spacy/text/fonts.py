"""Reads the letters that font generators borrow from other scripts, and regional indicators.

Such letters are more often real Russian, Chinese or flags, so the lexicon must vouch for the word.
"""

import unicodedata
from collections.abc import Iterator
from functools import lru_cache

import regex

from .folding import look_alike, plain_form
from .ranked_lexicon import RankedLexicon
from .respelling import LETTER_RUNS, MAX_LETTERS
from .spelling import read_look_alikes
from .view import Edits

# The shapes that Unicode's confusables lack, or file under another letter.
_SHAPES = {
    "a": "ᏗǟαΔΛλдДᗩ卂ﾑ₳ค∆Ꭿꍏ",
    "b": "ᏰɮвьъБбßβ฿乃๒ꌃ",
    "c": "ፈ¢₵ςᑕᑢ匚ᄃ⊂ꉓ",
    "d": "ԃᎴ∂δ๔ᕲ刀Ððꀸ",
    "e": "Ꮛҽ€єεξΣэЭЄ℮ᗴᘿ乇Ɛɛ∑ꍟ",
    "f": "Ꭶʄϝƒ₣Ŧғ千ｷꎇ",
    "g": "₲ᘜᎶﻮꁅ",
    "h": "Ꮒԋнђ卄んꃅ",
    "i": "ιเ丨ﾉᓰᎥꀤ",
    "j": "ןנﾌ",
    "k": "ӄкκҜᛕᖽズꀘ",
    "l": "Ꮭʅ£ℓㄥﾚᒪɭ꒒",
    "m": "м₥๓爪ﾶᘻꎭ",
    "n": "ᏁŋηπипИПЛ₦ภᑎᘉ几刀ոռ∩ꈤ",
    "o": "ᎧօσθΘΩФ๏ㄖのᓍꂦ",
    "p": "Ꭾքρק₱卩ｱᕵþÞꉣ",
    "q": "ᑫɊ",
    "r": "ᏒཞяЯгГ尺ᖇꋪ",
    "s": "ֆ₴§ร丂ᔕᏕꌗ",
    "t": "Ꮦƚɬȶтτ†₮ㄒｲᖶԵ꓄",
    "u": "ᏬųυµμцЦยㄩひᑘ∪ꀎ",
    "v": "ν√שᐺ",
    "w": "ᏇաωшщШЩ₩ฬᗯᘺ山ꅏ",
    "x": "χ×Ӿאメ乂ﾒ",
    "y": "¥γуЧץㄚﾘᖻꌩ",
    "z": "乙ᘔ",
}
_LETTER_OF_SHAPE = {shape: letter for letter, shapes in _SHAPES.items() for shape in shapes}
_TURNED = str.maketrans("ɐqɔpǝɟƃɓɥᴉıɾʞןɯudbɹʇnʌʍʎ", "abcdefgghiijklmnpqrtuvwy")
_HAS_TURNED = regex.compile("[ɐɔǝɟƃɥᴉɾʞɯɹʇʌʍʎ]")
_SIGNS = "".join(shape for shape in _LETTER_OF_SHAPE if not shape.isalpha())
_LETTER = rf"[\p{{Alphabetic}}{_SIGNS}\u249c-\u24b5\U0001f110-\U0001f129]"
_WORD = regex.compile(rf"{_LETTER}++|\p{{Regional_Indicator}}++")
_HINT = regex.compile(rf"(?![\x00-\x7fáéíóúüñÁÉÍÓÚÜÑ])(?:{_LETTER}|\p{{Regional_Indicator}})")
_INDICATOR = regex.compile(r"\p{Regional_Indicator}")
_ONE_ALPHABET = regex.compile(r"\p{Cyrillic}+|\p{Greek}+")
_SHORTEST_SURE = 4


@lru_cache(maxsize=8192)
def _letter(char: str) -> str:
    """The Latin letter that a character is drawn like, or a question mark."""
    if char in "áéíóúüñÁÉÍÓÚÜÑ":
        return char.lower()
    base = unicodedata.normalize("NFKD", char).lstrip("(")[:1] or char
    shape = _LETTER_OF_SHAPE.get(char) or _LETTER_OF_SHAPE.get(base)
    found = shape or plain_form(base) or look_alike(char)
    return found.lower() if found and len(found) == 1 and found.isalpha() else "?"


def _spellings(word: str) -> Iterator[str]:
    yield "".join(map(_letter, word))
    if _HAS_TURNED.search(word):
        yield word.translate(_TURNED)[::-1]


def _read(word: str, lexicon: RankedLexicon) -> str | None:
    for spelt in _spellings(word) if len(word) <= MAX_LETTERS else ():
        if lexicon.is_word(spelt) or lexicon.is_rude(spelt):
            return lexicon.find(spelt)
        if found := read_look_alikes(spelt, lexicon):
            return found
    return None


def _is_sure(word: str, reading: str, lexicon: RankedLexicon) -> bool:
    """Whether the word is a disguise, whatever surrounds it."""
    if _ONE_ALPHABET.fullmatch(word):
        return len(reading) > _SHORTEST_SURE and lexicon.is_hidden(reading)
    if lexicon.is_hidden(reading) or lexicon.is_rude(reading):
        return len(reading) > 2
    borrowed = sum(not char.isascii() for char in word)
    return len(reading) >= _SHORTEST_SURE and borrowed > 2 and lexicon.is_sure(reading)


def read_fonts(text: str, lexicon: RankedLexicon) -> Edits:
    if not _HINT.search(text):
        return
    words = [word for word in _WORD.finditer(text) if _HINT.search(word[0])]
    readings = {word: _read(word, lexicon) for word in {word[0] for word in words}}
    sure = {word for word, read in readings.items() if read and _is_sure(word, read, lexicon)}
    for match in words:
        word, (start, end) = match[0], match.span()
        # Where one word is in a font, the short words around it are too.
        reading = readings[word] if sure else None
        if _INDICATOR.match(word):
            yield from _read_indicators(match, reading, lexicon)
        elif reading:
            yield start, end, reading


def _read_indicators(run: regex.Match[str], reading: str | None, lexicon: RankedLexicon) -> Edits:
    """They are flags in pairs, unless they spell a word or finish one."""
    letters = "".join(map(_letter, run[0]))
    start, end = run.span()
    before, after = LETTER_RUNS.around(run.string, start, end, MAX_LETTERS)
    whole = f"{before}{letters}{after}".lower()
    if len(letters) % 2 or (whole != letters and lexicon.is_hidden(whole)):
        yield from ((i, i + 1, letter) for i, letter in enumerate(letters, start))
    else:
        yield start, end, f" {reading} " if reading else " "
