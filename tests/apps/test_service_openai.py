"""OpenAI's own client."""

import openai
import pytest

from detox_spacy import Moderator

from .serving import OPENAI, serving_here

KEY = "s3cret"


@pytest.fixture(scope="module")
def moderator(tiny_path):
    return Moderator(tiny_path, ignore=["profanity"], block=["touch grass"])


@pytest.fixture(scope="module")
def server(moderator):
    with serving_here(moderator, key=KEY) as server:
        yield server


@pytest.fixture(scope="module")
def client(server):
    direct = openai.DefaultHttpxClient(trust_env=False)
    with openai.OpenAI(base_url=f"{server.url}/v1", api_key=KEY, http_client=direct) as client:
        yield client


def flagged_categories(result):
    return [name for name, is_flagged in result.categories.to_dict().items() if is_flagged]


def test_a_list_gets_a_result_for_each_string(client):
    expected = {
        "Thanks for the photo": [],
        "This soup is shit": [],
        "You idiot": ["harassment"],
        "Go touch grass": ["harassment"],
        "I will kill you": ["harassment", "harassment/threatening", "violence"],
        "Elves are vermin": ["harassment", "hate"],
        "A nude photo": ["sexual"],
    }
    results = client.moderations.create(input=list(expected)).results
    assert list(map(flagged_categories, results)) == list(expected.values())
    assert [result.flagged for result in results] == list(map(bool, expected.values()))


def test_an_answer_has_the_clients_own_schema_and_the_moderators_scores(client, moderator):
    text = "I will kill you"
    answer = client.moderations.create(input=text, model="omni-moderation-latest").to_dict()
    (result,) = openai.types.ModerationCreateResponse.model_validate(answer, strict=True).results
    scores, own = result.category_scores, moderator(text)["scores"]
    assert (scores.violence, scores.hate_threatening) == (own["threat"], own["identity_attack"])
    assert len(scores.to_dict()) == 13
    applied = result.category_applied_input_types
    assert (applied.violence, applied.self_harm, scores.self_harm) == (["text"], [], 0)


def test_text_parts_are_one_input(client):
    parts = [{"type": "text", "text": text} for text in ("Hello", "you idiot")]
    assert [result.flagged for result in client.moderations.create(input=parts).results] == [True]


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ([{"type": "image_url", "image_url": {"url": "data:,"}}], "only text, and not image_url"),
        ([{"type": "text"}], "needs text"),
        ([], "at least 1"),
    ],
)
def test_what_is_not_text_gets_a_clear_error(client, given, message):
    with pytest.raises(openai.BadRequestError, match=message):
        client.moderations.create(input=given)


def test_a_wrong_key(client):
    with pytest.raises(openai.AuthenticationError, match="key is wrong"):
        client.with_options(api_key="wrong").moderations.create(input="Hello")


def test_a_pipeline_with_only_spans_judges_harassment_alone(trained):
    with serving_here(Moderator(trained)) as server:
        (result,) = server.send(OPENAI, {"input": "You are an idiot."})[1]["results"]
    judged = [name for name, types in result["category_applied_input_types"].items() if types]
    assert judged == ["harassment"]
    assert result["flagged"]
    assert result["category_scores"]["harassment"] > 0.5
