"""A cleaner that undoes disguises, so that an encoder reads `1d10t` as `idiot`."""

from collections.abc import Mapping, Sequence

import regex
from spacy.tokens import Doc
from spacy.util import registry

from .cleaning import Cleaner
from .folding import fold
from .lexicon import Lexicon
from .respelling import join_broken_words, join_spaced_letters, respell_words
from .view import View

_LINK_HINT = regex.compile(r"://|\.\S")
_LINK = regex.compile(
    r"\b(?:https?://|www\.)\S+"
    r"|(?<![\w.+-])[\w.+-]++@[\w-]++(?:\.[\w-]++)++"
    r"|(?<![\w.-])(?:[\w-]++\.)+(?:com|org|net|edu|gov|io|uk|ca)\b(?:/\S*)?"
)


class Normalizer:
    """As a cleaner, it also removes links, symbols and other scripts: a model cannot judge them."""

    def __init__(self, lexicon: Lexicon, *, keep_unfamiliar: bool = False) -> None:
        self.lexicon = lexicon
        self.keep_unfamiliar = keep_unfamiliar

    def load_words(self, words: Mapping[str, Sequence[str]]) -> None:
        self.lexicon = Lexicon(words["rude"], words["common"])

    def __call__(self, doc: Doc, *, is_train: bool) -> View:
        view = self.fold(doc.text)
        links = _LINK.finditer(view.text) if _LINK_HINT.search(view.text) else ()
        return self.respell(view.edit((link.start(), link.end(), "") for link in links))

    def fold(self, text: str) -> View:
        return View.of(text).edit(fold(text, self.lexicon, keep_unfamiliar=self.keep_unfamiliar))

    def respell(self, view: View) -> View:
        for find_edits in (join_spaced_letters, respell_words, join_broken_words):
            view = view.edit(find_edits(view.text, self.lexicon))
        return view


@registry.misc("detox.Normalizer.v1")
def make_normalizer() -> Cleaner:
    """Its words come from the tagger, which is given them when it is initialized."""
    return Normalizer(Lexicon())
