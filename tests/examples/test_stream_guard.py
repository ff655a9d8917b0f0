import json
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest
from openai import DefaultHttpxClient, OpenAI

from examples.stream_guard import LONGEST_SENTENCE, Withheld, guard, in_sentences, print_reply

SENTENCES = ["Hello. ", "The soup is 7.7, “fine!” ", "Thanks\n", "\n", "See you on Tuesday"]


def in_chunks(text, size):
    return (text[start : start + size] for start in range(0, len(text), size))


@pytest.mark.parametrize("size", [1, 4, 1000])
def test_a_clean_reply_comes_whole_a_sentence_at_a_time(moderator, size):
    assert list(guard(in_chunks("".join(SENTENCES), size), moderator)) == SENTENCES


@pytest.mark.parametrize(
    ("bad", "cause"),
    [("You are an idiot. ", "insult"), ("Спасибо за прекрасную фотографию. ", "not be read")],
)
def test_nothing_is_read_ahead_and_nothing_of_a_bad_sentence_gets_out(moderator, bad, cause):
    chunks = iter(f"Hello. {bad}Thanks.")
    released = guard(chunks, moderator)
    assert next(released) == "Hello. "
    with pytest.raises(Withheld, match=cause):
        next(released)
    assert "".join(chunks) == "Thanks."


def test_abuse_across_a_break_and_in_an_unfinished_sentence_is_caught(moderator):
    released = guard(["Go touch\n", "\n", "grass"], moderator)
    assert [next(released), next(released)] == ["Go touch\n", "\n"]
    with pytest.raises(Withheld, match="block"):
        next(released)


@pytest.mark.parametrize(("word", "first"), [("lovely ", 497), ("7", LONGEST_SENTENCE)])
def test_text_without_punctuation_is_released_in_parts(word, first):
    parts = list(in_sentences(in_chunks(word * 600, 9)))
    assert ("".join(parts), len(parts[0])) == (word * 600, first)


class Model(BaseHTTPRequestHandler):
    """Streams the prompt back, in OpenAI's protocol."""

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        chunks = in_chunks(request["messages"][0]["content"], 3)
        deltas = [{"role": "assistant"}, *({"content": chunk} for chunk in chunks), {}]
        events = [json.dumps({"choices": [{"index": 0, "delta": delta}]}) for delta in deltas]
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        self.wfile.write("".join(f"data: {event}\n\n" for event in [*events, "[DONE]"]).encode())


def test_with_openais_client(moderator, capsys):
    with HTTPServer(("127.0.0.1", 0), Model) as server:
        Thread(target=server.handle_request, daemon=True).start()
        url, http = f"http://127.0.0.1:{server.server_port}", DefaultHttpxClient(trust_env=False)
        with OpenAI(base_url=url, api_key="none", http_client=http) as client:
            print_reply(client, moderator, "echo", "Hello\x1b. I will kill you. Thanks.")
    assert capsys.readouterr().out == "Hello. [The rest is withheld: toxic, threat]\n"
