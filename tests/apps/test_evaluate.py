import json
import tomllib

import numpy as np
import pytest
import srsly
from hypothesis import given
from hypothesis import strategies as st

from detox_spacy import Moderator
from detox_spacy.apps.workflow.conversion import convert_labelled
from detox_spacy.apps.workflow.evaluation import evaluate
from detox_spacy.corpora.docs import read_docs, write_corpus
from detox_spacy.corpora.graded import GradedPost
from detox_spacy.training.evaluation.verdicts import Verdicts

LABELLED = f"""Comment;Label
You are a stupid idiot.;Toxic
Shut up, moron.;YES
That is a bit silly.;0
Thanks for the photo.;clean
See you on Tuesday.;1
{"a" * 100_001};0
"""


@given(
    st.lists(st.tuples(st.booleans(), st.sampled_from([0.1, 0.5, 0.7, 0.9])), max_size=12),
    st.sampled_from([0.3, 0.5, 0.9]),
)
def test_the_chosen_threshold_is_the_best_of_all(pairs, precision):
    verdicts = Verdicts(*map(np.array, zip((True, 0.5), *pairs, strict=True)))
    points = [verdicts.measure(threshold) for threshold in set(verdicts.scores)]
    enough = [point for point in points if point["precision"] >= precision]
    best = max(enough, key=lambda point: (point["recall"], point["threshold"]), default=None)
    assert verdicts.reach_precision(precision) == best


def test_a_scan_at_the_chosen_threshold_flags_what_was_promised(cli, tmp_path):
    (tmp_path / "ours.csv").write_text(LABELLED)
    done = cli("evaluate", "ours.csv", "--precision", "1", "--json")
    assert done.exit_code == 3
    assert "line 7: the post has 100,001 characters" in done.stderr
    chosen = json.loads(done.stdout)["chosen"]
    assert (chosen["precision"], chosen["recall"]) == (1, chosen["flagged"] / 3)
    threshold = str(chosen["threshold"])
    assert (
        f"--threshold {threshold} gives" in cli("evaluate", "ours.csv", "--precision", "1").stdout
    )
    rows = cli("scan", "ours.csv", "--threshold", threshold).stdout.splitlines()
    flags = [json.loads(row)["toxic"] for row in rows]
    # The tiny model may rank the fifth post, which is toxic only by its label, either way.
    assert flags == [True, True, False, False, chosen["flagged"] == 3, None]


def test_an_unknown_label_names_its_line_and_the_option(cli, tmp_path):
    (tmp_path / "ours.csv").write_text(LABELLED.replace("YES", "removed"))
    done = cli("evaluate", "ours.csv")
    assert done.exit_code == 2
    assert "line 3: the label 'removed'" in done.stderr
    assert "--toxic-labels" in done.stderr


def test_the_command_and_the_workflow_agree(cli, tmp_path, tiny_path):
    rows = [line.split(";") for line in LABELLED.splitlines()[1:-1]]
    posts = [GradedPost(text, "", {"toxic": float(y in ("Toxic", "YES", "1"))}) for text, y in rows]
    write_corpus(posts, tmp_path / "ours.spacy")
    evaluate(str(tiny_path), tmp_path / "ours.spacy", tmp_path, tmp_path / "ours.json")
    table = srsly.read_json(tmp_path / "ours.json")["tables"]["By cutoff of the toxic score"]
    (tmp_path / "ours.csv").write_text(LABELLED)
    points = json.loads(cli("evaluate", "ours.csv", "--json").stdout)["thresholds"]
    shared = [point for point in points if str(point["threshold"]) in table]
    assert len(shared) == 5
    for point in shared:
        for rate in ("precision", "recall"):
            assert table[str(point["threshold"])][rate]["value"] == pytest.approx(point[rate])


def test_the_command_and_the_workflow_take_the_same_labels(cli, tmp_path):
    labels = ["toxic", "clean", "OFP", "NOE", "offensive", "ok", "yes", "non-toxic"] * 6
    rows = [f"Post {i},{label}\n" for i, label in enumerate(labels)]
    (tmp_path / "ours.csv").write_text("text,label\n" + "".join(rows))
    assert json.loads(cli("evaluate", "ours.csv", "--json").stdout)["toxic"] == 24
    convert_labelled(tmp_path / "ours.csv", tmp_path / "corpus")
    docs = [doc for path in (tmp_path / "corpus").iterdir() for doc in read_docs(path)]
    assert sum(doc.cats["offensive"] for doc in docs) == 24


