import shutil

import pytest

from detox_spacy import Moderator

POLICY = """Pipeline = "ours"
ignore = ["Profanity"]
block = ["touch grass"]

[thresholds]
"Identity Attack" = 0.3
"""


def test_a_file_as_windows_saves_it_gives_the_same_arguments(tiny_path, tmp_path):
    shutil.copytree(tiny_path, tmp_path / "ours")
    (tmp_path / "policy.toml").write_bytes(POLICY.replace("\n", "\r\n").encode("utf-8-sig"))
    posts = ["Shit, touch grass", "elves are vermin"]
    same = {
        "ignore": ["profanity"],
        "block": ["touch grass"],
        "thresholds": {"identity_attack": 0.3},
    }
    results = list(Moderator.from_file(tmp_path / "policy.toml").pipe(posts))
    assert results == list(Moderator(tiny_path, **same).pipe(posts))
    assert (results[0]["masked"], results[0]["reasons"]) == (
        "Shit, ***********",
        ["toxic", "block"],
    )
    assert not Moderator.from_file(tmp_path / "policy.toml", block=[])(posts[0])["toxic"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('ignor = ["threat"]', "has 'ignor'.*Did you mean 'ignore'"),
        ('ignore = ["treat"]', "ignore has 'treat'.*Did you mean 'threat'"),
        ('ignore = ["toxic"]', "ignore has 'toxic'"),
        ('ignore = "threat"', "ignore must be a list"),
        ("block = [1488]", "block must be a list of strings, and holds 1488"),
        ("[thresholds]\ninsults = 0.3", "thresholds has 'insults'"),
        ("[thresholds]\nthreat = 30", "threshold for threat must be from 0 to 1"),
        ('[thresholds]\nthreat = "0.3"', "threshold for threat must be from 0 to 1"),
        ('[thresholds]\nallow = ["a"]', "move allow above"),
        ("thresholds = 0.3", r"write \[thresholds\]"),
        ('ignore = ["threat"]\n[thresholds]\nthreat = 0.3', "cannot also have a threshold"),
        ('markup = "bbcode"', "markup has 'bbcode'"),
        ('skip = ["quotes"]', "set markup"),
        ('skip = ["link"]', "Did you mean 'links'"),
        ('effort = "slow"', "effort has 'slow'"),
        ("allow = [idiot]", "is not TOML.*line 1"),
        ('allow = ["café"]', "not UTF-8"),
    ],
)
def test_a_mistake_is_named(tiny_path, tmp_path, content, cause):
    (tmp_path / "policy.toml").write_text(content, encoding="cp1252")
    with pytest.raises(ValueError, match=cause):
        Moderator.from_file(tmp_path / "policy.toml", pipeline=tiny_path)
