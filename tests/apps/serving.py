"""A real server on loopback, and a plain client for it."""

import json
import os
import re
import subprocess
from contextlib import closing, contextmanager
from http.client import HTTPConnection


class Server:
    def __init__(self, process):
        self.process = process
        announcement = process.stderr.readline()
        self.url, port = re.search(r"(http://127\.0\.0\.1:(\d+))", announcement).groups()
        self.port = int(port)

    def connect(self):
        return HTTPConnection("127.0.0.1", self.port, timeout=60)

    def send(self, path, body=None, **headers):
        """The status and the parsed answer. A dict is sent as JSON, and no body makes a GET."""
        with closing(self.connect()) as connection:
            content = json.dumps(body) if isinstance(body, dict) else body
            connection.request("GET" if body is None else "POST", path, content, headers)
            response = connection.getresponse()
            return response.status, json.loads(response.read())


@contextmanager
def serving(program, *options, **environment):
    command = [program, "serve", "--port", "0", *options]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(
        command, env={**os.environ, **environment}, text=True, **pipes
    ) as process:
        try:
            yield Server(process)
        finally:
            process.kill()
