"""Model-written posts, and tiny pipelines to train on them."""

from pathlib import Path

import spacy
from hypothesis import strategies as st
from spacy.training import Example
from spacy.util import fix_random_seed

from detox_spacy.corpora.offensive import LabelledPost
from detox_spacy.corpora.posts import Post
from detox_spacy.training.optimizer import make_adamw

ROOT = Path(__file__).parent.parent

TOXIC_POSTS = {
    "You are an idiot.": ["idiot"],
    "What a stupid moron, honestly.": ["stupid moron"],
    "Thanks for the photo.": [],
    "The idiot said that the plan is stupid": ["idiot", "stupid"],
    "Thanks for the plan. " * 8 + "What an idiot.": ["idiot"],
}
OFFENSIVE_POSTS = {
    "eres un idiota": True,
    "vaya idiota con el coche": True,
    "el vecino es tonto": True,
    "tonto e idiota": True,
    "gracias por la foto": False,
    "el coche es azul": False,
    "el vecino toca el piano": False,
    "eres muy amable": False,
}

_AWKWARD = ['"', "''", "``", "'", ".", "n't", "can't", " ", "\n", "7", "İ", "😀", "\u200d", "idiot"]
any_text = st.lists(st.text(max_size=4) | st.sampled_from(_AWKWARD), max_size=12).map("".join)
_SYNTAX = [
    *("<b>", "</b>", "<br>", "<blockquote>", "</blockquote>", "<code>", "<script>"),
    *("<!--", "-->", "<![x", "&#105;", "&amp;", "&"),
    *("<a href='http://a.b/idiot'>", "</a>", "[", "](http://a.b)", "![", "\n> ", "\n\n", "\n```\n"),
    *("\r\n", "\0", "`", "**", "||", "\\", "é", "😀", " @idiot", " http://a.b/c", "id", "iot"),
    *(" idiot ", " shit ", " kill ", " thanks "),
]
any_markup = st.lists(st.text(max_size=2) | st.sampled_from(_SYNTAX), max_size=20).map("".join)


def blank(lang="en", tokenizer="detox.LinearTokenizer.v1"):
    return spacy.blank(lang, config={"nlp": {"tokenizer": {"@tokenizers": tokenizer}}})


def toxic_posts():
    return [
        Post(text, [(text.index(word), text.index(word) + len(word)) for word in words])
        for text, words in TOXIC_POSTS.items()
    ]


def offensive_posts():
    return [LabelledPost(*item) for item in OFFENSIVE_POSTS.items()]


def make_examples(nlp, posts):
    examples = [Example(nlp.make_doc(post.text), nlp.make_doc(post.text)) for post in posts]
    for example, post in zip(examples, posts, strict=True):
        post.annotate(example.reference)
    return examples


def make_span_pipeline(encoder, loss="detox.CrossEntropyLoss.v1", **model):
    nlp = blank()
    model = {"name": encoder, "window": 32, "overlap": 8, **model}
    nlp.add_pipe("detox_tagger", config={"model": model, "loss": {"@losses": loss}})
    nlp.add_pipe("detox_span_mapper")
    return nlp, make_examples(nlp, toxic_posts())


def make_textcat_pipeline(encoder, builder, **model):
    nlp = blank("es")
    model = {"name": encoder, "window": 32, "overlap": 8, **model}
    nlp.add_pipe("detox_aux_textcat", config={"model": model, "builder": builder})
    return nlp, make_examples(nlp, offensive_posts())


def train(nlp, examples, steps=60):
    fix_random_seed(0)
    optimizer = nlp.initialize(lambda: examples, sgd=make_adamw(learn_rate=0.005))
    for _ in range(steps):
        nlp.update(examples, sgd=optimizer)
    return nlp


def marked(doc):
    return [span.text for span in doc.spans["toxic"]]


def result(doc):
    return doc._.toxic_offsets, list(doc.spans["toxic"].attrs["scores"])
