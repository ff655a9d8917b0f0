"""The service's own routes, and what all routes share."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from detox_spacy import Moderator

from .serving import OPENAI, OWN, PERSPECTIVE, serving_here

POST = "😀😀 What an idiot."


@pytest.fixture(scope="module")
def server(tiny_path):
    with serving_here(Moderator(tiny_path)) as server:
        yield server


def test_one_text_or_a_batch_gives_the_command_lines_result(server, cli):
    expected = json.loads(cli("check", POST, "--json").stdout)
    assert server.send(OWN, {"text": POST}) == (200, expected)
    empty, toxic = server.send(OWN, {"texts": ["", POST]})[1]["results"]
    assert (empty["toxic"], toxic) == (False, expected)


@pytest.mark.parametrize(
    ("bad", "error"),
    [
        (b"null", "is missing"),
        (b"7", "must be text, not int"),
        (b'["idiot"]', "must be text, not list"),
        (rb'"cut \ud83d"', "lone surrogate"),
        (b'"caf\xe9"', "undecoded byte"),
        pytest.param(b'"%s"' % (b"a" * 100_001), "the limit is 100,000", id="long"),
    ],
)
def test_a_bad_post_in_a_batch_gets_an_error_of_its_own(server, bad, error):
    status, answer = server.send(OWN, b'{"texts": ["Thanks", %s, "You idiot"]}' % bad)
    assert (status, [r["toxic"] for r in answer["results"]]) == (200, [False, None, True])
    assert error in answer["results"][1]["error"]


def test_concurrent_clients_each_get_their_own_result(server):
    def masked(i):
        results = server.send(OWN, {"texts": [f"Post {i}"] * (i % 3)})[1]["results"]
        return [result["masked"] for result in results]

    with ThreadPoolExecutor(16) as pool:
        assert list(pool.map(masked, range(60))) == [[f"Post {i}"] * (i % 3) for i in range(60)]


def test_openapi_names_the_unit_of_offsets(server):
    document = server.send("/openapi.json")[1]
    span = document["components"]["schemas"]["ToxicSpan"]
    assert "code points" in span["properties"]["start"]["description"]
    body = document["paths"][OWN]["post"]["requestBody"]["content"]["application/json"]["schema"]
    assert list(body["properties"]) == ["text", "texts", "thresholds", "ignore", "language"]
    assert "$defs" not in json.dumps(document)


@pytest.mark.parametrize("path", [OWN, PERSPECTIVE, OPENAI, "/batch"])
@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"{oops",
        b"[]",
        b"{}",
        b"\xff\xfe",
        rb'{"text": "\ud83d"}',
        rb'{"comment": {"text": "\ud83d"}, "requestedAttributes": {"TOXICITY": {}}}',
        rb'{"\udc00": 1}',
        rb'{"texts": ["a"], "language": "\udc00"}',
        rb'{"texts": ["a"], "ignore": ["\udc00"]}',
        b'{"text": 7, "comment": "hi"}',
        pytest.param(b"[" * 100_000, id="deep"),
        pytest.param({"texts": ["a"] * 101}, id="large batch"),
        pytest.param({"text": "a" * 100_001}, id="long"),
    ],
)
def test_a_bad_body_gets_a_400(server, path, body):
    status, answer = server.send(path, body)
    assert (status, answer["error"]["status"]) == (400, "INVALID_ARGUMENT")


def test_a_large_body_is_refused_before_it_has_arrived(server):
    assert server.send(OWN, b"", **{"Content-Length": "1000001"})[0] == 413
    connection = server.connect()
    connection.putrequest("POST", OWN)
    connection.putheader("Transfer-Encoding", "chunked")
    connection.endheaders(b"%x\r\n%s\r\n" % (1_000_001, b" " * 1_000_001))
    assert connection.getresponse().status == 413
    connection.close()


@pytest.mark.parametrize("padding", [0, 6000], ids=["short", "long"])
def test_a_requests_policy_holds_for_that_request_alone(server, tiny_path, padding):
    text = "This soup is shit." + " " * padding
    policy = {"thresholds": {"sexual": 0}, "ignore": ["profanity"]}
    amended = server.send(OWN, {"text": text, **policy})[1]
    assert amended == Moderator(tiny_path, **policy)(text)
    assert (amended["reasons"], amended["spans"]) == (["sexual"], [])
    assert "profanity" in server.send(OWN, {"text": text})[1]["reasons"]


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"thresholds": {"threat": 2}}, "threshold for threat"),
        ({"thresholds": {"threat": float("nan")}}, "threshold for threat"),
        ({"thresholds": {"treat": 0.5}}, "Did you mean 'threat'"),
        ({"ignore": "insult"}, "ignore"),
        ({"language": "fr"}, "reads en, and not fr"),
    ],
)
def test_a_bad_setting_is_named(server, fields, message):
    status, answer = server.send(OWN, {"text": POST, **fields})
    assert status == 400
    assert message in answer["error"]["message"]


def test_openapi_describes_the_errors_of_every_post(server):
    document = server.send("/openapi.json")[1]
    posts = [path["post"] for path in document["paths"].values() if "post" in path]
    assert len(posts) == 5
    for post in posts:
        assert set(post["responses"]) == {"200", "400", "401", "408", "413", "429", "500"}
    described = document["components"]["schemas"]["Error"]["properties"]
    assert list(server.send(OWN, b"{}")[1]["error"]) == list(described)


def test_the_health_check_answers_head(server):
    response, content = server.fetch("/healthz", None, "HEAD")
    assert (response.status, content) == (200, "")


def test_metrics_count_requests_and_posts_and_hold_no_text(server):
    def read():
        return [
            server.metric("detox_requests_total", route=OWN, status="200"),
            server.metric("detox_request_seconds_count", route=OWN),
            server.metric("detox_posts_total", verdict="toxic"),
            server.metric("detox_requests_total", route="other", status="404"),
        ]

    before = read()
    server.send(OWN, {"texts": ["A private idiot", "A moron", "Thanks"]})
    server.send("/private?key=private")
    assert [now - then for now, then in zip(read(), before, strict=True)] == [1, 1, 2, 1]
    assert "private" not in server.fetch("/metrics")[1]


def test_other_origins_are_not_allowed_by_default(server):
    response, _ = server.fetch(OWN, {"text": POST}, Origin="https://example.com")
    assert response.getheader("Access-Control-Allow-Origin") is None


@pytest.mark.parametrize(
    "option", [("--cors", "*"), ("--cors", "https://example.com/page"), ("--public-url", "detox")]
)
def test_a_bad_url_stops_the_command(cli, option):
    result = cli("serve", *option)
    assert result.exit_code == 2
    assert f"{option[0]} takes" in result.stderr
