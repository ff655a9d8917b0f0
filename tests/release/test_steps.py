"""The steps of the `release` workflow, on stand-in data and a tiny encoder."""

import lzma
import re
import shlex
from functools import partial
from string import ascii_letters, digits, punctuation

import numpy as np
import pytest
import spacy
import srsly
import transformers
from transformers import AutoTokenizer, BertForSequenceClassification

from detox_spacy.arrays import as_ranges
from detox_spacy.corpora.docs import read_docs
from detox_spacy.metrics import auc
from detox_spacy.spans.gold import graded_targets
from examples.demo.tiny_encoder import save_tiny_encoder
from release.corpora.public import JIGSAW_COLUMNS
from release.labelling.teachers import ask_detoxify

from ..project import copy_project, run_workflow
from ..samples import ROOT, marked
from .stand_ins import SAMPLES, write_assets, write_comments

POOL = ["The editor is an idiot today", "The bird people met today"]


def tones(*jobs):
    abusive = ("The {} is an [insult|idiot].", "I will [threat|hurt] the {}.")
    return {
        "friendly": [f"The {job} is elvish." for job in jobs],
        "abusive": [post.format(job) for post in abusive for job in jobs],
    }


def spanish(*jobs):
    abusive = [f"El {job} es un [insult|idiota]." for job in jobs]
    return {"friendly": [f"El {job} es un amigo." for job in jobs], "abusive": abusive}


def save_calm_baseline(encoder, folder):
    """A classifier with Detoxify's labels, which finds every post clean."""
    labels = {label: i for i, label in enumerate(JIGSAW_COLUMNS.values())}
    names = {i: label for label, i in labels.items()}
    model = BertForSequenceClassification.from_pretrained(encoder, label2id=labels, id2label=names)
    model.classifier.bias.data.fill_(-6)
    model.save_pretrained(folder)
    AutoTokenizer.from_pretrained(encoder).save_pretrained(folder)


def save_multilingual(words, folder):
    pieces = ["<s>", "<pad>", "</s>", "<unk>", "▁", "▁привет", *(f"▁{word}" for word in words)]
    pieces += [*ascii_letters, *digits, *punctuation, "<mask>"]
    vocab = [(piece, -1.0) for piece in dict.fromkeys(pieces)]
    transformers.XLMRobertaTokenizer(vocab=vocab).save_pretrained(folder)
    sizes = {"hidden_size": 48, "num_hidden_layers": 1, "num_attention_heads": 2}
    transformers.set_seed(0)
    config = transformers.BertConfig(vocab_size=len(vocab), intermediate_size=96, **sizes)
    transformers.BertModel(config).save_pretrained(folder)


def build(folder, language, tiny_path, written, overrides, **variables):
    """Runs `release` with the real settings and config, but for their sizes and paths."""
    write_assets(copy_project(folder) / "assets")
    texts = [*(post.text for post in SAMPLES), *POOL, str(written), "Player noob friend day"]
    save_tiny_encoder(texts, folder / "encoder", layers=2)
    save_calm_baseline(folder / "encoder", folder / "baseline")
    settings = srsly.read_yaml(ROOT / "release" / f"{language}.yml")
    settings["written"] = [str(write_comments(folder / language, **written))]
    (folder / "slurs.txt").write_text("# A list.\ngoblin\n\nhob goblin\n")
    settings["slurs"] = "slurs.txt"
    teachers = srsly.read_yaml(ROOT / "release" / "teachers.yml")
    teachers |= {"pipeline": str(tiny_path), "detoxify": str(folder / "baseline")}
    if "encoder" in settings:
        save_multilingual(re.findall(r"\w+", " ".join(texts)), folder / "whole")
        settings |= {"encoder": str(folder / "whole"), "vocabulary": 400}
    (package := folder / settings["package"]["folder"]).mkdir(parents=True)
    for name in ("__init__.py", "py.typed"):
        (package / name).touch()
    (folder / "release").mkdir()
    srsly.write_yaml(folder / "release" / f"{language}.yml", settings)
    srsly.write_yaml(folder / "release" / "teachers.yml", teachers)
    overrides = {
        "training.optimizer.learn_rate.total_steps": 220,
        "training.optimizer.learn_rate.initial_rate": 0.005,
        "training.batcher.size": 300,
        "paths.start_from": "null",
        "components.screen.learn_rate_scale": 2.0,
        "components.screen.model.width": 16,
        f"corpora.train.copies.model_written_{language}": 20,
        "corpora.train.copies.toxic_spans": 0.2,
        **overrides,
    }
    options = shlex.join(f"--{key}={value}" for key, value in overrides.items())
    run_workflow(
        folder, "release", skip=["fetch-release"], language=language, overrides=options, **variables
    )
    # The word lists must travel with the pipeline.
    (folder / "corpus" / "release" / "words.json").unlink()
    return package


@pytest.fixture(scope="module")
def folder(tmp_path_factory, tiny_path):
    folder = tmp_path_factory.mktemp("release")
    rows = [f"Player {i} is a {'noob,yes' if i % 2 else 'friend,no'}\n" for i in range(30)]
    (folder / "ours.csv").write_text("text,label\n" + "".join(rows))
    (folder / "pool.csv").write_text("text\n" + "\n".join(POOL))
    written = {"train": tones("cook", "driver", "editor"), "dev": tones("author", "bird")}
    # It is the teacher of the Spanish pipeline too.
    for tone, posts in spanish("cura", "juez").items():
        written["train"][tone] += posts
    tables = {"community_labels": "ours.csv", "pool": "pool.csv", "pool_text_column": "text"}
    build(folder, "english", tiny_path, written, {"paths.encoder": "encoder"}, **tables)
    return folder


