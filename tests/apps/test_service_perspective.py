"""Google's own client, and requests in the shapes that other clients' sources give."""

import gzip
import json

import httplib2
import pytest
from googleapiclient import discovery
from googleapiclient.errors import HttpError

from detox_spacy import Moderator

from .serving import OWN, PERSPECTIVE, serving_here

POST = "😀😀 What an idiot."
THREAT = "I will kill you"
KEY = "s3cret"
ANALYZE = f"{PERSPECTIVE}?key={KEY}"


@pytest.fixture(scope="module")
def server(tiny_path):
    with serving_here(Moderator(tiny_path), key=KEY) as server:
        yield server


def build_client(server, key=KEY):
    return discovery.build(
        "commentanalyzer",
        "v1alpha1",
        developerKey=key,
        discoveryServiceUrl=f"{server.url}/$discovery/rest?version=v1alpha1",
        static_discovery=False,
        http=httplib2.Http(proxy_info=None),
    )


def make_body(text=POST, attributes=("TOXICITY",), **fields):
    wanted = attributes if isinstance(attributes, dict) else {name: {} for name in attributes}
    return {"comment": {"text": text}, "requestedAttributes": wanted, **fields}


def summaries(answer):
    return {name: s["summaryScore"]["value"] for name, s in answer["attributeScores"].items()}


@pytest.fixture(scope="module")
def client(server):
    with build_client(server) as client:
        yield client


@pytest.fixture(scope="module")
def analyze(client):
    return lambda *args, **kw: client.comments().analyze(body=make_body(*args, **kw)).execute()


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
            "FLIRTATION": {},
        },
        "drop_unsupported_attributes": True,
        "span_annotations": True,
        "do_not_store": True,
        "client_token": "t",
    }
    attributes = {"INSULT": {}, "THREAT": {"scoreThreshold": 0.5}}
    expected = analyze(POST, attributes, spanAnnotations=True, clientToken="t")
    assert list(expected["attributeScores"]) == ["INSULT"]
    assert server.send(ANALYZE, snake) == (200, expected)
    assert analyze(languages=["fr"], dropUnsupportedAttributes=True)["attributeScores"] == {}


@pytest.mark.parametrize(
    ("fields", "kind", "message"),
    [
        ({"text": ""}, "COMMENT_EMPTY", "non-empty"),
        ({"text": "é" * 10_241}, "COMMENT_TOO_LONG", "too long"),
        ({"attributes": []}, "NO_REQUESTED_ATTRIBUTES", "Missing"),
        ({"attributes": ["FLIRTATION"]}, "INVALID_REQUEST", "FLIRTATION"),
        ({"attributes": {"INSULT": {"scoreType": "RAW"}}}, "INVALID_REQUEST", "RAW"),
        ({"attributes": [f"TOXICITY@{i}" for i in range(5)]}, "INVALID_REQUEST", "at most 4"),
        ({"languages": ["de", "fr"]}, "LANGUAGE_NOT_SUPPORTED_BY_ATTRIBUTE", "languages: de, fr"),
    ],
)
def test_errors_have_googles_shape(analyze, fields, kind, message):
    with pytest.raises(HttpError) as raised:
        analyze(**fields)
    assert (raised.value.status_code, raised.value.error_details[0]["errorType"]) == (400, kind)
    assert message in raised.value.reason


def test_each_name_of_an_attribute_gets_its_score_under_that_name(server, analyze):
    labels = {
        "SEVERE_TOXICITY": "severe_toxic",
        "SEVERE_TOXICITY_EXPERIMENTAL": "severe_toxic",
        "SEXUALLY_EXPLICIT": "sexual",
        "TOXICITY_FAST": "toxic",
        "TOXICITY@6": "toxic",
        "INSULT_EXPERIMENTAL@2": "insult",
        "OBSCENE": "profanity",
    }
    text = "A nude photo, you idiot"
    scores = server.send(f"{OWN}?key={KEY}", {"text": text})[1]["scores"]
    assert scores["sexual"] > 0.5 > scores["severe_toxic"]
    assert summaries(analyze(text, list(labels))) == {
        k: scores[label] for k, label in labels.items()
    }


def test_an_older_pipeline_names_the_score_that_it_lacks(trained):
    with serving_here(Moderator(trained)) as server:
        status, answer = server.send(PERSPECTIVE, make_body(attributes=["SEVERE_TOXICITY"]))
    assert status == 400
    assert "gives no severe_toxic score" in answer["error"]["message"]


def test_discourses_request(server):
    body = {
        "comment": {"text": THREAT},
        "doNotStore": True,
        "sessionId": "https://forum.example.com_7",
        "requestedAttributes": {"SEVERE_TOXICITY": {"scoreType": "PROBABILITY"}},
    }
    assert summaries(server.send(ANALYZE, body)[1])["SEVERE_TOXICITY"] > 0.5


def test_defenders_request(server):
    names = ["TOXICITY", "SEVERE_TOXICITY", "IDENTITY_ATTACK", "INSULT", "PROFANITY", "THREAT"]
    scores = summaries(server.send(ANALYZE, make_body(THREAT, names, doNotStore=True))[1])
    assert list(scores) == names
    assert scores["THREAT"] > 0.5 > scores["PROFANITY"]


