"""Who waits for whom. A component holds chosen posts, so that no test depends on speed."""

import json
import socket
import threading
from contextlib import ExitStack, closing
from itertools import count
from types import SimpleNamespace

import pytest
import spacy
from spacy.language import Language

from detox_spacy import Moderator
from detox_spacy.apps.service import connections, guard

from .serving import OWN, serving_here, wait_for

LONG = " on tuesday" * 1000
# The first word of each post that the pipeline has begun.
begun = []
released = threading.Event()


@Language.component("test_service_gate")
def gate(doc):
    begun.append(doc[0].text)
    if doc[0].text == "Hold":
        released.wait(60)
    if doc[0].text == "Fail":
        raise RuntimeError(doc.text)
    return doc


@pytest.fixture(scope="module")
def server(tiny_path):
    nlp = spacy.load(tiny_path)
    nlp.add_pipe("test_service_gate", first=True)
    with serving_here(Moderator(nlp), max_requests=8) as server:
        yield server


@pytest.fixture
def queue(server):
    """Sends texts, and returns their connection once they are waiting."""

    def queue(*texts):
        waiting = server.metric("detox_waiting_characters")
        connection = stack.enter_context(closing(server.begin(OWN, {"texts": texts})))
        wait_for(lambda: server.metric("detox_waiting_characters") > waiting)
        wait_for(lambda: "Hold" in begun)
        return connection

    begun.clear()
    released.clear()
    with ExitStack() as stack:
        yield queue
    wait_for(lambda: server.metric("detox_waiting_characters") == 0)
    released.set()
    assert server.send(OWN, {"text": LONG})[0] == 200


def test_a_short_request_passes_a_long_one_that_is_running(server, queue):
    long = queue(f"Hold{LONG}")
    assert server.send(OWN, {"text": "You idiot"})[1]["toxic"]
    released.set()
    assert long.getresponse().status == 200


def test_long_requests_take_turns_and_results_keep_their_order(queue):
    texts = [f"{word}{LONG}" for word in ("Hold", "Second", "Third")]
    large, small = queue(*texts), queue(f"Small{LONG[:6000]}")
    released.set()
    assert [result["masked"] for result in json.load(large.getresponse())["results"]] == texts
    assert small.getresponse().status == 200
    assert begun == ["Hold", "Small", "Second", "Third"]


def test_work_for_a_client_that_has_gone_is_dropped(server, queue):
    left = server.metric("detox_requests_total", status="499")
    for connection in [queue(f"Hold{LONG}", f"Rest{LONG}"), queue(f"Waiting{LONG}")]:
        connection.close()
    wait_for(lambda: server.metric("detox_requests_total", status="499") == left + 2)
    released.set()
    assert server.send(OWN, {"text": f"Next{LONG * 2}"})[0] == 200
    assert begun == ["Hold", "Next"]


@pytest.mark.parametrize(
    ("requests", "texts"), [(2, [LONG] * 85), (5, [LONG])], ids=["characters", "requests"]
)
def test_too_much_long_text_gets_a_429_and_short_requests_still_pass(
    server, queue, requests, texts
):
    queue(f"Hold{LONG}")
    for _ in range(requests):
        queue(*texts)
    response, content = server.fetch(OWN, {"texts": texts})
    assert (response.status, response.getheader("Retry-After")) == (429, "1")
    assert "Too much text" in content
    assert server.send(OWN, {"text": "Hello"})[0] == 200


def test_a_failing_post_fails_only_its_own_request_and_is_not_logged(queue, caplog):
    connections = [queue(text) for text in ("Hold", "Fail in private", "Hello")]
    released.set()
    assert [connection.getresponse().status for connection in connections] == [200, 500, 200]
    assert caplog.messages == ["The pipeline raised RuntimeError"]


def test_a_slow_body_gets_a_408(server, monkeypatch):
    monkeypatch.setattr(guard, "_UPLOAD_SECONDS", 0.1)
    status, answer = server.send(OWN, b"{", **{"Content-Length": "20"})
    assert (status, answer["error"]["status"]) == (408, "DEADLINE_EXCEEDED")


def test_a_connection_that_waits_for_its_answer_is_never_overdue(server, queue, monkeypatch):
    waiting = queue("Hold")
    with socket.create_connection(("127.0.0.1", server.port), 20) as silent:
        monkeypatch.setattr(connections, "time", SimpleNamespace(monotonic=count(1e9, 99).__next__))
        assert silent.recv(1) == b""
    monkeypatch.undo()
    released.set()
    assert waiting.getresponse().status == 200
