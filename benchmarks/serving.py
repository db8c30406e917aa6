"""A real server process on loopback, and a client for it."""

import http.client
import json
import re
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

TOKEN = "a+b/c"


@contextmanager
def served(model, *flags, server="serve"):
    """Yields the process and its port. A later --port among the `flags` counts."""
    command = [
        Path(sys.executable).with_name("conformal-text"),
        server,
        model,
        "--port",
        "0",
        *(["--no-browser", "--token", TOKEN] if server == "review" else []),
        *flags,
    ]
    with subprocess.Popen(
        command, stderr=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as process:
        try:
            line = process.stderr.readline()
            found = re.search(r"http://127\.0\.0\.1:(\d+)", line)
            assert found, line
            yield process, int(found[1])
        finally:
            process.terminate()


class Client:
    def __init__(self, port, token=None):
        self.connection = http.client.HTTPConnection("127.0.0.1", port, timeout=120)
        self.headers = {"Content-Type": "application/json"} | (
            {"Authorization": f"Bearer {token}"} if token else {}
        )

    @classmethod
    def of_review(cls, port):
        client = cls(port, TOKEN)
        client.headers["X-Project"] = json.loads(client.ask(path="/api/project")[1])["name"]
        return client

    def ask(self, body=None, path="/predict"):
        """The status and the text of the reply. A dictionary is sent as JSON."""
        data = json.dumps(body) if isinstance(body, dict) else body
        self.connection.request("GET" if body is None else "POST", path, data, self.headers)
        reply = self.connection.getresponse()
        return reply.status, reply.read().decode()
