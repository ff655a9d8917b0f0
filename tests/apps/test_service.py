import json
from concurrent.futures import ThreadPoolExecutor

import httplib2
import pytest
from googleapiclient import discovery
from googleapiclient.errors import HttpError
from playwright.sync_api import expect

from .serving import serving

OWN = "/v1/analyze"
PERSPECTIVE = "/v1alpha1/comments:analyze"
POST = "😀😀 What an idiot."


@pytest.fixture(scope="module")
def server(program, tiny_path):
    with serving(program, "--pipeline", tiny_path) as server:
        yield server


@pytest.fixture(scope="module")
def analyze(server):
    client = discovery.build(
        "commentanalyzer",
        "v1alpha1",
        developerKey="any",
        discoveryServiceUrl=f"{server.url}/$discovery/rest?version=v1alpha1",
        static_discovery=False,
        http=httplib2.Http(proxy_info=None),
    )

    def analyze(text=POST, attributes=("TOXICITY",), **fields):
        wanted = attributes if isinstance(attributes, dict) else {name: {} for name in attributes}
        body = {"comment": {"text": text}, "requestedAttributes": wanted, **fields}
        return client.comments().analyze(body=body).execute()

    return analyze


def test_one_text_or_a_batch_gives_the_command_lines_result(server, cli):
    expected = json.loads(cli("check", POST, "--json").stdout)
    assert server.send(OWN, {"text": POST}) == (200, expected)
    empty, toxic = server.send(OWN, {"texts": ["", POST]})[1]["results"]
    assert (empty["toxic"], toxic) == (False, expected)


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
    assert list(body["properties"]) == ["text", "texts"]
    assert "$defs" not in json.dumps(document)


@pytest.mark.parametrize("path", [OWN, PERSPECTIVE])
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


def test_googles_client_gets_spans_in_utf16_code_units(analyze):
    names = ["TOXICITY", "INSULT", "PROFANITY", "THREAT", "IDENTITY_ATTACK"]
    answer = analyze(POST, names, spanAnnotations=True, languages=["en-GB"], clientToken="t")
    scores = answer["attributeScores"]
    assert list(scores) == names
    assert (
        scores["INSULT"]["summaryScore"]["value"] > 0.5 > scores["THREAT"]["summaryScore"]["value"]
    )
    (span,) = scores["INSULT"]["spanScores"]
    assert POST.encode("utf-16-le")[2 * span["begin"] : 2 * span["end"]] == "idiot".encode(
        "utf-16-le"
    )
    assert (scores["TOXICITY"]["spanScores"], scores["THREAT"]["spanScores"]) == ([span], [])
    assert (answer["languages"], answer["clientToken"]) == (["en-GB"], "t")


def test_without_span_annotations_one_span_covers_the_comment(analyze):
    context = {"entries": [{"text": "Earlier"}]}
    scores = analyze(doNotStore="true", context=context, languages=None)["attributeScores"][
        "TOXICITY"
    ]
    assert scores["spanScores"] == [{"begin": 0, "end": 19, "score": scores["summaryScore"]}]
    assert scores["summaryScore"]["type"] == "PROBABILITY"


def test_snake_case_thresholds_and_dropped_attributes(server, analyze):
    snake = {
        "comment": {"text": POST},
        "requested_attributes": {
            "INSULT": {},
            "THREAT": {"score_threshold": 0.5},
            "SEVERE_TOXICITY": {},
        },
        "drop_unsupported_attributes": True,
        "span_annotations": True,
        "do_not_store": True,
        "client_token": "t",
    }
    attributes = {"INSULT": {}, "THREAT": {"scoreThreshold": 0.5}}
    expected = analyze(POST, attributes, spanAnnotations=True, clientToken="t")
    assert list(expected["attributeScores"]) == ["INSULT"]
    assert server.send(PERSPECTIVE, snake) == (200, expected)
    assert "attributeScores" not in analyze(languages=["fr"], dropUnsupportedAttributes=True)


@pytest.mark.parametrize(
    ("fields", "kind", "message"),
    [
        ({"text": ""}, "COMMENT_EMPTY", "non-empty"),
        ({"text": "é" * 10_241}, "COMMENT_TOO_LONG", "too long"),
        ({"attributes": []}, "NO_REQUESTED_ATTRIBUTES", "Missing"),
        ({"attributes": ["SEVERE_TOXICITY"]}, "INVALID_REQUEST", "SEVERE_TOXICITY"),
        ({"attributes": {"INSULT": {"scoreType": "RAW"}}}, "INVALID_REQUEST", "RAW"),
        ({"languages": ["en", "fr"]}, "LANGUAGE_NOT_SUPPORTED_BY_ATTRIBUTE", "languages: fr"),
    ],
)
def test_errors_have_googles_shape(analyze, fields, kind, message):
    with pytest.raises(HttpError) as raised:
        analyze(**fields)
    assert (raised.value.status_code, raised.value.error_details[0]["errorType"]) == (400, kind)
    assert message in raised.value.reason


def test_the_page_by_keyboard_alone(server, page):
    page.goto(server.url)
    expect(page.get_by_label("Type a post")).to_be_focused()
    page.keyboard.type("😀 <b>hi</b> 👩‍👩‍👧 what an idiot")
    expect(page.locator("#marked")).to_have_text("😀 <b>hi</b> 👩‍👩‍👧 what an idiot")
    expect(page.locator("mark")).to_have_text(["idiot"])
    expect(page.get_by_role("status")).to_have_text("Toxic, with 1 span.")
    expect(page.locator("#spans td").nth(1)).to_have_text("insult")
    page.keyboard.press("Control+A")
    page.keyboard.type("Thanks")
    expect(page.get_by_role("status")).to_have_text("Not toxic.")
