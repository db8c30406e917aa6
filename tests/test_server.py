"""The server, as a real process on loopback."""

import asyncio
import json
import socket
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from conftest import PROGRAM
from fastapi import FastAPI, Request

from benchmarks.serving import Client, served
from conformal_text._web import traffic


@pytest.fixture(scope="module")
def model(classifier, tmp_path_factory):
    classifier.save(path := tmp_path_factory.mktemp("server") / "model.ctm")
    return path


@pytest.fixture(scope="module")
def port(model):
    with served(model, "--token", "secret", "--max-bytes", "200000") as (process, port):
        yield port
        process.terminate()
        assert process.communicate(timeout=30) == ("", "")  # no traceback, and no text in a log


def test_the_rows_and_warnings_are_those_of_predict(model, port, test, tmp_path):
    texts = [*(text[:30] for text in test.texts[:98]), "", " é 日本語 "]
    Path(file := tmp_path / "in.json").write_text(json.dumps(texts))
    flags = (
        "--max-error",
        "0.001",
        "--label-error",
        "0.05",
        "--review",
        "login",
        "--top",
        "2",
        "--explain",
    )
    done = subprocess.run([PROGRAM, "predict", model, file, *flags], capture_output=True, text=True)
    query = {"texts": texts, "max_error": 0.001, "label_error": 0.05, "review": ["login"], "top": 2}
    query["explain"] = True
    status, text = Client(port, "secret").ask(query)
    warnings = [
        line.removeprefix("Warning: ") for line in done.stderr.splitlines() if "Warning" in line
    ]
    assert status == 200 and len(warnings) == 2
    assert json.loads(text) == {
        "rows": list(map(json.loads, done.stdout.splitlines())),
        "warnings": warnings,
    }


@pytest.mark.parametrize(
    ("body", "status", "words"),
    [
        ({"texts": "one text"}, 422, "texts: Input should be a valid list"),
        ({"texts": ["a", None]}, 422, "texts.1"),
        ({"texts": ["a"], "max_eror": 0.1}, 422, "max_eror"),
        ({"texts": ["a"], "max_error": 5}, 422, "less than 1"),
        ({"texts": ["a"], "max_error": 0.1, "review": ["nothing"]}, 422, "'nothing'"),
        ({"documents": [{"id": 1}]}, 422, "documents[0] has no text"),
        ({"documents": [{"text": "a", "group": "x"}]}, 422, "calibrated without"),
        ({}, 422, "either texts or documents"),
        ({"texts": ["a"] * 2001}, 422, "at most 2000"),
        (b'{"texts": [', 422, "JSON"),
        (b'{"texts": ["a"], "significance": NaN}', 422, "significance"),
        (b"\xff\xfe\x00", 400, "parsing the body"),
        ({"texts": ["a" * 300_000]}, 413, "200,000 bytes"),
        ((b" " * 1000 for _ in range(300)), 413, "200,000 bytes"),  # with no declared length
        ({"texts": ["a"], "significance": 5e-324}, 422, "significance"),
        ({"texts": ["a"], "triage": True, "among": "some"}, 422, "among"),
        ({"texts": ["my parcel is late"], "triage": True}, 200, '"filed": true'),
        ({"texts": []}, 200, '"rows": []'),
        ({"documents": [{"text": "refund \ud800", "id": 7}]}, 200, '"id": "7"'),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_odd_requests(port, body, status, words):
    found, text = Client(port, "secret").ask(body)
    assert found == status and words in text


def test_the_token_the_health_route_and_the_schema(port):
    assert [
        Client(port, token).ask({"texts": ["a"]})[0] for token in (None, "wrong", "secret")
    ] == [401, 401, 200]
    assert json.loads(Client(port).ask(path="/health")[1])["status"] == "ok"
    assert "/predict" in json.loads(Client(port).ask(path="/openapi.json")[1])["paths"]
    assert Client(port).ask(path="/docs")[0] == 200


def test_clients_at_once_get_their_own_answers(port, classifier, test):
    def labels(text):
        return json.loads(Client(port, "secret").ask({"texts": [text]})[1])["rows"][0]["labels"]

    with ThreadPoolExecutor(16) as pool:
        assert list(pool.map(labels, test.texts[:160])) == classifier.predict(test.texts[:160])


@pytest.mark.parametrize("level", [1e-300, 1 - 1e-16])
def test_no_level_is_a_server_error(port, level):
    for question in ({"triage": True}, {"max_error": 0.1}, {"label_error": 0.1}):
        for name in ("significance", "max_error", "label_error", "min_recall", "confidence"):
            query = {"texts": ["a"], **question, name: level}
            assert Client(port, "secret").ask(query)[0] in (200, 422), query


def test_only_expected_hosts_and_any_case_of_bearer(port):
    client = Client(port)
    for host, status in (("localhost", 200), ("any.example", 421)):
        client.headers |= {"Host": host, "Authorization": "BEARER secret"}
        assert client.ask({"texts": ["a"]})[0] == status


def test_a_long_request_holds_up_neither_the_rest_nor_a_stop(model, test):
    words = " ".join(test.texts) + " ".join(f"word{i}" for i in range(200))
    with served(model, "--allow-host", "proxy.example") as (process, port):
        long, stranger = Client(port), Client(port)
        stranger.headers["Host"] = "other.example"
        assert stranger.ask(path="/health")[0] == 421
        body = json.dumps({"texts": [words * 3] * 50, "explain": True})  # many minutes of work
        long.connection.request("POST", "/predict", body, long.headers)
        assert [Client(port).ask({"texts": ["a"]})[0] for _ in range(5)] == [200] * 5
        long.connection.sock.setblocking(False)
        with pytest.raises(BlockingIOError):
            long.connection.sock.recv(1, socket.MSG_PEEK)
        long.connection.sock.setblocking(True)
        process.terminate()
        assert long.connection.getresponse().status == 503
        assert "Traceback" not in process.communicate(timeout=30)[1]


def test_the_work_of_a_client_that_left_is_dropped(model, test):
    def processor_time():
        return sum(map(int, Path(f"/proc/{process.pid}/stat").read_text().split()[13:15]))

    with served(model) as (process, port):
        long = Client(port)
        body = json.dumps({"texts": [" ".join(test.texts) * 3] * 50, "explain": True})
        long.connection.request("POST", "/predict", body, long.headers)
        Client(port).ask({"texts": ["a"]}), long.connection.close()
        for _ in range(30):
            before = processor_time()
            time.sleep(0.5)
            if processor_time() - before <= 2:
                return
        pytest.fail("The server went on working.")


def test_large_bodies_wait_unread_and_stalled_ones_time_out(monkeypatch):
    monkeypatch.setattr(traffic, "PATIENCE", 0.3), monkeypatch.setattr(traffic, "_MOST_LARGE", 5)
    app, held = FastAPI(), []
    app.add_middleware(traffic.Bounds, most_bytes=10**7)

    @app.post("/")
    async def take(request: Request):
        await request.body()
        held.append(1), await asyncio.sleep(0.05)
        assert len(held) <= 2
        held.pop()

    async def ask(stalls=False):
        async def receive():
            await asyncio.sleep(9 if stalls else 0)
            return {"type": "http.request", "body": bytes(200_000)}

        async def send(message):
            sent.append(message)

        scope = {"type": "http", "method": "POST", "path": "/", "headers": [], "query_string": b""}
        sent = []
        await app(scope, receive, send)
        return sent[0]["status"]

    async def everyone():
        return await asyncio.gather(ask(stalls=True), *(ask() for _ in range(7)))

    assert asyncio.run(everyone()) == [408, *[200] * 5, 503, 503]
