import json
import subprocess
import sys

import pytest

POST = "Good article, but the author is an idiot."


def test_help_does_not_import_spacy():
    command = [sys.executable, "-X", "importtime", "-m", "detox_spacy.apps.cli", "scan", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "Usage" in done.stdout
    assert not {line.split()[-1] for line in done.stderr.splitlines()} & {"spacy", "numpy"}


def test_it_shows_the_spans_their_types_and_the_verdict(cli):
    done = cli("check", POST)
    assert done.exit_code == 0
    assert done.stdout.startswith("Good article, but the author is an [idiot].\n")
    assert "idiot  insult" in done.stdout
    assert done.stdout.splitlines()[-1] == "Verdict: toxic"


def test_json_from_standard_input_matches_the_library(cli, tiny):
    result = json.loads(cli("check", "--json", input=f"😀 {POST}\n").stdout)
    doc = tiny(f"😀 {POST}")
    (span,) = doc.spans["toxic"]
    assert result["scores"] == pytest.approx(doc.cats, abs=1e-4)
    assert result["spans"] == [
        {
            "start": 37,
            "end": 42,
            "text": "idiot",
            "label": "insult",
            "score": pytest.approx(doc.spans["toxic"].attrs["scores"][0], abs=1e-4),
            "severity": pytest.approx(span._.severity, abs=1e-4),
        }
    ]


def test_lists_from_files_and_the_exit_status(cli, tmp_path):
    (tmp_path / "allow.txt").write_bytes(b"\xef\xbb\xbfIdiot\r\n\r\n")
    (tmp_path / "block.txt").write_text(" good article \n")
    lists = ("--allow", "allow.txt", "--block", "block.txt")
    done = cli("check", POST, "--mask", "--fail-on-toxic", *lists)
    assert (done.stdout, done.exit_code) == ("************, but the author is an idiot.\n", 1)
    done = cli("check", "A rather silly idea.", "--mask", "--fail-on-toxic", "--threshold", "1")
    assert (done.stdout, done.exit_code) == ("A rather silly idea.\n", 0)


@pytest.mark.parametrize("option", [(), ("--mask",), ("--json",)])
def test_control_characters_and_markup_stay_text(cli, option):
    output = cli("check", "\x1b[2J \x9b \x07 \u202e \r [bold]:smile: idiot", *option).stdout
    assert all(line.isprintable() for line in output.split("\n"))
    assert "\\u001b[2J" in output
    assert "[bold]:smile:" in output


@pytest.mark.parametrize(("no_color", "coloured"), [("", True), ("1", False)])
def test_no_color(cli, no_color, coloured):
    environment = {"FORCE_COLOR": "1", "TERM": "xterm", "NO_COLOR": no_color}
    assert ("\x1b" in cli("check", POST, env=environment).stdout) == coloured


def test_a_saved_tagger_without_post_scores(cli, trained, tmp_path):
    trained.to_disk(tmp_path / "mine")
    result = json.loads(cli("check", "You are an idiot.", "--json", "--pipeline", "mine").stdout)
    assert (result["toxic"], result["scores"], result["spans"][0]["severity"]) == (True, {}, None)


@pytest.mark.parametrize(
    ("arguments", "stdin", "cause"),
    [
        (("Hi", "--pipeline", "absent"), None, "absent"),
        (("Hi", "--pipeline", "blank:en"), None, "neither toxic spans nor"),
        (("Hi", "--block", "absent.txt"), None, "absent.txt"),
        ((), b"caf\xe9", "not Unicode text"),
        pytest.param((), b"a" * 500_000, "100,000", id="long"),
    ],
)
def test_errors_name_the_cause(cli, arguments, stdin, cause):
    done = cli("check", *arguments, input=stdin)
    assert (done.exit_code, done.stdout) == (2, "")
    assert cause in done.stderr
