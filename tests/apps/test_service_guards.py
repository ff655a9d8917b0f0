"""One server with a key and few turns. The last test stops it."""

import json
import signal
import time

import pytest
from playwright.sync_api import expect

from .serving import serving

KEY = "s3cret"
OWN = f"/v1/analyze?key={KEY}"
BODY = json.dumps({"text": "A private idiot"}).encode()


@pytest.fixture(scope="module")
def server(program, tiny_path):
    options = ("--pipeline", tiny_path, "--max-requests", "2", "--drop-unsupported")
    with serving(program, *options, DETOX_SPANS_API_KEY=KEY) as server:
        yield server


def begin_request(server):
    """A request that holds a turn until the rest of its body is sent."""
    connection = server.connect()
    connection.request("POST", OWN, BODY[:5], {"Content-Length": str(len(BODY))})
    return connection


def wait_for(condition):
    deadline = time.monotonic() + 8
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.mark.parametrize(
    ("path", "headers", "status"),
    [
        ("/v1/analyze", {}, 401),
        ("/v1/analyze?key=s3cre%C3%A9", {}, 401),
        ("/v1/analyze", {"Authorization": f"Basic {KEY}"}, 401),
        ("/v1alpha1/comments:analyze", {}, 401),
        (OWN, {}, 200),
        ("/v1/analyze", {"Authorization": f"Bearer {KEY}"}, 200),
    ],
)
def test_the_key_is_required(server, path, headers, status):
    assert server.send(path, BODY, **headers)[0] == status


def test_the_server_option_drops_an_unsupported_attribute(server):
    body = {"comment": {"text": "Hi"}, "requestedAttributes": {"SEVERE_TOXICITY": {}, "INSULT": {}}}
    _, answer = server.send(f"/v1alpha1/comments:analyze?key={KEY}", body)
    assert list(answer["attributeScores"]) == ["INSULT"]


def test_the_page_asks_for_the_key(server, page):
    page.goto(server.url)
    page.get_by_label("Type a post").fill("You idiot")
    expect(page.get_by_label("API key")).to_be_visible()
    page.keyboard.press("Tab")
    page.keyboard.type(KEY)
    expect(page.locator("mark")).to_have_text(["idiot"])


def test_overload_gets_a_429_while_the_health_check_answers(server):
    held = [begin_request(server) for _ in range(2)]
    assert server.send("/healthz") == (200, {"status": "ok"})
    refused = begin_request(server)
    response = refused.getresponse()
    assert (response.status, response.getheader("Retry-After")) == (429, "1")
    assert server.send("/healthz")[0] == 200
    for connection in (*held, refused):
        connection.close()
    wait_for(lambda: server.send(OWN, BODY)[0] == 200)


def test_sigterm_lets_a_request_finish_and_nothing_was_logged(server):
    def stopped_listening():
        try:
            server.send("/healthz")
        except OSError:
            return True

    connection = begin_request(server)
    assert server.send("/healthz")[0] == 200
    server.process.send_signal(signal.SIGTERM)
    wait_for(stopped_listening)
    connection.send(BODY[5:])
    assert json.load(connection.getresponse())["masked"] == "A private *****"
    connection.close()
    assert server.process.communicate(timeout=30) == ("", "")