TYPED = {
    "columns": "text,label,Threat,insult\nI will kill you,1,yes,no\nYou idiot,1,0,1\nThanks,0,,\n",
    "labels": "text,label\nI will kill you,Threat\nYou idiot,insult\nThanks,clean\n",
}


@pytest.mark.parametrize("table", TYPED.values(), ids=TYPED)
def test_each_labelled_type_gets_a_threshold_in_a_policy_file(cli, tmp_path, table):
    (tmp_path / "ours.csv").write_text(table)
    (tmp_path / "old.toml").write_text('block = ["\\"olé\\""]', "utf-8")
    options = ("--policy", "old.toml", "--write-policy", "new.toml")
    types = json.loads(cli("evaluate", "ours.csv", "--json", *options).stdout)["types"]
    assert {kind: own["chosen"]["flagged"] for kind, own in types.items()} == {
        "insult": 1,
        "threat": 1,
    }
    written = tomllib.loads((tmp_path / "new.toml").read_text("utf-8"))
    assert (written["block"], list(written["thresholds"])) == (['"olé"'], ["toxic", *types])
    results = Moderator.from_file(tmp_path / "new.toml").pipe(["I will kill you", "You idiot"])
    assert [result["reasons"][-1] for result in results] == ["threat", "insult"]
    assert "In a policy, threat = " in cli("evaluate", "ours.csv").stdout
    assert "would replace" in cli("evaluate", "ours.csv", "--write-policy", "ours.csv").stderr


def test_a_column_or_label_that_only_looks_like_a_type_does_no_harm(cli, tmp_path):
    table = "text,label,insult,threat\nYou idiot,toxic,0.8,see notes\nThanks,other,0.1,7\n"
    (tmp_path / "ours.csv").write_text(table)
    figures = json.loads(cli("evaluate", "ours.csv", "--json", "--other-labels", "other").stdout)
    assert (figures["toxic"], list(figures["types"])) == (1, ["insult"])


POLICY = """\
# Ours, since March.
Block = ["touch grass"]  # spam
ignore = ["threat"]

[thresholds]
Toxic = 0.123  # by eye
profanity = 0.9
"""


@pytest.mark.parametrize("options", [(), ("--policy", "policy.toml"), ("--block", "words.txt")])
def test_a_policy_gets_new_thresholds_and_keeps_the_rest(cli, tmp_path, options):
    (tmp_path / "ours.csv").write_text(TYPED["labels"].replace("Threat", "toxic"))
    (tmp_path / "words.txt").write_text("other")
    (tmp_path / "policy.toml").write_text(POLICY, "utf-8-sig", newline="\r")
    done = cli("evaluate", "ours.csv", "--json", "--write-policy", "policy.toml", *options)
    chosen = json.loads(done.stdout)["chosen"]["threshold"]
    written = (tmp_path / "policy.toml").read_text()
    assert set(POLICY.replace("0.123", str(chosen)).splitlines()) <= set(written.splitlines())
    assert list(tomllib.loads(written)["thresholds"]) == ["Toxic", "profanity", "insult"]
    assert Moderator.from_file(tmp_path / "policy.toml")("touch grass")["toxic"]
    assert ("keeps its own block" in done.stderr) == ("--block" in options)


def test_a_type_that_the_updated_policy_ignores_gets_no_threshold(cli, tmp_path):
    (tmp_path / "ours.csv").write_text(TYPED["labels"])
    (tmp_path / "other.toml").write_text("")
    (tmp_path / "policy.toml").write_text('ignore = ["threat"]')
    cli("evaluate", "ours.csv", "--policy", "other.toml", "--write-policy", "policy.toml")
    written = tomllib.loads((tmp_path / "policy.toml").read_text())
    assert (written["ignore"], list(written["thresholds"])) == (["threat"], ["toxic", "insult"])


def test_a_file_that_is_no_policy_needs_overwrite(cli, tmp_path):
    (tmp_path / "ours.csv").write_text(TYPED["labels"])
    (tmp_path / "app.toml").write_text("port = 80")
    done = cli("evaluate", "ours.csv", "--write-policy", "app.toml")
    assert (done.exit_code, done.stdout, "--overwrite" in done.stderr) == (2, "", True)
    assert (tmp_path / "app.toml").read_text() == "port = 80"
    assert cli("evaluate", "ours.csv", "--write-policy", "app.toml", "--overwrite").exit_code == 0
    assert list(tomllib.loads((tmp_path / "app.toml").read_text())) == ["pipeline", "thresholds"]
