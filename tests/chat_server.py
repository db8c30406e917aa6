"""An OpenAI-compatible server on loopback, whose replies a test decides."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def completion(content, finish_reason="stop", **more):
    choice = {"index": 0, "finish_reason": finish_reason, "message": {"content": content, **more}}
    return 200, {"choices": [choice], "usage": {"total_tokens": 100}}


def counting(reply, prompt, completion=10):
    """A reply with the server's counts of tokens."""
    usage = {"prompt_tokens": prompt, "completion_tokens": completion}
    return reply[0], reply[1] | {"usage": usage | {"total_tokens": prompt + completion}}


def labelled(names):
    return completion(json.dumps({"labels": list(names)}))


def text_in(request):
    return json.loads(request["messages"][-1]["content"]).get("text")


@contextmanager
def chat_server(reply):
    """`reply` gives a request's status and body. Yields the address and the requests so far."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            requests.append(
                request := request | {"key": self.headers["Authorization"], "path": self.path}
            )
            status, body = reply(request)
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("retry-after-ms", "1")
            self.send_header("Location", "/elsewhere")
            self.end_headers()
            self.wfile.write(json.dumps(body).encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/v1", requests
        server.shutdown()
