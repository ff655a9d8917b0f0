"""The steps of the `release` workflow, on stand-in data and a tiny encoder."""

import lzma
import shutil
from functools import partial

import numpy as np
import pytest
import spacy
import srsly
import torch
from transformers import AutoTokenizer, BertForSequenceClassification

from detox_spacy import ScoredRanges
from detox_spacy.apps.workflow.evaluation import evaluate
from detox_spacy.apps.workflow.spans import export_pipeline
from detox_spacy.corpora.docs import read_docs, write_corpus
from detox_spacy.metrics import auc
from detox_spacy.spans.tagger import EMPTY_LOGIT
from release import steps
from release.corpora.public import JIGSAW_COLUMNS
from release.corpora.table import Table
from release.learning.teachers import ask_baseline
from scripts.tiny_encoder import save_tiny_encoder

from ..samples import ROOT, marked
from .stand_ins import write_assets, write_comments

POOL = ["The editor is an idiot today", "The bird people met today"]


def tones(*jobs):
    abusive = ("The {} is an [insult|idiot].", "I will [threat|hurt] the {}.")
    return {
        "friendly": [f"The {job} is elvish." for job in jobs],
        "abusive": [post.format(job) for post in abusive for job in jobs],
    }


def save_calm_baseline(encoder, folder):
    """A classifier with Detoxify's labels, which finds every post clean."""
    labels = {label: i for i, label in enumerate(JIGSAW_COLUMNS.values())}
    names = {i: label for label, i in labels.items()}
    model = BertForSequenceClassification.from_pretrained(encoder, label2id=labels, id2label=names)
    model.classifier.bias.data.fill_(-6)
    model.save_pretrained(folder)
    AutoTokenizer.from_pretrained(encoder).save_pretrained(folder)


@pytest.fixture(scope="module")
def folder(tmp_path_factory, tiny_path):
    folder = tmp_path_factory.mktemp("release")
    written = write_comments(
        folder / "english", train=tones("cook", "driver", "editor"), dev=tones("author", "bird")
    )
    rows = [f"Player {i} is a {'noob,yes' if i % 2 else 'friend,no'}\n" for i in range(30)]
    (folder / "ours.csv").write_text("text,label\n" + "".join(rows))
    (folder / "pool.csv").write_text("text\n" + "\n".join(POOL))

    recipe, corpus, encoder = folder / "recipe.yml", folder / "corpus", folder / "encoder"
    settings = srsly.read_yaml(ROOT / "release" / "english.yml")
    settings["written"] = [str(written)]
    settings["filling"] |= {"pipeline": str(tiny_path), "baseline": str(folder / "baseline")}
    settings |= {"copies": {"model-written english": 20, "community": 3, "toxic spans": 0.2}}
    settings["variants"] = dict.fromkeys(settings["variants"], 3)
    for role in ("teacher", "reader", "screen"):
        settings[role] |= {"steps": 150, "batches": 2, "batch_pieces": 200, "learn_rate": 0.005}
    settings["teacher"]["encoder"] = settings["reader"]["encoder"] = str(encoder)
    srsly.write_yaml(recipe, settings)

    tables = {"community_labels": str(folder / "ours.csv"), "pool": str(folder / "pool.csv")}
    steps.convert_release(recipe, write_assets(folder / "assets"), corpus, **tables)
    save_tiny_encoder(Table.load(corpus / "posts.npz").texts, encoder, layers=2)
    save_calm_baseline(encoder, folder / "baseline")
    filled, varied, taught = (folder / f"{name}.npz" for name in ("filled", "varied", "taught"))
    steps.trim(recipe, corpus, trimmed := folder / "trimmed")
    steps.fill(recipe, corpus, scores := folder / "scores", filled)
    steps.vary(recipe, corpus, trimmed, filled, varied)
    steps.train_teacher(recipe, trimmed, varied, folder / "teacher")
    steps.distil(recipe, folder / "teacher", varied, scores, taught)
    steps.train_student(recipe, trimmed, taught, student := folder / "student")
    steps.tune(recipe, corpus, student, folder / "tuned")
    dev = corpus / "dev.spacy"
    export_pipeline(
        folder / "tuned", dev, folder / "exported", screen=student / "screen.safetensors"
    )
    # The word lists must travel with the pipeline.
    (corpus / "words.json").unlink()
    return folder


@pytest.mark.parametrize("name", ["tuned", "exported"])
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


def test_the_teacher_labels_the_pool(folder):
    table = Table.load(folder / "taught.npz")
    toxic, clean = table.posts(map(table.texts.index, POOL))
    assert clean.cats["toxic"] < 0.5 < toxic.cats["toxic"]
    assert [toxic.text[slice(*pair)].strip() for pair in toxic.marked_ranges()] == ["idiot"]


