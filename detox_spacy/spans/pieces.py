"""A post as a wordpiece tagger reads it."""

from collections.abc import Iterable
from typing import NamedTuple

from spacy.tokens import Doc
from thinc.api import Model

from ..arrays import Ranges
from ..encoders.wordpieces import Wordpieces
from ..text.view import all_to_original


class Pieces(NamedTuple):
    """`text` is the cleaned text, and `in_text` has the pieces' ranges in it.

    `in_post` has them in the original. One is empty there if the cleaner added the piece: that is
    context for the others, and has no characters to mark.
    """

    text: str
    ids: list[int]
    in_text: Ranges
    in_post: Ranges


def get_wordpieces(model: Model) -> Wordpieces:
    encoder = model.get_ref("encoder")
    return encoder.attrs["get_wordpieces"](encoder)


def read_pieces(model: Model, docs: Iterable[Doc], *, is_train: bool) -> list[Pieces]:
    wordpieces, cleaner = get_wordpieces(model), model.attrs["cleaner"]
    views = [cleaner(doc, is_train=is_train) for doc in docs]
    splits = [wordpieces.split(view.text) for view in views]
    in_posts = all_to_original(views, [in_text for _, in_text in splits])
    return [
        Pieces(view.text, ids, in_text, in_post)
        for view, (ids, in_text), in_post in zip(views, splits, in_posts, strict=True)
    ]
