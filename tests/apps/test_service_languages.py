"""The command with two pipelines. Only the second blocks a word, which shows who read a post."""

import pytest
import spacy

from .serving import OPENAI, OWN, PERSPECTIVE, serving

ENGLISH = "Thanks for the photo of the ole soup, which was lovely"
SPANISH = "Muchas gracias por la foto de la sopa, que estaba muy rica, ole"
GERMAN = "Vielen Dank für das schöne Foto von der Suppe, die wirklich sehr gut war"


@pytest.fixture(scope="module")
def server(program, tiny_path, tmp_path_factory):
    settings = {"nlp.lang": "es", "components.detox_span_mapper.block": ["ole"]}
    spacy.load(tiny_path, config=settings).to_disk(spanish := tmp_path_factory.mktemp("es"))
    with serving(
        program, "--pipeline", tiny_path, "--pipeline", spanish, "--threshold", "1"
    ) as server:
        yield server


def analyze(server, text, languages=()):
    body = {"comment": {"text": text}, "requestedAttributes": {"TOXICITY": {}}}
    return server.send(PERSPECTIVE, {**body, "languages": languages})[1]


@pytest.mark.parametrize(
    ("text", "named", "used", "detected"),
    [
        (ENGLISH, ["es-MX"], "es-MX", "es-MX"),
        (SPANISH, ["en"], "en", "en"),
        (ENGLISH, [], "en", "en"),
        (SPANISH, [], "es", "es"),
        (GERMAN, ["en"], "en", "en"),
    ],
)
def test_perspectives_languages_or_the_text_picks_the_pipeline(server, text, named, used, detected):
    answer = analyze(server, text, named)
    is_blocked = answer["attributeScores"]["TOXICITY"]["summaryScore"]["value"] == 1
    assert is_blocked == used.startswith("es")
    assert (answer["languages"], answer["detectedLanguages"]) == ([used], [detected])


def test_naming_a_language_that_no_pipeline_reads_is_an_error(server):
    (detail,) = analyze(server, GERMAN, ["de"])["error"]["details"]
    assert detail["languageNotSupportedByAttributeError"]["requestedLanguages"] == ["de"]


def test_perspective_refuses_a_comment_that_no_pipeline_reads(server):
    error = analyze(server, GERMAN)["error"]
    assert error["message"] == "Attribute TOXICITY does not support request languages: de"
    (detail,) = error["details"]
    assert detail["errorType"] == "LANGUAGE_NOT_SUPPORTED_BY_ATTRIBUTE"
    assert detail["languageNotSupportedByAttributeError"]["detectedLanguages"] == ["de"]


def test_openais_route_refuses_it_too(server):
    status, answer = server.send(OPENAI, {"input": [ENGLISH, GERMAN]})
    assert status == 400
    assert answer["error"]["message"].startswith("input.1: the post is in de")


def test_each_text_of_a_batch_has_its_own_language_unless_one_is_named(server):
    def blocked(**fields):
        results = server.send(OWN, {"texts": [SPANISH, ENGLISH, GERMAN, SPANISH], **fields})[1]
        return [result["toxic"] for result in results["results"]]

    foreign = server.metric("detox_foreign_posts_total")
    assert blocked() == [True, False, None, True]
    assert blocked(language="es") == [True, True, False, True]
    assert server.metric("detox_foreign_posts_total") == foreign + 1
    results = server.send(OPENAI, {"input": [ENGLISH, SPANISH]})[1]["results"]
    assert [result["flagged"] for result in results] == [False, True]