def test_without_a_large_encoder_the_ready_made_teachers_label_the_variants(folder):
    settings = srsly.read_yaml(folder / "recipe.yml")
    del settings["teacher"]["encoder"]
    srsly.write_yaml(recipe := folder / "small.yml", settings)
    varied, taught = folder / "varied.npz", folder / "small.npz"
    shutil.copytree(folder / "teacher", stale := folder / "stale")
    steps.train_teacher(recipe, folder / "trimmed", varied, stale)
    steps.distil(recipe, stale, varied, folder / "scores", taught)
    before, after = (Table.load(path).cats[:, 0] for path in (varied, taught))
    is_open = np.isnan(before)
    assert is_open.any()
    assert not np.isnan(after).any()
    assert (before == after)[~is_open].all()


def test_a_teacher_reads_each_post_once(folder, tmp_path):
    ask = partial(ask_baseline, str(folder / "baseline"), device=torch.device("cpu"))
    (first,) = ask(POOL[:1], path := tmp_path / "scores.xz")
    saved = path.stat().st_mtime_ns
    assert ask(POOL[:1], path)[0].cats == first.cats == dict.fromkeys(JIGSAW_COLUMNS, 0)
    assert path.stat().st_mtime_ns == saved
    assert b"editor" not in lzma.decompress(path.read_bytes())


def test_a_communitys_labels_are_learned(folder):
    ours = spacy.load(folder / "exported").pipe(["Player 3 is a noob", "Player 3 is a friend"])
    assert [doc.cats["toxic"] > 0.5 for doc in ours] == [True, False]


def test_only_long_clean_posts_exit_early(folder):
    dev = folder / "corpus" / "dev.spacy"
    write_corpus(
        Table.load(folder / "varied.npz").posts(range(300)), train := folder / "train.spacy"
    )
    exits = {"exit_after": [1], "exit_corpus": train, "exit_min_pieces": 5}
    export_pipeline(folder / "tuned", dev, folder / "exits", **exits)
    nlp = spacy.load(folder / "exits")

    def exited(text):
        severity = ScoredRanges.from_doc(nlp(text), "detox_tagger").scores["severity"]
        return np.allclose(np.log(severity), EMPTY_LOGIT, atol=1e-3)

    assert exited("The 4 people met on day 3.")
    assert not exited("The cook is an idiot.")
    assert not exited("The 4 people met")


def test_an_exit_must_come_before_the_last_layer(folder):
    dev = folder / "corpus" / "dev.spacy"
    with pytest.raises(ValueError, match="after layers 1 to 1"):
        export_pipeline(folder / "tuned", dev, folder / "out", exit_after=[2], exit_corpus=dev)


def test_the_labels_cannot_change_after_training(folder):
    nlp = spacy.load(folder / "exported", config={"components.detox_tagger.piece_labels": []})
    with pytest.raises(ValueError, match="has 14 outputs"):
        nlp("Hello")


def test_evaluation_gives_the_model_cards_tables(folder):
    dev = folder / "corpus" / "dev.spacy"
    evaluate(str(folder / "exported"), dev, folder / "report", folder / "dev.json")
    tables = srsly.read_json(folder / "dev.json")["tables"]
    docs = [doc for doc in read_docs(dev) if "toxic" in doc.cats]
    gold = np.array([doc.cats["toxic"] >= 0.5 for doc in docs])
    predicted = spacy.load(folder / "exported").pipe(doc.text for doc in docs)
    flagged = np.array([doc.cats["toxic"] >= 0.5 for doc in predicted])
    assert tables["Posts"]["all"]["clean flagged"]["value"] == pytest.approx(flagged[~gold].mean())
    at_half = tables["By cutoff of the toxic score"]["0.5"]
    assert at_half["recall"]["value"] == pytest.approx(flagged[gold].mean())
    assert sum(row["posts"] for row in tables["Calibration"].values()) == len(docs)
    assert tables["Span types"]["insult"]["type right"]["value"] == 1
    assert "By source" in (folder / "report" / "report.html").read_text("utf-8")


def test_every_held_out_corpus_gets_a_report(folder):
    (folder / "held_out").mkdir()
    shutil.copy(folder / "corpus" / "hatecheck.spacy", folder / "held_out")
    steps.evaluate(str(folder / "exported"), folder / "held_out", folder / "reports")
    tables = srsly.read_json(folder / "reports" / "hatecheck.json")["tables"]
    assert tables["By source"]["ident_neutral_nh"]["clean"] == 1


def test_auc_counts_a_tie_as_a_half():
    assert auc(np.array([True, True, False, False]), np.array([0.9, 0.5, 0.5, 0.1])) == 3.5 / 4
