"""Parts the words of a user name or hashtag, at capitals, digits and underscores."""

import re
from collections.abc import Iterable
from itertools import accumulate
from string import digits
from typing import NamedTuple

from .orthography import LETTERS, LOWER_CASE, UPPER_CASE
from .ranked_lexicon import RankedLexicon, remembered
from .runs import Runs
from .spelling import read_spelling
from .view import Edits

_LOWER, _UPPER = f"[{LOWER_CASE}]", f"[{UPPER_CASE}]"
_NAMES = Runs(f"{LETTERS}0-9_$!@")
# McCoy and VanDyke are one word each.
_PARTICLES = "".join(f"(?<!{word})" for word in ("Mc", "Mac", "De", "Di", "La", "Le", "Van"))
_CAPITAL = re.compile(
    rf"(?<={_LOWER})(?={_UPPER}){_PARTICLES}|(?<=[{UPPER_CASE}0-9])(?={_UPPER}[0-9]*+{_LOWER})"
    rf"|(?<={_LOWER}[0-9])(?={_UPPER})"
)
_WORD = re.compile(rf"{_UPPER}?{_LOWER}+|{_UPPER}+(?!{_LOWER})")
_SECTION = re.compile(r"[^_@!](?:[^_]*[^_!])?")
_FRAMED = re.compile(r"[xX]{2,3}(.{3,}?)[xX]{2,3}[0-9]*")
_KINDS = re.compile(r"[0-9]+|[^0-9]+")
_BEFORE_CODE = re.compile(r"(?:`|\w\.|::|->|\$)\Z")
_AFTER_CODE = re.compile(r"[(`=]|::|\.[a-z]|->| =")
_HEX = re.compile(r"(?:0x)?[0-9a-f]+|[0-9A-F]+")
_PASCAL_CASE = re.compile(rf"[0-9_xX]*+{_UPPER}.*{_LOWER}")
_LONGEST = 80
_SHAPES = bytes(
    ord("a" if char.islower() else "A" if char.isupper() else "0" if char.isdigit() else " ")
    for char in map(chr, range(256))
)
_DIGIT_BY_LETTER = re.compile(rb"0(?:[aA]|(?<=[aA]0))")


def _words(typed: str, lexicon: RankedLexicon) -> list[str]:
    """The known words that this spells, through any disguise."""
    if lexicon.is_sure(lower := typed.lower()):
        return [lower]
    start, end, read = read_spelling(typed, lexicon) or (0, len(typed), lower)
    words = read.split()
    return words if end - start == len(typed) and all(map(lexicon.has_form, words)) else []


def _split_digits(typed: str, lexicon: RankedLexicon) -> list[str]:
    """A digit beside a word may be a letter of it, as in Th3, or a number, as in Jews88."""
    if typed.isalpha() or typed.isdigit():
        return [typed]
    kinds = _KINDS.findall(typed)
    if len(whole := _words(typed, lexicon)) == 1 and whole[0] in lexicon.telling:
        return [typed]
    if all(kind.isdigit() or lexicon.is_word(kind.lower()) for kind in kinds):
        return kinds
    start, end = len(typed) - len(typed.lstrip(digits)), len(typed.rstrip(digits))
    # How many of the digits before and after the letters may belong to the word.
    widths = ((0, 0), (0, 1), (1, 0), (0, 2), (1, 1))
    cuts = dict.fromkeys((max(0, start - a), min(end + b, len(typed))) for a, b in widths)
    found = [(cut, words) for cut in cuts if (words := _words(typed[slice(*cut)], lexicon))]
    if not (real := [(cut, words) for cut, words in found if lexicon.is_word(words[-1])] or found):
        return kinds
    start, end = next(
        (cut for cut, words in real if lexicon.hidden.intersection(words)), real[0][0]
    )
    return [part for part in (typed[:start], typed[start:end], typed[end:]) if part]


def _split_section(typed: str, lexicon: RankedLexicon) -> list[str]:
    if framed := _FRAMED.fullmatch(typed):
        inside = _split_section(framed[1], lexicon)
        return [typed[: framed.start(1)], *inside, typed[framed.end(1) :]]
    by_capitals = list(filter(None, _CAPITAL.split(typed)))
    are_words = all(len(word) > 1 and lexicon.is_word(word.lower()) for word in by_capitals)
    if are_words and typed.lower() not in lexicon:
        return by_capitals
    numbered = _split_digits(typed, lexicon)
    # So many capitals are a key's, or aLtErNaTe.
    if len(by_capitals) == 1 or len(by_capitals) > len(typed) / 3 + 3:
        return numbered
    parts = [part for word in by_capitals for part in _split_digits(word, lexicon)]
    letters = [part for part in numbered if not part.isdigit()]
    if len(letters) == 1 and len(words := _words(letters[0], lexicon)) == 1:
        # YouTube, DumbA55 and MoRoN are one word. TheRapist is not.
        hides = any(len(part) > 4 and lexicon.is_hidden(part.lower()) for part in parts)
        if lexicon.is_rude(words[0]) or not hides:
            return numbered
    return parts


