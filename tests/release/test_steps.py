"""The steps of the `release` workflow, on stand-in data and a tiny encoder."""

import numpy as np
import pytest
import spacy
import srsly
from spacy.cli.train import train

from detox_spacy import ScoredRanges
from detox_spacy.apps.workflow.evaluation import evaluate
from detox_spacy.apps.workflow.spans import export_pipeline, tune
from detox_spacy.corpora.docs import read_docs
from detox_spacy.metrics import auc
from detox_spacy.spans.tagger import EMPTY_LOGIT
from release.corpora.graded import GradedPost
from release.steps import convert_release, distil, pad
from scripts.tiny_encoder import save_tiny_encoder

from ..samples import ROOT, marked
from .stand_ins import write_assets

SLOTS = {"train": ["cook", "driver", "editor"], "dev": ["author"]}
POSTS = [
    "The {job} is an [insult|idiot].",
    "I will [threat|hurt] the {job}.",
    "The {job} is {adj}.",
]
POOL = ["The editor is an idiot", "The bird people met"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("release")
    for split, jobs in SLOTS.items():
        (folder / "written" / split).mkdir(parents=True)
        kind = {"copies": 30 if split == "train" else 4, "slots": {"job": jobs}, "posts": POSTS}
        srsly.write_yaml(folder / "written" / split / "all.yml", kind)
    identities = {"elves": {"people": ["elves"], "adj": ["elvish"]}}
    srsly.write_yaml(folder / "written" / "identities.yml", identities)
    rows = [f"Player {i} is a {'noob,yes' if i % 2 else 'friend,no'}\n" for i in range(30)]
    (folder / "ours.csv").write_text("text,label\n" + "".join(rows))

    corpus, dev = folder / "corpus", folder / "corpus" / "dev.spacy"
    assets = write_assets(folder / "assets")
    (folder / "pool.csv").write_text("text\n" + "\n".join(POOL))
    tables = {"community_labels": str(folder / "ours.csv"), "pool": str(folder / "pool.csv")}
    convert_release(assets, folder / "written", corpus, **tables)
    texts = [doc.text for doc in read_docs(corpus / "train.spacy")]
    save_tiny_encoder(texts, folder / "encoder", layers=2)
    overrides = {
        "paths.encoder": str(folder / "encoder"),
        "paths.train": str(corpus / "train.spacy"),
        "paths.dev": str(dev),
        "paths.words": str(corpus / "words.json"),
        "components.detox_tagger.model.freeze_embeddings": False,
        "training.batcher.size": 300,
        "training.optimizer.learn_rate.initial_rate": 0.004,
        "training.optimizer.learn_rate.warmup_steps": 10,
        "training.optimizer.learn_rate.total_steps": 140,
    }
    train(ROOT / "release" / "tagger.cfg", folder / "first", overrides=overrides)
    distil([folder / "first" / "model-last"], corpus / "second_pass.spacy", folder / "taught.spacy")
    overrides |= {
        "paths.encoder": "unused",
        "paths.start_from": str(folder / "first" / "model-last" / "detox_tagger"),
        "paths.train": str(folder / "taught.spacy"),
        "components.detox_tagger.type_weight": 1.5,
        "training.optimizer.learn_rate.initial_rate": 0.001,
        "training.optimizer.learn_rate.total_steps": 40,
    }
    train(ROOT / "release" / "tagger.cfg", folder / "trained", overrides=overrides)
    tune([folder / "trained" / "model-last"], dev, folder / "tuned", toxic_share=0.5)
    exits = {"exit_after": [1], "exit_corpus": corpus / "train.spacy", "exit_min_pieces": 5}
    export_pipeline(folder / "tuned", dev, folder / "exported", **exits)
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


def test_a_teacher_labels_the_pool(folder):
    posts = map(GradedPost.from_doc, read_docs(folder / "taught.spacy"))
    clean, toxic = sorted((post for post in posts if post.source == "pool"), key=lambda p: p.text)
    assert clean.cats["toxic"] < 0.5 < toxic.cats["toxic"]
    assert toxic.marks["toxic"][0] < 0.5 < toxic.marks["toxic"][-1]


def test_a_taught_corpus_can_be_padded(folder):
    pad(folder / "taught.spacy", folder / "padded.spacy", size=4)
    posts = map(GradedPost.from_doc, read_docs(folder / "padded.spacy"))
    assert sorted(post.is_toxic for post in posts if post.source == "padded") == [0] * 2 + [1] * 4


def test_a_communitys_labels_are_learned(folder):
    ours = spacy.load(folder / "exported").pipe(["Player 3 is a noob", "Player 3 is a friend"])
    assert [doc.cats["toxic"] > 0.5 for doc in ours] == [True, False]


def test_only_long_clean_posts_exit_early(folder):
    nlp = spacy.load(folder / "exported")

    def exited(text):
        severity = ScoredRanges.from_doc(nlp(text), "detox_tagger").scores["severity"]
        return np.allclose(np.log(severity), EMPTY_LOGIT, atol=1e-3)

    assert exited("The town people met on day 3.")
    assert not exited("The cook is an idiot.")
    assert not exited("The town people met")


def test_an_exit_must_come_before_the_last_layer(folder):
    dev = folder / "corpus" / "dev.spacy"
    with pytest.raises(ValueError, match="after layers 1 to 1"):
        export_pipeline(folder / "tuned", dev, folder / "out", exit_after=[2], exit_corpus=dev)


def test_the_labels_cannot_change_after_training(folder):
    nlp = spacy.load(folder / "exported", config={"components.detox_tagger.piece_labels": []})
    with pytest.raises(ValueError, match="has 12 outputs"):
        nlp("Hello")


def test_evaluation_gives_the_model_cards_tables(folder):
    dev = folder / "corpus" / "dev.spacy"
    evaluate(str(folder / "exported"), dev, folder / "report", folder / "dev.json")
    tables = srsly.read_json(folder / "dev.json")["tables"]
    docs = read_docs(dev)
    gold = np.array([doc.cats["toxic"] >= 0.5 for doc in docs])
    predicted = spacy.load(folder / "exported").pipe(doc.text for doc in docs)
    flagged = np.array([doc.cats["toxic"] >= 0.5 for doc in predicted])
    assert tables["Posts"]["all"]["clean flagged"]["value"] == pytest.approx(flagged[~gold].mean())
    at_half = tables["By cutoff of the toxic score"]["0.5"]
    assert at_half["recall"]["value"] == pytest.approx(flagged[gold].mean())
    assert sum(row["posts"] for row in tables["Calibration"].values()) == len(docs)
    assert tables["By identity"]["elves"]["clean"] == 4
    assert tables["Span types"]["insult"]["type right"]["value"] == 1
    assert "By source" in (folder / "report" / "report.html").read_text("utf-8")


def test_auc_counts_a_tie_as_a_half():
    assert auc(np.array([True, True, False, False]), np.array([0.9, 0.5, 0.5, 0.1])) == 3.5 / 4
