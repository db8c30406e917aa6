"""The server, as a real process on loopback."""

import json
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from conftest import PROGRAM

from benchmarks.serving import Client, served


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
    texts = [*(text[:30] for text in test.texts), "", " é 日本語 "]
    Path(file := tmp_path / "in.json").write_text(json.dumps(texts))
    flags = "--max-error", "0.001", "--label-error", "0.05", "--review", "login", "--top", "2"
    done = subprocess.run([PROGRAM, "predict", model, file, *flags], capture_output=True, text=True)
    query = {"texts": texts, "max_error": 0.001, "label_error": 0.05, "review": ["login"], "top": 2}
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