def test_corals_request_and_its_feedback(server):
    answer = server.send(ANALYZE, make_body(doNotStore=True, languages=["en"]))[1]
    assert summaries(answer)["TOXICITY"] > 0.5
    feedback = {
        "comment": {"text": POST},
        "context": {"entries": [{"text": json.dumps({"Coral_comment_id": "7"})}]},
        "attributeScores": {"TOXICITY": {"summaryScore": {"value": 1}}},
        "languages": ["en"],
        "communityId": "Coral:https://example.com",
        "clientToken": "comment:7",
    }
    assert server.send(f"/v1alpha1/comments:suggestscore?key={KEY}", feedback) == (
        200,
        {"clientToken": "comment:7", "requestedLanguages": ["en"]},
    )


@pytest.mark.parametrize("languages", [["fr", "en"], ["en", "fr"]])
def test_one_supported_language_is_enough(analyze, languages):
    assert analyze(languages=languages) == analyze(languages=["en"])


PACKED = gzip.compress(json.dumps(make_body()).encode())
GZIP = {"Content-Encoding": "gzip"}


def test_the_java_clients_request_is_gzipped_and_chunked(server, analyze):
    assert server.send(ANALYZE, iter([PACKED[:20], PACKED[20:]]), **GZIP) == (200, analyze())


@pytest.mark.parametrize(("size", "status"), [(1_000_000, 200), (1_000_001, 413), (10**7, 413)])
def test_the_limit_on_a_body_holds_for_its_unpacked_size(server, size, status):
    body = gzip.compress(json.dumps(make_body()).encode().ljust(size))
    assert server.send(ANALYZE, body, **GZIP)[0] == status


@pytest.mark.parametrize(
    "body",
    [b"", b"{}", PACKED[:-1], PACKED[:-8] + bytes(8), PACKED * 2],
    ids=["empty", "plain", "cut", "checksum", "two"],
)
def test_a_broken_gzip_body_is_refused(server, body):
    status, answer = server.send(ANALYZE, body, **GZIP)
    assert status == 400
    assert "not one whole gzip stream" in answer["error"]["message"]


def test_names_need_no_quotes_and_a_text_is_left_alone(server, analyze):
    text = 'idiot: {a: "b", c: \\}'
    body = f"""{{comment: {{text: {json.dumps(text)}}},
        languages: ["en"], spanAnnotations: false, requestedAttributes: {{TOXICITY:{{}}}} }}"""
    assert server.send(ANALYZE, body) == (200, analyze(text))


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ("languages, clientToken", {"languages": ["en"], "clientToken": "t"}),
        (
            "attributeScores/*(summaryScore/type,spanScores(end)),clientToken",
            {
                "attributeScores": {
                    "TOXICITY": {
                        "spanScores": [{"end": 5}],
                        "summaryScore": {"type": "PROBABILITY"},
                    }
                },
                "clientToken": "t",
            },
        ),
    ],
)
def test_fields_selects_part_of_the_answer(client, fields, expected):
    body = make_body("Hello", clientToken="t")
    assert client.comments().analyze(body=body, fields=fields).execute() == expected


@pytest.mark.parametrize("fields", ["scores", "languages,", "languages)", "*(a", "*()", "*(" * 600])
def test_a_bad_selection_of_fields_is_refused(server, fields):
    status, answer = server.send(f"{ANALYZE}&fields={fields}", make_body())
    assert (status, answer["error"]["message"][:23]) == (400, "Invalid field selection")


def test_each_call_of_a_batch_gets_its_own_answer_or_error(client, analyze):
    answers, comments, long_id = {}, client.comments(), "é <b> " * 30
    batch = client.new_batch_http_request(
        lambda name, answer, error: answers.update({name: answer or error.status_code})
    )
    batch.add(comments.analyze(body=make_body()), request_id=long_id)
    batch.add(comments.analyze(body=make_body("")), request_id="empty")
    batch.add(comments.suggestscore(body={"comment": {"text": POST}, "clientToken": "t"}))
    batch.add(comments.analyze(body=make_body("Hi\n\n--"), fields="languages"))
    batch.add(comments.analyze(body=make_body(THREAT)))
    batch.execute()
    assert answers == {
        long_id: analyze(),
        "empty": 400,
        "1": {"clientToken": "t"},
        "2": {"languages": ["en"]},
        "3": analyze(THREAT),
    }


def test_every_call_of_a_batch_needs_the_key(server, client):
    with build_client(server, "wrong") as stranger:
        batch = client.new_batch_http_request()
        batch.add(client.comments().analyze(body=make_body()))
        batch.add(stranger.comments().analyze(body=make_body()))
        with pytest.raises(HttpError, match="key is wrong"):
            batch.execute()


CALL = "--b\r\nContent-ID: <1>\r\n\r\nPOST /v1/analyze HTTP/1.1\r\n\r\n{}\r\n"


@pytest.mark.parametrize(
    ("body", "status", "message"),
    [
        (CALL + "--b--", 200, "HTTP/1.1 404"),
        (CALL, 400, "closing boundary"),
        ("--b--", 400, "from 1 to"),
        pytest.param(CALL * 1001 + "--b--", 400, "from 1 to", id="too many"),
        ("--b\r\n\r\nHello\r\n--b--", 400, "HTTP request"),
        (CALL.replace("<1>", "<1\rX: y>") + "--b--", 400, "printable"),
    ],
)
def test_a_malformed_batch(server, body, status, message):
    kind = {"Content-Type": "multipart/mixed; boundary=b"}
    response, content = server.fetch(f"/batch?key={KEY}", body, **kind)
    assert response.status == status
    assert message in content
