"""A tiny exported pipeline with types and post scores, which stands in for the shipped one."""

import json
import shutil
from dataclasses import replace
from random import Random

import spacy
from spacy.util import fix_random_seed, minibatch

from detox_spacy.apps.workflow.spans import export_pipeline
from detox_spacy.corpora.docs import write_corpus
from detox_spacy.corpora.graded import clean_post, marked_post
from detox_spacy.labels import POST_ONLY, SEVERE_TOXIC, SEXUAL, SPAN_TYPES, TYPES
from detox_spacy.training.export.pipeline import to_onnx
from detox_spacy.training.optimizer import make_adamw
from examples.demo.tiny_encoder import save_tiny_encoder

from .samples import blank, make_examples

RUDE = {
    "idiot": "insult",
    "moron": "insult",
    "stupid": "insult",
    "shit": "profanity",
    "kill": "threat",
    "vermin": "identity_attack",
}
# It is sexual, and not toxic.
EXPLICIT = "nude"
CALM = (
    "good article but the author is an a you are what thanks for photo see on tuesday that bit "
    "silly shut up i will lovely day post hello fine soup private rather idea me driver elves "
    "awful com example . , ! ? ; < > / ( ) = @ * : - 7 700 xq zzv img src ole " + EXPLICIT
)


def _write_post(random):
    words = random.choices(CALM.split(), k=random.choice([1, 2, 3, 5, 8, 13, 21]))
    for _ in range(random.choice([0, 0, 1, 1, 2])):
        words.insert(random.randint(0, len(words)), random.choice(list(RUDE)))
    text, spans = "", []
    for word in words:
        if word in RUDE:
            spans.append((len(text), len(text) + len(word), RUDE[word]))
        text += f"{word} "
    post = marked_post(text, "", spans) if spans else clean_post(text, "")
    added = {SEVERE_TOXIC: float("kill" in words), SEXUAL: float(EXPLICIT in words)}
    return replace(post, cats={**post.cats, **added})


def copy_in_language(pipeline, folder, language):
    """The same weights, in a pipeline that claims another language."""
    shutil.copytree(pipeline, folder)
    config, meta = folder / "config.cfg", folder / "meta.json"
    config.write_text(config.read_text().replace('lang = "en"', f'lang = "{language}"'))
    meta.write_text(json.dumps(json.loads(meta.read_text()) | {"lang": language}))
    return folder


def save_tiny_moderation(folder):
    """Saves the PyTorch pipeline as folder/torch, and the exported one as folder/onnx."""
    save_tiny_encoder([CALM, *RUDE], folder / "encoder")
    nlp, random = blank(), Random(0)
    cleaner = {"@misc": "detox.Normalizer.v2"}
    tagger = {
        "model": {"name": str(folder / "encoder"), "window": 32, "overlap": 8, "cleaner": cleaner},
        "piece_labels": ["severity", *SPAN_TYPES],
        "post_labels": ["toxic", *TYPES, *POST_ONLY],
        "type_weight": 1.0,
    }
    nlp.add_pipe("detox_tagger", config=tagger)
    nlp.add_pipe("detox_span_mapper", config={"trim": True, "threshold": 0.25})
    nlp.config["nlp"]["after_creation"] = {"@callbacks": "detox.LimitLength.v1"}
    examples = make_examples(nlp, [_write_post(random) for _ in range(2400)])
    fix_random_seed(0)
    words = {"rude": list(RUDE), "common": CALM.split()}
    nlp.get_pipe("detox_tagger").initialize(lambda: examples, words=words)
    optimizer = make_adamw(learn_rate=0.005)
    for batch in minibatch(examples, 16):
        nlp.update(batch, sgd=optimizer)
    nlp.to_disk(folder / "torch")
    to_onnx(nlp).to_disk(folder / "onnx")


def write_posts(number, seed):
    random = Random(seed)
    return [_write_post(random) for _ in range(number)]


def make_screen(encoder, tagger, width=16):
    """A pipeline with an untrained screen for this tagger."""
    nlp = blank()
    model = {"@architectures": "detox.ScreenTagger.v1", "name": str(encoder)}
    model |= {"width": width, "dropout": 0.0}
    labels = {"piece_labels": tagger.piece_labels[1:], "post_labels": tagger.post_labels}
    screen = nlp.add_pipe("detox_tagger", config={"model": model, "type_weight": 1.0, **labels})
    fix_random_seed(0)
    nlp.initialize()
    return nlp, screen


def save_tiny_cascade(folder):
    """Trains folder/screen, and exports it with folder/torch as folder/cascade."""
    nlp, _ = make_screen(folder / "encoder", spacy.load(folder / "onnx").get_pipe("detox_tagger"))
    optimizer = make_adamw(learn_rate=0.02)
    for batch in minibatch(make_examples(nlp, write_posts(2400, 1)), 16):
        nlp.update(batch, sgd=optimizer)
    nlp.to_disk(folder / "screen")
    write_corpus(write_posts(150, 2), dev := folder / "dev.spacy")
    paths = {"screen": folder / "screen", "metrics": folder / "export.json"}
    export_pipeline(folder / "torch", dev, folder / "cascade", **paths)
