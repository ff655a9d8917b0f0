import json

import pytest

POSTS = [
    "I think that you are an idiot",
    "No me gusta nada lo que dices este año",
    "Ich habe keine Ahnung, wovon du da eigentlich redest",
    "gg ez",
]


@pytest.fixture
def scan(cli, tmp_path):
    """Gives the exit status and each row's verdict. Only English blocks the second post's año."""
    (tmp_path / "posts.txt").write_text("\n".join(POSTS), "utf-8")
    (tmp_path / "block.txt").write_text("ano\nidiot")

    def run(*options):
        done = cli(
            "scan", "posts.txt", "--block", "block.txt", "--threshold", "1", *map(str, options)
        )
        rows = list(map(json.loads, done.stdout.splitlines()))
        assert [row["text"] for row in rows] == POSTS
        assert all((row["toxic"] is None) == (" is in de" in (row["error"] or "")) for row in rows)
        return done.exit_code, [row["toxic"] for row in rows]

    return run


def test_a_foreign_post_counts_as_an_error_unless_the_policy_says_otherwise(scan):
    assert scan() == (3, [True, True, None, False])
    assert scan("--foreign", "pass") == (0, [True, True, False, False])
    assert scan("--foreign", "flag") == (0, [True, True, True, False])


def test_each_post_goes_to_its_languages_pipeline(scan, tiny_spanish_path):
    assert scan("--pipeline", tiny_spanish_path) == (3, [True, False, None, False])


@pytest.mark.parametrize("language", ["en", "es-MX"])
def test_a_named_language_is_not_checked(scan, tiny_spanish_path, language):
    outcome = scan("--pipeline", tiny_spanish_path, "--language", language)
    assert outcome == (0, [True, language == "en", False, False])


@pytest.mark.parametrize(
    ("option", "value", "cause"), [("--language", "es", "read only en"), ("--effort", "x", "fast")]
)
def test_what_no_pipeline_offers_is_an_error(cli, option, value, cause):
    done = cli("scan", "-", option, value, input="{}")
    assert (done.exit_code, cause in " ".join(done.stderr.split())) == (2, True)
