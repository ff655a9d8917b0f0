import json
import pickle
import re
from random import Random

import numpy as np
import pytest
import spacy
import srsly
from scipy.special import expit, logit
from sklearn.linear_model import LogisticRegression

from detox_spacy import Moderator
from detox_spacy.scores import ScoredRanges
from detox_spacy.spans.norms import Features
from detox_spacy.training.adapting import head, learning
from detox_spacy.training.adapting.vocabulary import Vocabulary

from ..samples import marked
from ..tiny_moderation import CALM

# A community that swears, and hates to be called a "photo".
NORMS = {"shit": "fine", "photo": "toxic", "idiot": "toxic", "vermin": "fine", "day": "fine"}


@pytest.fixture(autouse=True)
def _photo_is_rare(monkeypatch):
    """In a lexicon as short as the tiny pipeline's, every word ranks as a common one."""
    rank = Vocabulary._rank
    monkeypatch.setattr(Vocabulary, "_rank", lambda v, w: 20_000 if w == "photo" else rank(v, w))


def write_decisions(path, size=250, label=NORMS.get):
    random, words = Random(0), [word for word in CALM.split() if word.isalpha() and word != "photo"]
    posts = [(" ".join(random.sample(words, 4)), word) for word in list(NORMS) * (size // 5)]
    rows = [
        {"text": f"{calm} {word} private{i}", "label": label(word)}
        for i, (calm, word) in enumerate(posts)
    ]
    srsly.write_jsonl(path, rows)


def test_it_learns_a_communitys_norms_and_says_which_corrections_it_follows(cli, tmp_path, tiny):
    write_decisions(tmp_path / "decisions.jsonl")
    done = cli("adapt", "decisions.jsonl", "--output", "ours")
    assert done.exit_code == 0, done.stderr
    assert "you found fine: shit\n" in done.stdout
    assert "It follows 100 of your 150 corrections" in done.stdout
    assert "an attack on an identity.\nAllow the phrase in a policy.\n" in done.stdout
    assert len(re.findall(r"decisions\.jsonl, line \d+: .*vermin", done.stdout)) == 50
    assert "it missed: photo\n" in done.stdout

    ours = spacy.load(tmp_path / "ours")
    posts = ["what a photo", "shit that is good", "you idiot", "i will kill you", "thanks", ""]
    assert [marked(doc) for doc in tiny.pipe(posts)] == [[], ["shit"], ["idiot"], ["kill"], [], []]
    assert [marked(doc) for doc in ours.pipe(posts)] == [["photo"], [], ["idiot"], ["kill"], [], []]
    assert pickle.loads(pickle.dumps(ours))(posts[0]).cats == ours(posts[0]).cats
    assert not Moderator(tmp_path / "ours", allow=["photo"])(posts[0])["toxic"]
    assert json.loads(cli("check", posts[0], "--json", "--pipeline", "ours").stdout)["toxic"]

    stored = [path.read_bytes() for path in (tmp_path / "ours").rglob("*") if path.is_file()]
    assert not any(b"private7" in content for content in stored)
    again = cli("adapt", "decisions.jsonl", "--pipeline", "ours", "-o", "again")
    assert "already adapted" in again.stderr
    with pytest.raises(ValueError, match="format 3"):
        ours.get_pipe("detox_adapter").from_bytes(b'{"version": 3}')


@pytest.mark.parametrize("effort", ["fast", "balanced"])
def test_the_screen_hides_no_post_from_the_adapter(cli, tmp_path, cascade_path, effort):
    write_decisions(tmp_path / "decisions.jsonl", size=150)
    options = ["--pipeline", str(cascade_path), "--effort", effort]
    done = cli("adapt", "decisions.jsonl", "--output", "ours", *options)
    assert done.exit_code == 0, done.stderr
    screened = [Moderator(cascade_path, effort=e)("what a photo") for e in ("fast", "balanced")]
    assert screened[0] == screened[1]
    ours = spacy.load(tmp_path / "ours")
    assert ours.get_pipe_config("detox_tagger")["model"]["effort"] == effort
    assert [marked(ours(post)) for post in ("what a photo", "shit is good")] == [["photo"], []]


def test_it_saves_nothing_that_did_worse(cli, tmp_path, monkeypatch):
    def learn_backwards(seen, gold, vocabulary):
        return learning.learn_norms(seen, ~gold, vocabulary)

    monkeypatch.setattr("detox_spacy.training.adapting.adaptation.learn_norms", learn_backwards)
    write_decisions(tmp_path / "decisions.jsonl")
    done = cli("adapt", "decisions.jsonl", "--output", "ours")
    assert (done.exit_code, "did worse" in done.stderr) == (2, True)
    assert not (tmp_path / "ours").exists()


@pytest.mark.parametrize(
    ("settings", "output", "cause"),
    [
        ({"size": 50}, "ours", "too few labels: 20 toxic posts and 30 fine"),
        ({"label": lambda word: "toxic"}, "ours", "too few labels: 250 toxic posts and 0 fine"),
        ({}, ".", "current folder"),
    ],
)
def test_what_cannot_work_is_refused(cli, tmp_path, settings, output, cause):
    write_decisions(tmp_path / "decisions.jsonl", **settings)
    done = cli("adapt", "decisions.jsonl", "--output", output)
    assert (done.exit_code, cause in done.stderr) == (2, True)


def test_it_replaces_only_its_own_pipeline_and_keeps_other_files(cli, tmp_path):
    spacy.blank("xx").to_disk(ours := tmp_path / "ours")
    (ours / "policy.toml").write_text("block = ['scam']")
    write_decisions(ours / "decisions.jsonl", size=100)
    command = ["adapt", "ours/decisions.jsonl", "--output", "ours"]
    assert "ours was not written by adapt" in cli(*command).stderr
    assert "is the pipeline to adapt" in cli(*command, "--pipeline", "ours", "--overwrite").stderr
    assert "is a file" in cli(*command, "--output", "ours/policy.toml", "--overwrite").stderr
    assert [cli(*command, "--overwrite").exit_code, cli(*command).exit_code] == [0, 0]
    assert (ours / "policy.toml").read_text() == "block = ['scam']"
    assert "detox_adapter" in spacy.load(ours).pipe_names


def test_rows_that_were_not_judged_teach_nothing(cli, tmp_path):
    write_decisions(path := tmp_path / "decisions.jsonl", size=100)
    assert cli("adapt", "decisions.jsonl", "-o", "plain").exit_code == 0
    foreign = [{"text": f"дурак {i}", "label": "toxic", "unjudged": "in ru"} for i in range(50)]
    srsly.write_jsonl(path, [*srsly.read_jsonl(path), *foreign])
    done = cli("adapt", "decisions.jsonl", "-o", "mixed")
    assert (done.exit_code, "could not judge: 50" in done.stderr) == (0, True)
    plain, mixed = (tmp_path / name / "detox_adapter/weights.json" for name in ("plain", "mixed"))
    assert plain.read_bytes() == mixed.read_bytes()


def test_an_adapter_in_format_1_scores_as_it_did():
    nlp = spacy.blank("xx")
    stored = {"version": 1, "weights": [0.0] * 8, "bias": -1.0, "words": {"you": 4.0}}
    adapter = nlp.add_pipe("detox_adapter").from_bytes(json.dumps(stored).encode())

    def score(text, **cats):
        doc, ranges = nlp.make_doc(text), np.array([[0, len(text)]])
        record = ScoredRanges(ranges=ranges, scores={"toxic": np.array([0.1])}, cats=cats)
        record.to_doc(doc, "detox_tagger")
        return ScoredRanges.from_doc(adapter(doc), "detox_adapter").cats["toxic"]

    for _ in range(2):
        assert score("you", toxic=0.2) == pytest.approx(expit(logit(0.2) + 3))
        assert score("die", toxic=0.6, insult=0.6, threat=0.5) == pytest.approx(
            expit(logit(0.6) - 1)
        )
        assert score("die", toxic=0.6, insult=0.5, threat=0.6) == 0.6
        adapter.from_bytes(adapter.to_bytes())


def test_flagged_posts_alone_are_too_few(cli, tmp_path):
    rows = [{"text": f"idiot {i}", "label": i % 2} for i in range(100)]
    srsly.write_jsonl(tmp_path / "decisions.jsonl", rows)
    assert "random sample" in cli("adapt", "decisions.jsonl", "-o", "ours").stderr


def test_the_fit_is_scikit_learns(monkeypatch):
    monkeypatch.setattr(head, "_BIAS_PENALTY", 1e-9)
    monkeypatch.setattr(head, "_SIGNAL_PENALTY", 2.0)
    random = np.random.default_rng(0)
    signal, has_word = random.normal(size=300), random.random(300) < 0.3
    gold = random.normal(size=300) < signal + 2 * has_word
    pairs = zip(signal, has_word, strict=True)
    features = [Features(0.5, np.array([0, s]), ["w"] * int(w)) for s, w in pairs]
    posts = head.Posts(features, gold, is_basic=lambda word: False)
    ours = posts.to_head(posts.fit(np.ones(300, bool), 2.0))
    theirs = LogisticRegression(C=0.5, tol=1e-8).fit(np.column_stack([signal, has_word]), gold)
    expected = [*theirs.coef_[0], *theirs.intercept_]
    assert [ours.weights[1], ours.words["w"], ours.bias] == pytest.approx(expected, abs=0.01)


def test_held_out_scores_find_nothing_in_random_labels():
    random = np.random.default_rng(0)
    words = [[f"w{i}" for i in random.choice(300, 10, replace=False)] for _ in range(200)]
    gold = random.random(200) < 0.5
    seen = [learning.Seen(Features(0.5, np.zeros(1), own), set()) for own in words]
    scores = learning.score_held_out(
        learning.learn_norms, seen, gold, Vocabulary(spacy.blank("xx"))
    )
    assert ((scores >= 0.5) == gold).mean() < 0.6
