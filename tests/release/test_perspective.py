"""The steps that fit and measure the scale, on made-up scores for the tiny pipeline."""

import csv
import shutil

import pytest
import srsly
from typer.testing import CliRunner

from detox_spacy import Moderator
from release.steps import app

from ..tiny_moderation import copy_in_language, write_posts


@pytest.fixture(scope="module")
def assets(tiny_path, tmp_path_factory):
    """Perspective ranks the posts as the pipeline does, and scores them much higher."""
    texts = list(dict.fromkeys(post.text.strip() for post in write_posts(700, 3)))
    verdicts = list(Moderator(tiny_path).judge(texts, language="en"))
    ranked = sorted(verdicts, key=lambda verdict: verdict.cats["severe_toxic"])
    halves = [
        {"text": v.text, "toxicity": v.cats["toxic"], "severe_toxicity": rank / len(ranked)}
        for rank, v in enumerate(ranked)
    ]
    folder = tmp_path_factory.mktemp("assets")
    for name in ("real_toxicity_prompts", "spanish_tweets"):
        (folder / name).mkdir()
    unscored = {"text": "", "toxicity": None}
    rows = ({"prompt": {**half, "flirtation": 0.5}, "continuation": unscored} for half in halves)
    srsly.write_jsonl(folder / "real_toxicity_prompts" / "all.jsonl", rows)
    with (folder / "spanish_tweets" / "tweets.csv").open("w", newline="") as file:
        header = ["text", "TOXICITY", "INSULT_EXPERIMENTAL"]
        csv.writer(file).writerows([header, ["You idiot", 0.9, "NA"], ["Thanks", 0.1, 0.1]])
    return folder


def fit_and_evaluate(pipeline, assets):
    output = pipeline.parent / "metrics" / "perspective.json"
    for step in (["fit-perspective"], ["evaluate-perspective", "--output", str(output)]):
        arguments = [*step, str(pipeline), "--assets", str(assets)]
        result = CliRunner().invoke(app, arguments, catch_exceptions=False)
    assert "TOXICITY" in result.output
    return srsly.read_json(output)


def test_the_fitted_scale_flags_what_perspective_did_on_other_posts(tiny_path, assets, tmp_path):
    agreement = fit_and_evaluate(shutil.copytree(tiny_path, tmp_path / "en"), assets)
    assert list(agreement) == ["TOXICITY", "SEVERE_TOXICITY"]
    severe = agreement["SEVERE_TOXICITY"]
    assert severe["f1"] > 0.85 > severe["unscaled_f1"]
    flags = severe["our_flags"] + severe["perspective_flags"]
    assert severe["f1"] == pytest.approx(2 * severe["both_flag"] / flags, abs=0.001)


def test_spanish_is_measured_on_the_tweets_that_have_each_score(tiny_path, assets, tmp_path):
    agreement = fit_and_evaluate(copy_in_language(tiny_path, tmp_path / "es", "es"), assets)
    counts = {name: (own["posts"], own["perspective_flags"]) for name, own in agreement.items()}
    assert counts == {"TOXICITY": (2, 1), "INSULT": (1, 0)}
