"""Reads words that are spelt with look-alikes or by sound, run together, or split in two.

Real words and names come close to rude ones in all of these ways, so each rule weighs how common
the typed word is, and most leave a word with a capital alone.
"""

import re
from collections.abc import Sequence
from itertools import islice, pairwise, product
from operator import add

import regex

from .orthography import drop_accents
from .ranked_lexicon import RankedLexicon, remembered
from .respelling import LETTER_RUNS, MAX_LETTERS, USUAL_LETTERS, Respelling, read_token, readings
from .view import Edits

_LOOK_ALIKES: dict[str, Sequence[str]] = {
    "i": "il", "l": "li", "v": "vu", "q": "qg", "x": "x*", "rn": ("rn", "m"), "vv": ("vv", "w"),
}  # fmt: skip
# Each where it is out of place: the rn of horno and the l of slot are not.
_LOOK_ALIKE = re.compile(
    r"(I(?=.?[a-z])|(?<=[a-z])I|(?<=[a-z]I)I|(?<![aeiou])l(?![aeuy])"
    r"|(?i:vv|(?<![aeiou])(?:rn|v(?![aeiou]))|rn(?![aeiou])|q(?!u)|(?<=[^aeiou])x(?=[^aeiou])))"
)
_MAX_SPELLINGS = 32
_VOWELS = "aeiou"
_VOWEL_PAIR = re.compile(r"(?=([aeiou])(?!\1)[aeiou])")
_LATER_VOWEL = regex.compile("(?<=[aeiou][^aeiou]+[aeiou]?)[aeiou](?=.)")
_SHORTEST_BY_SOUND = 4
_SHORTEST_BY_VOWEL = 5
_SHORTEST_RUN = 7
_LONGEST_RUN = 120
_SHORTEST_PLAIN_RUN = 9
# At the end of a run, these more often belong to a name, as in Moroni.
_ENDINGS = frozenset(("a", "an", "i", "on"))
_GAP = re.compile(r" {1,3}|\r?\n|[-_.,/'+=:;~]|[-.] | - |\.\.\.?")
_SHORTEST_BROKEN = 4


def read_look_alikes(token: str, lexicon: RankedLexicon) -> str | None:
    """Read Ioser, DlCK, rnoron, vvanker, cvnt and fxck."""
    parts = _LOOK_ALIKE.split(token)
    if len(parts) == 1 or not 2 < len(token) <= MAX_LETTERS:
        return None
    choices = [
        _LOOK_ALIKES[part.lower()] if i % 2 else [part.lower()] for i, part in enumerate(parts)
    ]
    spellings = list(map("".join, islice(product(*choices), 1, _MAX_SPELLINGS)))
    if not token.isalpha():
        with_symbols = (reading for spelt in spellings for reading in readings(spelt))
        spellings = list(islice(with_symbols, _MAX_SPELLINGS))
    word = lexicon.best(spelt for spelt in spellings if spelt.count("*") < 2 and spelt[0] != "*")
    lower = token.lower()
    if word is None or word == lower:
        return None
    if "vv" in lower or ("I" in token[1:] and word == token.replace("I", "l").lower()):
        return word if lexicon.is_sure(word) else None
    # faqs and plss are only a letter more than a word.
    if "*" in token or (lower[-1] == "s" and lower[:-1] in lexicon):
        return None
    # Short strings are often abbreviations, such as splc and FXG.
    shortest = 5 if lower in lexicon else 3 if "v" in token or "rn" in token else 4
    is_abuse = word in lexicon.hidden or word in lexicon.rude
    return word if is_abuse and len(word) >= shortest else None


def _read_vowels(word: str, sound: str, lexicon: RankedLexicon) -> str | None:
    """Read a word with a vowel that draws another out, as in biatch, or a later one changed."""
    pairs = [pair.start() for pair in _VOWEL_PAIR.finditer(word, 1, len(word) - 1)]
    spellings = {word[:i] + word[i + 1 :] for start in pairs for i in (start, start + 1)}
    if word not in lexicon and (pairs or len(word) > _SHORTEST_BY_VOWEL):
        for later in _LATER_VOWEL.finditer(sound):
            sounds = (sound[: later.start()] + vowel + sound[later.end() :] for vowel in _VOWELS)
            spellings.update(
                found
                for found in map(lexicon.by_loose_sound.get, sounds)
                if found and found[1] == word[1] and (pairs or len(found) > _SHORTEST_BY_VOWEL)
            )
    known = lexicon.unmistakable.intersection(spellings) & lexicon.rude
    return lexicon.best(found for found in known if len(found) >= _SHORTEST_BY_VOWEL)


def _read_sound(word: str, lexicon: RankedLexicon) -> str | None:
    rules, alike = lexicon.orthography, lexicon.by_loose_sound
    if not _SHORTEST_BY_SOUND <= len(word) <= MAX_LETTERS:
        return None
    if not lexicon.has_rude_consonants(sound := rules.loose_sound(word)):
        return None
    if word in lexicon:
        # No real word differs from a rude one by these letters alone.
        plain = word.replace("k", "c", 1) if word[0] == "k" else word.replace("y", "i", 1)
        found = plain if plain in lexicon.unmistakable and plain != word else None
    else:
        found = alike.get(sound)
        if not found and "oo" in word:
            found = alike.get(rules.loose_sound(word.replace("oo", "o")))
    if not found and rules.has_loose_vowels and len(word) >= _SHORTEST_BY_VOWEL:
        found = _read_vowels(word, sound, lexicon)
    # A short word that has lost a letter is another word, such as Niger.
    if not found or len(found) < _SHORTEST_BY_SOUND or len(word) < min(len(found), 6):
        return None
    return found if word in lexicon or not lexicon.has_form(word) else None


