"""How long a connection is kept, and what it may send. The clock is the test's."""

import json
import socket
from contextlib import ExitStack, closing
from http.client import HTTPResponse
from types import SimpleNamespace

import pytest

from detox_spacy import Moderator
from detox_spacy.apps.service import connections
from detox_spacy.apps.service import server as service

from .serving import OWN, serving_here

ROOM = 4
BODY = b'{"text": "You idiot"}'
HEAD = b"POST /v1/analyze HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n" % len(BODY)


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=0, monotonic=lambda: clock.now)
    monkeypatch.setattr(connections, "time", clock)
    return clock


@pytest.fixture(scope="module")
def moderator(tiny_path):
    return Moderator(tiny_path)


@pytest.fixture
def connect(moderator, clock, monkeypatch):
    monkeypatch.setattr(service, "_claim_open_files", lambda: 3 * ROOM)
    with serving_here(moderator) as server, ExitStack() as stack:
        yield lambda: stack.enter_context(socket.create_connection(("127.0.0.1", server.port), 20))


def ask(connection, headers=b""):
    connection.sendall(HEAD + headers + b"\r\n" + BODY)
    with closing(HTTPResponse(connection)) as response:
        response.begin()
        return json.load(response)["masked"]


def read_to_end(connection):
    return b"".join(iter(lambda: connection.recv(1 << 16), b""))


def test_an_idle_connection_outlasts_discourses_minute_and_a_stalled_one_does_not(connect, clock):
    silent, half, kept, forgotten = (connect() for _ in range(4))
    ask(half)
    half.sendall(HEAD)
    assert ask(forgotten) == ask(kept) == "You *****"
    clock.now = 70
    assert silent.recv(1) == half.recv(1) == b""
    assert ask(kept) == "You *****"
    clock.now = 80
    assert forgotten.recv(1) == b""
    assert ask(kept) == "You *****"


def test_the_longest_idle_make_room_and_silent_clients_push_out_only_each_other(connect):
    used = []
    for _ in range(ROOM + 1):
        used.append(connect())
        ask(used[-1])
    assert used[0].recv(1) == b""
    silent = [connect() for _ in range(3 * ROOM)]
    assert {connection.recv(1) for connection in silent[:-ROOM]} == {b""}
    assert {ask(connection) for connection in [*used[1:], connect()]} == {"You *****"}


def test_an_offer_of_http_2_is_declined_and_its_body_is_read(connect):
    offer = b"Connection: Upgrade, HTTP2-Settings\r\nUpgrade: h2c\r\nHTTP2-Settings: AAEAAEAA\r\n"
    connection = connect()
    assert [ask(connection, offer), ask(connection)] == ["You *****"] * 2


def test_pipelined_requests_are_answered_in_order(connect):
    connection = connect()
    connection.sendall(
        HEAD + b"\r\n" + BODY + b"GET /healthz HTTP/1.1\r\nConnection: close\r\n\r\n"
    )
    answers = read_to_end(connection)
    assert 0 < answers.index(b"You *****") < answers.index(b'"ok"')


@pytest.mark.parametrize(
    "sent",
    [
        b"nonsense\r\n\r\n",
        b"CONNECT localhost:1 HTTP/1.1\r\n\r\n",
        f"POST {OWN} HTTP/1.1\r\nCookie: ".encode().ljust(65_537, b"a"),
        b"GET /healthz HTTP/1.1\r\n\r\n" * 100,
    ],
    ids=["not HTTP", "a tunnel", "endless headers", "too far ahead"],
)
def test_what_cannot_be_served_is_refused_and_nothing_is_logged(connect, capfd, sent):
    connection = connect()
    connection.sendall(sent)
    assert read_to_end(connection).startswith(b"HTTP/1.1 400")
    assert ask(connect()) == "You *****"
    assert capfd.readouterr().err == ""
