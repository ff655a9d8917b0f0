"""One policy file, and the same answer from every way in."""

import json

import srsly

from detox_spacy import BatchAnalyzer, Moderator

from .serving import serving

POLICY = """ignore = ["profanity"]
block = ["touch grass"]
markup = "markdown"
skip = ["quotes"]

[thresholds]
toxic = 1
threat = 0.3
"""
POSTS = ["Shit, I will **kill** you", "> kill\n\nThanks", "Touch grass", "You idiot", ""]


def test_every_way_in_agrees(cli, program, tiny_path, tmp_path):
    (policy := tmp_path / "policy.toml").write_text(POLICY)
    expected = list(Moderator.from_file(policy, pipeline=tiny_path).pipe(POSTS))
    assert [r["reasons"] for r in expected] == [["threat"], [], ["toxic", "block"], [], []]

    checked = (cli("check", post, "--json", "--policy", "policy.toml").stdout for post in POSTS)
    assert list(map(json.loads, checked)) == expected
    srsly.write_jsonl(tmp_path / "posts.jsonl", [{"text": post} for post in POSTS])
    rows = map(
        json.loads, cli("scan", "posts.jsonl", "--policy", "policy.toml").stdout.splitlines()
    )
    assert [{name: row[name] for name in expected[0]} for row in rows] == expected
    batch = BatchAnalyzer(str(tiny_path), policy=policy)({"text": POSTS})
    assert list(map(json.loads, batch["result"])) == expected
    with serving(program, "--pipeline", tiny_path, "--policy", policy) as server:
        assert server.send("/v1/analyze", {"texts": POSTS}) == (200, {"results": expected})


def test_flags_override_the_file(cli, tmp_path):
    (tmp_path / "policy.toml").write_text(POLICY)
    (tmp_path / "block.txt").write_text("soup")
    options = ("--policy", "policy.toml", "--threshold", "0.5", "--block", "block.txt")
    done = cli("check", "Shit, touch grass soup, you idiot", "--mask", *options)
    assert done.stdout == "Shit, touch grass ****, you *****\n"