def _count_needed_odd_spots(words: Sequence[str], lexicon: RankedLexicon) -> int | None:
    """The less abuse these words hold, the less their letters may look like one rare word."""
    rules = lexicon.orthography
    abuse = [len(word) for word in words if word in lexicon.unmistakable]
    longest, is_addressed = max(abuse, default=0), not rules.second_person.isdisjoint(words)
    is_plain = longest >= rules.shortest_unmistakable
    if not is_plain and sum(len(word) > 2 for word in words) < 2:
        return None
    is_sentence = len(words) > 2 and not lexicon.frequent.isdisjoint(words)
    if is_plain or (longest > 3 and (len(abuse) > 1 or is_addressed or is_sentence)):
        return 0 if len(words) > 2 and not rules.personal.isdisjoint(words) else 1
    if len(words) == 2:
        # A short word is sought only for a list, and only at the start: not in woodcock.
        is_sought = not lexicon.is_ranked and words[0] in lexicon.unmistakable
        return 2 if is_sought and min(map(len, words)) > 3 else None
    is_long = sum(map(len, words)) >= _SHORTEST_PLAIN_RUN
    return 2 if longest > 3 or (is_long and (len(words) > 3 or is_addressed or abuse)) else None


def _read_run(letters: str, lexicon: RankedLexicon, *, needs_abuse: bool) -> str | None:
    """Read a phrase that was typed without spaces."""
    if not _SHORTEST_RUN <= len(letters) <= _LONGEST_RUN or lexicon.has_form(letters):
        return None
    words = lexicon.segment(letters)
    if len(words) < 2 or words[0] == "a" or words[-1] in _ENDINGS | lexicon.orthography.affixes:
        return None
    if needs_abuse and not any(len(word) > 3 and word in lexicon.unmistakable for word in words):
        return None
    # An accent that none of the words has belongs to a longer one.
    if not set(letters) <= set(drop_accents(letters)).union(*words):
        return None
    n_needed = _count_needed_odd_spots(words, lexicon)
    is_phrase = n_needed is not None and lexicon.count_odd_spots(letters) >= n_needed
    return " ".join(words) if is_phrase else None


def _read_core(typed: str, word: str, lexicon: RankedLexicon) -> str | None:
    """`word` is the typed word in lower case, with what `read_token` could undo undone."""
    is_mixed_case = not (typed.islower() or typed.isupper() or typed.istitle())
    if not word.isalpha():
        letters = word.translate(USUAL_LETTERS)
        if letters.isalpha() and sum(map(str.isalpha, word)) * 2 > len(word):
            return _read_run(letters, lexicon, needs_abuse=True)
        return None
    by_sound = None if typed.istitle() else _read_sound(word, lexicon)
    if by_sound or is_mixed_case:
        return by_sound
    return _read_run(word, lexicon, needs_abuse=typed.istitle())


def _is_exclaimed(token: str, lexicon: RankedLexicon) -> bool:
    word = token.rstrip("!")
    return not word or (lexicon.is_sure(word) and not lexicon.is_rude(f"{word}i"))


@remembered
def read_spelling(token: str, lexicon: RankedLexicon) -> Respelling | None:
    """What `read_token` reads, and the disguises that only a ranked lexicon can undo."""
    typed = token if token.isalpha() else token.strip("!").lstrip("@#¡")
    # Most tokens that get here are numbers, or words before an exclamation mark.
    if token.isdigit() or (token[-1] == "!" and _is_exclaimed(token.lower(), lexicon)):
        return None
    end = (start := token.index(typed)) + len(typed)
    found = None if lexicon.is_listed(token.lower()) else read_token(token, lexicon)
    if (found and found[2] in lexicon.rude) or lexicon.is_sure(word := typed.lower()):
        return found
    if look_alike := read_look_alikes(typed, lexicon):
        return start, end, look_alike
    if found:
        if not lexicon.is_ranked and found[2].partition(" ")[2] in (*_ENDINGS, "i an"):
            return None
        if " " in found[2] or lexicon.is_sure(found[2]):
            return found
        start, end, word = found
    better = _read_core(token[start:end], word, lexicon) if lexicon.knows_language else None
    return (start, end, better) if better else found


def _is_broken(first: str, gap: str, second: str, lexicon: RankedLexicon) -> bool:
    halves = first.lower(), second.lower()
    word = "".join(halves)
    if len(word) < _SHORTEST_BROKEN or not _GAP.fullmatch(gap):
        return False
    is_name = second[0].isupper() and not (first + second).isupper()
    if not all(half in lexicon.glue or (len(half) > 1 and half in lexicon) for half in halves):
        is_initial = is_name and lexicon.is_word(halves[0])
        if len(second) == 1 and (gap == "'" or is_initial):
            return False
        return gap in (" ", ".", "-", "_") or lexicon.is_hidden(word)
    n_words = sum(map(lexicon.is_word, halves))
    return lexicon.is_hidden(word) and n_words < (1 if is_name else 2)


def join_split_words(text: str, lexicon: RankedLexicon) -> Edits:
    """Mend a rude or charged word with one break in it, unless both halves are real words."""
    words = LETTER_RUNS.findall(drop_accents(text.lower()))
    if not (joined := lexicon.splittable.intersection(map(add, words, words[1:]))):
        return
    done = 0
    for first, second in pairwise(LETTER_RUNS.finditer(text)):
        start, word = first.start(), (first[0] + second[0]).lower()
        if (
            drop_accents(word) in joined
            and start >= done
            and text[start - 1 : start] != "'"
            and _is_broken(first[0], text[first.end() : second.start()], second[0], lexicon)
        ):
            done = second.end()
            yield start, done, lexicon.best([word]) or word
