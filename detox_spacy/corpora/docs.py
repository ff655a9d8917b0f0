"""From a table's rows to a spaCy corpus, whatever the posts are labelled with."""

from collections.abc import Iterable
from io import BytesIO
from itertools import compress
from pathlib import Path
from typing import Protocol

from spacy.language import Language
from spacy.tokens import Doc, DocBin
from spacy.training import Example
from spacy.vocab import Vocab
from srsly.msgpack import Packer, Unpacker

from ..tables.rows import Row
from ..text.length import MAX_POST_LENGTH
from ..text.tokenizers import LinearTokenizer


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


def to_example(nlp: Language, post: GoldPost) -> Example:
    post.annotate(reference := nlp.make_doc(post.text))
    return Example(nlp.make_doc(post.text), reference)


def write_corpus(posts: Iterable[GoldPost], path: Path) -> None:
    tokenize = LinearTokenizer(Vocab())
    # DocBin would make a new packer for each Doc, which takes longer than all the rest.
    corpus, packer = DocBin(attrs=[]), Packer(use_bin_type=True)
    for post in posts:
        doc = tokenize(post.text)
        post.annotate(doc)
        corpus.add(doc)
        corpus.user_data.append(packer.pack(doc.user_data))
    corpus.store_user_data = True
    path.parent.mkdir(parents=True, exist_ok=True)
    corpus.to_disk(path)


def read_docs(path: Path) -> list[Doc]:
    if not path.is_file():
        raise ValueError(f"{path} does not exist. Run the convert step first.")
    corpus = DocBin().from_disk(path)
    # As in writing, one unpacker serves every Doc.
    packed, corpus.user_data = corpus.user_data, []
    unpacker = Unpacker(BytesIO(b"".join(filter(None, packed))), use_list=False, raw=False)
    docs = list(corpus.get_docs(Vocab()))
    for doc in compress(docs, packed):
        doc.user_data.update(unpacker.unpack())
    return docs