def _is_made_of_words(parts: list[str], words: list[list[str]], lexicon: RankedLexicon) -> bool:
    """False of a hash, a key or a video's ID, in which a word is an accident."""
    n_known = n_scraps = n_letters = 0
    for part, read in zip(parts, words, strict=True):
        if part.isdigit() or not part.strip("xX0123456789"):
            continue
        n_letters += len(part)
        if len(part) > 3 and read:
            n_known += len(part)
        elif len(part) <= 3 and not (read and lexicon.is_word(read[0])):
            n_scraps += 1
    if n_scraps or sum(map(str.isdigit, parts)) > 2:
        return n_known * 2 > n_letters and n_known > 4 * n_scraps
    return any(len(part) > 2 and read for part, read in zip(parts, words, strict=True))


class _Name(NamedTuple):
    # Where each word starts, but for the first and those after an underscore.
    starts: list[int]
    words: set[str]
    is_all_words: bool


@remembered
def _split(typed: str, lexicon: RankedLexicon) -> _Name | None:
    starts, parts = [], []
    for section in _SECTION.finditer(typed):
        parts += (found := _split_section(section[0], lexicon))
        starts += list(accumulate(map(len, found), initial=section.start()))[1:-1]
    words = [_words(part, lexicon) for part in parts] if len(parts) > 1 else []
    if not words or not _is_made_of_words(parts, words, lexicon):
        return None
    is_all_words = all(read or part.isdigit() for part, read in zip(parts, words, strict=True))
    return _Name(starts, {word for read in words for word in read}, is_all_words)


def _is_message(typed: re.Match[str], name: _Name, lexicon: RankedLexicon) -> bool:
    """False of an identifier, a person's name and a polite mention, where breaks only add noise."""
    rules, text, (start, end) = lexicon.orthography, typed.string, typed.span()
    # Programs kill children and collect garbage, but they address nobody and name no group.
    if name.words & rules.second_person or name.words & rules.personal:
        return True
    if _BEFORE_CODE.search(text, max(0, start - 2), start) or _AFTER_CODE.match(text, end):
        return False
    is_title = _PASCAL_CASE.match(typed[0]) or text[start - 1 : start] == "#"
    if is_title and (name.is_all_words or name.words & lexicon.hidden):
        return True
    return not lexicon.rude.isdisjoint(name.words)


def _may_hold_names(text: str) -> bool:
    shapes = text.encode("latin-1", "replace").translate(_SHAPES)
    if "_" in text or "xx" in text or shapes.find(b"aA") >= 0 or shapes.find(b"AAa") >= 0:
        return True
    return bool(_DIGIT_BY_LETTER.search(shapes))


def _is_compound(token: str) -> bool:
    if not 3 < len(token) <= _LONGEST:
        return False
    word = token.strip("@!")
    if word.isalpha() and (word.islower() or word.istitle() or word.isupper()):
        return word[:2].lower() == "xx"
    return not _HEX.fullmatch(token)


def _is_plain_identifier(typed: str, lexicon: RankedLexicon) -> bool:
    """A quick way to see that `_is_message` would be false, as it is for most code."""
    is_letters = typed.lstrip("@").replace("_", "").isalpha()
    if not is_letters or _PASCAL_CASE.match(typed) or _FRAMED.fullmatch(typed):
        return False
    return lexicon.telling.isdisjoint(map(str.lower, _WORD.findall(typed)))


def split_names(text: str, lexicon: RankedLexicon, *, split_all: bool) -> Edits:
    """A space goes before each word. Unless `split_all`, only in a name that may say something."""
    if not _may_hold_names(text):
        return
    compounds: Iterable[str] = filter(_is_compound, lexicon.unknown(_NAMES.findall(text)))
    if not split_all and "#" not in text:
        compounds = (typed for typed in compounds if not _is_plain_identifier(typed, lexicon))
    names = {typed: name for typed in compounds if (name := _split(typed, lexicon))}
    for typed in _NAMES.finditer(text) if names else ():
        if (name := names.get(typed[0])) and (split_all or _is_message(typed, name, lexicon)):
            for i, char in enumerate(typed[0]):
                if char == "_" or i in name.starts:
                    position = typed.start() + i
                    yield position, position + 1, " " if char == "_" else f" {char}"
