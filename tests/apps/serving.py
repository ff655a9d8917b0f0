"""A real server on loopback, and a plain client for it."""

import json
import os
import re
import subprocess
import threading
import time
from contextlib import closing, contextmanager
from http.client import HTTPConnection

from prometheus_client.parser import text_string_to_metric_families

from detox_spacy.apps.service import server as service
from detox_spacy.apps.service.app import create_app

OWN = "/v1/analyze"
PERSPECTIVE = "/v1alpha1/comments:analyze"
OPENAI = "/v1/moderations"


class Server:
    def __init__(self, port, process=None):
        self.port, self.process = port, process
        self.url = f"http://127.0.0.1:{port}"

    def connect(self):
        return HTTPConnection("127.0.0.1", self.port, timeout=60)

    def begin(self, path, body=None, method=None, **headers):
        """A connection with a request sent. A dict goes as JSON, and no body makes a GET."""
        connection = self.connect()
        content = json.dumps(body) if isinstance(body, dict) else body
        connection.request(method or ("GET" if body is None else "POST"), path, content, headers)
        return connection

    def fetch(self, *request, **headers):
        """The response and its content."""
        with closing(self.begin(*request, **headers)) as connection:
            response = connection.getresponse()
            return response, response.read().decode()

    def send(self, *request, **headers):
        """The status and the parsed answer."""
        response, content = self.fetch(*request, **headers)
        return response.status, json.loads(content)

    def metric(self, name, **labels):
        families = text_string_to_metric_families(self.fetch("/metrics")[1])
        samples = (sample for family in families for sample in family.samples)
        return sum(
            s.value for s in samples if s.name == name and labels.items() <= s.labels.items()
        )


def wait_for(condition):
    deadline = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@contextmanager
def serving(program, *options, **environment):
    """The command, in a process of its own."""
    command = [program, "serve", "--port", "0", *options]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(
        command, env={**os.environ, **environment}, text=True, **pipes
    ) as process:
        try:
            announcement = process.stderr.readline()
            yield Server(int(re.search(r"http://127\.0\.0\.1:(\d+)", announcement)[1]), process)
        finally:
            process.kill()


@contextmanager
def serving_here(moderator, max_requests=128, port=0, **options):
    """The same server on a thread, which saves the seconds that a process takes to start."""
    # The end of a grace would end this process.
    app = create_app(moderator, max_requests=max_requests, **options)
    server = service.Server(app, grace=3600)
    with service.listen("127.0.0.1", port) as listener:
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            yield Server(listener.getsockname()[1])
        finally:
            server.should_exit = server.force_exit = True
            thread.join()
