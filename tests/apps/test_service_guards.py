"""The command, with a key and few turns. The last test stops it."""

import json
import signal

import pytest

from .serving import serving, wait_for

KEY = "s3cret"
ORIGIN = "https://forum.example.com"
GRACE = 4
OWN = f"/v1/analyze?key={KEY}"
BODY = json.dumps({"text": "A private idiot"}).encode()


@pytest.fixture(scope="module")
def server(program, tiny_path, tmp_path_factory):
    policy = tmp_path_factory.mktemp("policy") / "policy.toml"
    policy.write_text('block = ["touch grass"]')
    options = (
        *("--pipeline", tiny_path, "--policy", policy, "--effort", "full", "--threads", "1"),
        *("--max-requests", "2", "--grace", str(GRACE), "--drop-unsupported"),
        *("--cors", f"{ORIGIN}/", "--public-url", "https://example.com/detox"),
    )
    with serving(program, *options, DETOX_SPANS_API_KEY=KEY) as server:
        yield server


def begin_request(server, path=OWN):
    """A request that holds a turn until the rest of its body is sent."""
    return server.begin(path, BODY[:5], **{"Content-Length": str(len(BODY))})


@pytest.mark.parametrize(
    ("path", "headers", "status"),
    [
        ("/v1/analyze", {}, 401),
        ("/v1/analyze?key=s3cre%C3%A9", {}, 401),
        ("/v1/analyze", {"Authorization": f"Basic {KEY}"}, 401),
        ("/v1alpha1/comments:analyze", {}, 401),
        ("/v1/moderations", {}, 401),
        (OWN, {}, 200),
        ("/v1/analyze", {"Authorization": f"Bearer {KEY}"}, 200),
    ],
)
def test_the_key_is_required(server, path, headers, status):
    assert server.send(path, BODY, **headers)[0] == status


def test_the_server_option_drops_an_unsupported_attribute(server):
    body = {"comment": {"text": "Hi"}, "requestedAttributes": {"FLIRTATION": {}, "INSULT": {}}}
    _, answer = server.send(f"/v1alpha1/comments:analyze?key={KEY}", body)
    assert list(answer["attributeScores"]) == ["INSULT"]


def test_metrics_need_the_key(server):
    assert server.fetch("/metrics")[0].status == 401
    assert server.fetch("/metrics", Authorization=f"Bearer {KEY}")[0].status == 200


def test_the_policy_file_holds(server):
    assert server.send(OWN, {"text": "Go touch grass"})[1]["reasons"][-1] == "block"


def test_the_discovery_document_names_the_public_url(server):
    assert server.send("/$discovery/rest")[1]["rootUrl"] == "https://example.com/detox/"


@pytest.mark.parametrize(("origin", "allowed"), [(ORIGIN, ORIGIN), ("https://example.org", None)])
def test_only_a_named_origin_is_allowed(server, origin, allowed):
    asking = {"Access-Control-Request-Method": "POST", "Access-Control-Request-Headers": "x-a"}
    preflight, _ = server.fetch("/v1/analyze", None, "OPTIONS", Origin=origin, **asking)
    refusal, _ = server.fetch("/v1/analyze", BODY, Origin=origin)
    assert (preflight.status, refusal.status) == (200 if allowed else 400, 401)
    assert {r.getheader("Access-Control-Allow-Origin") for r in (preflight, refusal)} == {allowed}


def test_batches_without_a_key_cannot_take_every_turn(server):
    held = [begin_request(server, "/batch") for _ in range(2)]
    wait_for(lambda: server.send("/batch", b"")[0] == 429)
    assert server.send(OWN, BODY)[0] == 200
    for connection in held:
        connection.close()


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


def test_sigterm_lets_a_request_finish_ends_a_stalled_one_and_nothing_was_logged(server):
    def stopped_listening():
        try:
            server.send("/healthz")
        except OSError:
            return True

    connection, stalled = begin_request(server), begin_request(server)
    assert server.send("/healthz")[0] == 200
    server.process.send_signal(signal.SIGTERM)
    wait_for(stopped_listening)
    connection.send(BODY[5:])
    assert json.load(connection.getresponse())["masked"] == "A private *****"
    connection.close()
    # Had the process lived for 10 seconds, this would be a 408.
    with pytest.raises(ConnectionError):
        stalled.getresponse()
    assert server.process.communicate(timeout=GRACE) == ("", "")
    assert server.process.returncode == 143
