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
    """Gives the language that post 2 was read in, and the summary. Only English blocks its año."""
    (tmp_path / "posts.txt").write_text("\n".join(POSTS), "utf-8")
    (tmp_path / "block.txt").write_text("ano")

    def run(*options):
        done = cli("scan", "posts.txt", "--block", "block.txt", *map(str, options))
        rows = list(map(json.loads, done.stdout.splitlines()))
        assert [row["text"] for row in rows] == POSTS
        assert (done.exit_code, rows[0]["toxic"]) == (0, True)
        language = "en" if "block" in rows[1]["reasons"] else "es"
        return language, " ".join(done.stderr.split())

    return run


def test_foreign_posts_are_scored_and_counted(scan):
    read_in, summary = scan()
    assert read_in == "en"
    assert "2 posts were in a language that no loaded pipeline reads (1 es, 1 de)" in summary


def test_each_post_goes_to_its_languages_pipeline(scan, tiny_spanish_path):
    read_in, summary = scan("--pipeline", tiny_spanish_path)
    assert read_in == "es"
    assert "1 post was in a language that no loaded pipeline reads (1 de)" in summary


@pytest.mark.parametrize("language", ["en", "es-MX"])
def test_a_named_language_is_not_checked(scan, tiny_spanish_path, language):
    read_in, summary = scan("--pipeline", tiny_spanish_path, "--language", language)
    assert read_in == language[:2]
    assert "anguage" not in summary


def test_without_the_extra_the_summary_says_so(scan, tiny_spanish_path, no_detector):
    read_in, summary = scan("--pipeline", tiny_spanish_path)
    assert read_in == "en"
    assert "Languages were not checked" in summary


@pytest.mark.parametrize(
    ("option", "value", "cause"), [("--language", "es", "read only en"), ("--effort", "x", "fast")]
)
def test_what_no_pipeline_offers_is_an_error(cli, option, value, cause):
    done = cli("scan", "-", option, value, input="{}")
    assert (done.exit_code, cause in " ".join(done.stderr.split())) == (2, True)
