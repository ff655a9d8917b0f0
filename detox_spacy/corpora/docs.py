"""From a table's rows to a spaCy corpus, whatever the posts are labelled with."""

from collections.abc import Iterable
from pathlib import Path
from typing import Protocol

from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from ..tables.rows import Row
from ..text.length import MAX_POST_LENGTH
from ..text.tokenizers import OffsetTokenizer, find_linear_tokens


class GoldPost(Protocol):
    @property
    def text(self) -> str: ...

    def annotate(self, doc: Doc) -> None: ...


def read_post_text(row: Row, text_column: str) -> str:
    """The row's text, if a pipeline can take it."""
    text = row.text(text_column)
    if not text.strip():
        raise row.error("the post is empty.")
    if len(text) > MAX_POST_LENGTH:
        raise row.error(f"the post has {len(text):,} characters; the limit is {MAX_POST_LENGTH:,}.")
    try:
        text.encode()
    except UnicodeEncodeError:
        raise row.error("the post has half of a surrogate pair, as a cut emoji leaves.") from None
    return text


def write_corpus(posts: Iterable[GoldPost], path: Path) -> None:
    tokenize = OffsetTokenizer(Vocab(), find_linear_tokens)
    corpus = DocBin(attrs=[], store_user_data=True)
    for post in posts:
        doc = tokenize(post.text)
        post.annotate(doc)
        corpus.add(doc)
    path.parent.mkdir(parents=True, exist_ok=True)
    corpus.to_disk(path)


def read_docs(path: Path) -> list[Doc]:
    if not path.is_file():
        raise ValueError(f"{path} does not exist. Run the convert step first.")
    return list(DocBin().from_disk(path).get_docs(Vocab()))
