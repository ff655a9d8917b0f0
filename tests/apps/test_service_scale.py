"""Perspective's route, with pipelines that hold a map to its scale."""

import shutil

import pytest
import spacy
import srsly

from detox_spacy import Moderator
from detox_spacy.apps.service.app import create_app
from detox_spacy.spans.norms import Norms
from detox_spacy.training.adapting.adaptation import save_adapted

from .serving import OWN, PERSPECTIVE, serving_here

POST = "What an idiot"


def with_scale(pipeline, folder, scale):
    meta = shutil.copytree(pipeline, folder) / "meta.json"
    srsly.write_json(meta, srsly.read_json(meta) | {"perspective_scale": scale})
    return folder


def one_level(level, **ours):
    return {"version": 1, "levels": [level], "ours": {k: [score] for k, score in ours.items()}}


def analyze(server, text=POST, threshold=0, **fields):
    wanted = {k: {"scoreThreshold": threshold} for k in ("TOXICITY", "SEVERE_TOXICITY", "INSULT")}
    body = {"comment": {"text": text}, "requestedAttributes": wanted, **fields}
    return server.send(PERSPECTIVE, body)[1]["attributeScores"]


def summaries(*args, **fields):
    return {name: own["summaryScore"]["value"] for name, own in analyze(*args, **fields).items()}


@pytest.fixture(scope="module")
def plain(tiny_path):
    return next(Moderator(tiny_path).judge([POST]))


@pytest.fixture(scope="module")
def scaled_path(tiny_path, plain, tmp_path_factory):
    """POST's two scores stand for 0.6."""
    scale = one_level(0.6, **{label: plain.cats[label] for label in ("toxic", "severe_toxic")})
    return with_scale(tiny_path, tmp_path_factory.mktemp("scale") / "en", scale)


@pytest.fixture(scope="module")
def server(scaled_path):
    with serving_here(Moderator(scaled_path, block=["soup"], foreign="flag")) as server:
        yield server


def test_only_perspectives_route_is_scaled_and_only_where_there_is_a_map(server, plain):
    scores = plain.to_result()["scores"]
    assert scores["severe_toxic"] < 0.5 < 0.7 < scores["toxic"]
    assert summaries(server) == {
        "TOXICITY": 0.6,
        "SEVERE_TOXICITY": 0.6,
        "INSULT": scores["insult"],
    }
    assert server.send(OWN, {"text": POST})[1]["scores"] == scores


def test_thresholds_and_spans_are_on_the_same_scale(server, plain):
    assert "SEVERE_TOXICITY" in analyze(server, threshold=0.6)
    assert list(analyze(server, threshold=0.61)) == ["INSULT"]
    (span,) = analyze(server, spanAnnotations=True)["TOXICITY"]["spanScores"]
    assert 0 < span["score"]["value"] < round(plain.spans[0]["score"], 4)


@pytest.mark.parametrize("text", ["Lovely soup", "Спасибо за прекрасную фотографию"])
def test_a_blocked_word_and_a_flagged_language_still_score_1(server, text):
    scores = analyze(server, text, spanAnnotations=True)["TOXICITY"]
    assert scores["summaryScore"]["value"] == scores["spanScores"][0]["score"]["value"] == 1


def test_each_pipeline_has_its_own_scale_and_the_worst_stands(
    scaled_path, tiny_spanish_path, plain, tmp_path
):
    scale = one_level(0.7, toxic=plain.cats["toxic"], severe_toxic=0.99)
    spanish = with_scale(tiny_spanish_path, tmp_path / "es", scale)
    with serving_here(Moderator([scaled_path, spanish])) as server:
        english, spanish = (summaries(server, languages=[code]) for code in ("en", "es"))
        both = summaries(server)
    assert spanish["SEVERE_TOXICITY"] < english["SEVERE_TOXICITY"] == both["SEVERE_TOXICITY"]
    assert english["TOXICITY"] < spanish["TOXICITY"] == both["TOXICITY"]


def test_an_adapted_pipeline_keeps_its_scale(scaled_path, tmp_path):
    save_adapted(str(scaled_path), Norms(), tmp_path / "adapted")
    adapted, original = (spacy.load(path).meta for path in (tmp_path / "adapted", scaled_path))
    assert adapted["perspective_scale"] == original["perspective_scale"]


@pytest.mark.parametrize(
    ("scale", "message"),
    [
        ({"version": 2, "ours": "another shape"}, "format 2.*Upgrade"),
        ({"levels": [0.1, 0.2], "ours": {"toxic": [0.5, 0.4]}}, "damaged.*rising order"),
        ({"levels": [0.1, 0.2], "ours": {"toxic": [0.5]}}, "damaged.*each level"),
        (one_level(80, toxic=0.5), "damaged"),
        ("none", "damaged"),
    ],
)
def test_a_later_or_damaged_scale_is_refused_at_the_start(tiny_path, tmp_path, scale, message):
    moderator = Moderator(with_scale(tiny_path, tmp_path / "pipeline", scale))
    with pytest.raises(ValueError, match=message):
        create_app(moderator, max_requests=1)
