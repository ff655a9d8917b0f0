"""A cleaner that undoes disguises, so that an encoder reads `1d10t` as `idiot`."""

import re
from collections.abc import Mapping, Sequence

import regex
from spacy.tokens import Doc
from spacy.util import registry

from . import syntax
from .cleaning import Cleaner
from .colour_codes import decode_entities_but_codes, drop_colour_codes
from .folding import fold
from .fonts import read_fonts
from .lexicon import Lexicon
from .names import split_names
from .orthography import LETTERS, ORTHOGRAPHIES, Orthography
from .ranked_lexicon import RankedLexicon
from .respelling import join_broken_words, join_spaced_letters, respell_words
from .shortening import shorten_letterless, shorten_starred, thin_stars
from .spelling import join_split_words, read_spelling
from .view import View

_LINK = regex.compile(
    r"\b(?:https?://|www\.)\S+"
    r"|(?<![\w.+-])[\w.+-]++@[\w-]++(?:\.[\w-]++)++"
    r"|(?<![\w.-])(?:[\w-]++\.)+(?:com|org|net|edu|gov|io|uk|ca)\b(?:/\S*)?"
)
_BEYOND_PROSE = re.compile(rf"[^\0-\x7f{LETTERS}¿¡‘’“”–—…]")


class Normalizer:
    """As a cleaner, it also removes links, symbols and other scripts: a model cannot judge them."""

    def __init__(self, lexicon: Lexicon, *, keep_unfamiliar: bool = False) -> None:
        self.lexicon = lexicon
        self.keep_unfamiliar = keep_unfamiliar

    def load_words(self, words: Mapping[str, Sequence[str]]) -> None:
        self.lexicon = type(self.lexicon)(words["rude"], words["common"], self.lexicon.orthography)

    def __call__(self, doc: Doc, *, is_train: bool) -> View:
        return self.read(doc.text)

    def read(self, text: str) -> View:
        view = self.fold(text)
        links = _LINK.finditer(view.text) if syntax.LINK_HINT.search(view.text) else ()
        return self.respell(view.edit((link.start(), link.end(), "") for link in links))

    def fold(self, text: str) -> View:
        return View.of(text).edit(fold(text, self.lexicon, keep_unfamiliar=self.keep_unfamiliar))

    def respell(self, view: View) -> View:
        for find_edits in (join_spaced_letters, respell_words, join_broken_words):
            view = view.edit(find_edits(view.text, self.lexicon))
        return view


class SyntaxNormalizer(Normalizer):
    """Also reads through markup, reads the words in a link, and may read emoji by their names."""

    drop_tags = staticmethod(syntax.drop_tags)

    def __init__(
        self, lexicon: Lexicon, *, name_emoji: bool, keep_unfamiliar: bool = False
    ) -> None:
        super().__init__(lexicon, keep_unfamiliar=keep_unfamiliar)
        self.name_emoji = name_emoji

    def read(self, text: str) -> View:
        view = self.unwrap(text)
        view = self.respell(view.edit(syntax.read_links(view.text, self.lexicon)))
        for find_edits in (shorten_letterless, shorten_starred, thin_stars):
            view = view.edit(find_edits(view.text))
        return view

    def unwrap(self, text: str) -> View:
        view = self.decode(text)
        if self.name_emoji:
            view = view.edit(syntax.name_emoji(view.text))
        view = view.edit(fold(view.text, self.lexicon, keep_unfamiliar=self.keep_unfamiliar))
        for find_edits in (self.drop_tags, syntax.mend_words):
            view = view.edit(find_edits(view.text, self.lexicon))
        return view

    def decode(self, text: str) -> View:
        return View.of(text).edit(syntax.decode_entities(text))


class ChatNormalizer(SyntaxNormalizer):
    """Also reads user names, colour codes, borrowed letters and looser spellings."""

    lexicon: RankedLexicon
    split_all_names = False
    drop_tags = staticmethod(syntax.drop_silent_tags)

    def decode(self, text: str) -> View:
        view = View.of(text).edit(decode_entities_but_codes(text))
        if (plain := view.edit(drop_colour_codes(view.text, self.lexicon))) is not view:
            view = plain.edit(syntax.mend_words(plain.text, self.lexicon))
        if not view.text.isascii() and _BEYOND_PROSE.search(view.text):
            for find_edits in (read_fonts, syntax.drop_emoji_in_words):
                view = view.edit(find_edits(view.text, self.lexicon))
        return view

    def respell(self, view: View) -> View:
        view = view.edit(join_spaced_letters(view.text, self.lexicon))
        view = view.edit(split_names(view.text, self.lexicon, split_all=self.split_all_names))
        view = view.edit(respell_words(view.text, self.lexicon, read_spelling))
        return view.edit(join_split_words(view.text, self.lexicon))


def _find_orthography(language: str) -> Orthography:
    if language not in ORTHOGRAPHIES:
        raise ValueError(f"language must be {' or '.join(ORTHOGRAPHIES)}, not {language!r}.")
    return ORTHOGRAPHIES[language]


@registry.misc("detox.Normalizer.v3")
def make_chat_normalizer(*, name_emoji: bool = True, language: str = "en") -> ChatNormalizer:
    """Turn `name_emoji` off for a model that was not trained with it. Spanish keeps its letters."""
    lexicon = RankedLexicon(orthography=_find_orthography(language))
    return ChatNormalizer(lexicon, name_emoji=name_emoji)


@registry.misc("detox.Normalizer.v2")
def make_syntax_normalizer(*, name_emoji: bool = True, language: str = "en") -> SyntaxNormalizer:
    return SyntaxNormalizer(Lexicon(orthography=_find_orthography(language)), name_emoji=name_emoji)


@registry.misc("detox.Normalizer.v1")
def make_normalizer() -> Cleaner:
    """Its words come from the tagger, which is given them when it is initialized."""
    return Normalizer(Lexicon())