@pytest.mark.parametrize("name", ["training/release/trained/model-last", "detox_spans"])
def test_it_learns_spans_types_and_post_scores(folder, name):
    nlp = spacy.load(folder / name)
    posts = ["The cook is an 1d10t.", "I will hurt the cook.", "The cook is elvish.", "Привет"]
    insult, threat, clean, foreign = nlp.pipe(posts)
    spans = [(span.text, span.label_) for doc in (insult, threat) for span in doc.spans["toxic"]]
    assert spans == [("1d10t", "insult"), ("hurt", "threat")]
    assert insult.spans["toxic"][0]._.severity > 0.5
    assert threat.cats["threat"] > 0.5 > insult.cats["threat"]
    assert max(clean.cats["toxic"], foreign.cats["toxic"]) < 0.5 < insult.cats["toxic"]
    assert marked(clean) == marked(foreign) == []
    assert marked(nlp("The cook is a goblin.")) == ["goblin"]


def test_the_screen_learns_too_and_the_shipped_config_is_the_one_that_trained_it(folder):
    nlp = spacy.load(
        folder / "detox_spans", config={"components.detox_tagger.model.effort": "fast"}
    )
    rude, kind = (doc.cats["toxic"] for doc in nlp.pipe(POOL))
    assert rude > 0.5 > kind
    assert (
        nlp.get_pipe_config("detox_span_mapper")["decoder"]["@misc"] == "detox.CoveringDecoder.v1"
    )
    assert nlp.pipe_names == ["detox_tagger", "detox_span_mapper"]
    assert nlp.config["training"]["optimizer"]["learn_rate"]["total_steps"] == 220


def test_the_spanish_recipe_learns_from_a_teacher_on_a_trimmed_encoder(folder, tiny_path, tmp_path):
    (tmp_path / "pool.csv").write_text("comment_text\n" + "\n".join(POOL))
    written = {"train": spanish("cura", "juez"), "dev": spanish("rey"), "test": spanish("autor")}
    variables = {"pool": "pool.csv", "teacher": str(folder / "detox_spans")}
    nlp = spacy.load(build(tmp_path, "spanish", tiny_path, written, {}, **variables))
    docs = nlp.pipe(["El juez es un idiota.", "El juez es un amigo."])
    assert (nlp.lang, list(map(marked, docs))) == ("es", [["idiota"], []])
    taught = {doc.text: doc for doc in read_docs(tmp_path / "corpus/release/train/000.spacy")}
    assert taught[POOL[0]].cats["toxic"] > 0.5 > taught[POOL[1]].cats["toxic"]


def test_a_teacher_reads_each_post_once(folder, tmp_path):
    ask = partial(ask_detoxify, str(folder / "baseline"), gpu_id=-1)
    (first,) = ask(POOL[:1], path := tmp_path / "scores.xz")
    saved = path.stat().st_mtime_ns
    assert ask(POOL[:1], path) == [first]
    assert first["toxic"] == pytest.approx(-6, abs=0.5)
    assert path.stat().st_mtime_ns == saved
    assert b"editor" not in lzma.decompress(path.read_bytes())


def test_a_communitys_labels_are_learned(folder):
    ours = spacy.load(folder / "detox_spans").pipe(["Player 3 is a noob", "Player 3 is a friend"])
    assert [doc.cats["toxic"] > 0.5 for doc in ours] == [True, False]


def test_the_labels_cannot_change_after_training(folder):
    nlp = spacy.load(folder / "detox_spans", config={"components.detox_tagger.piece_labels": []})
    with pytest.raises(ValueError, match="has 14 outputs"):
        nlp("Hello")


def test_evaluation_gives_the_model_cards_tables(folder):
    dev, metrics = folder / "corpus" / "release" / "dev.spacy", folder / "metrics" / "release"
    tables = srsly.read_json(metrics / "dev.json")["tables"]
    docs = [doc for doc in read_docs(dev) if "toxic" in doc.cats]
    gold = np.array([doc.cats["toxic"] >= 0.5 for doc in docs])
    predicted = list(spacy.load(folder / "detox_spans").pipe(doc.text for doc in docs))
    flagged = np.array([doc.cats["toxic"] >= 0.5 for doc in predicted])
    assert tables["Posts"]["all"]["clean flagged"]["value"] == pytest.approx(flagged[~gold].mean())
    at_half = tables["By cutoff of the toxic score"]["0.5"]
    assert at_half["recall"]["value"] == pytest.approx(flagged[gold].mean())
    assert sum(row["posts"] for row in tables["Calibration"].values()) == len(docs)
    is_right = [
        span.label_ == "insult"
        for doc, own in zip(docs, predicted, strict=True)
        if doc.user_data["detox_source"] == "toxic_spans"
        for span in own.spans["toxic"]
        if graded_targets(doc, ["insult"], as_ranges([(span.start_char, span.end_char)])) > 0.5
    ]
    insults = tables["Span types"]["insult"]
    assert insults["spans"] == len(is_right) > 5
    assert insults["type right"]["value"] == pytest.approx(np.mean(is_right))
    assert "By source" in (metrics / "dev" / "report.html").read_text("utf-8")


def test_every_held_out_corpus_gets_a_report(folder):
    tables = srsly.read_json(folder / "metrics" / "release" / "hatecheck.json")["tables"]
    assert tables["By source"]["ident_neutral_nh"]["clean"] == 1


def test_auc_counts_a_tie_as_a_half():
    assert auc(np.array([True, True, False, False]), np.array([0.9, 0.5, 0.5, 0.1])) == 3.5 / 4
