import csv
import json
import os
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

from conformal_text import ConformalTextClassifier, generate_documents
from conformal_text._cli.cli import commands

ROOT = Path(__file__).parent.parent
PROGRAM = str(Path(sys.executable).with_name("conformal-text"))


def unavailable(reason):
    """Skip a test that needs something from outside, unless every test is required to run."""
    (pytest.fail if os.environ.get("REQUIRE_ALL_TESTS") else pytest.skip)(reason)


def run(line, code=0, **options):
    result = CliRunner().invoke(commands, line, catch_exceptions=False, **options)
    assert result.exit_code == code, result.output
    return result


def rows_of(line, **options):
    return [json.loads(row) for row in run(line, **options).stdout.splitlines()]


def write_csv(path, documents, labelled=True):
    with open(path, "w", newline="", encoding="utf-8") as file:
        rows = zip(documents.ids, documents.texts, map(";".join, documents.labels), strict=True)
        csv.writer(file).writerows(row[: 2 + labelled] for row in [("id", "text", "labels"), *rows])


@pytest.fixture(autouse=True)
def _seeded():
    """Whatever is made with no `random_state` draws its seed from NumPy's global generator."""
    np.random.seed(0)


@pytest.fixture(scope="session")
def train():
    return generate_documents(1200)


@pytest.fixture(scope="session")
def test():
    return generate_documents(300, random_state=1)


@pytest.fixture(scope="session")
def classifier(train):
    return ConformalTextClassifier(random_state=0).fit(train.texts, train.labels)


@pytest.fixture
def desk(tmp_path, monkeypatch, train, test, classifier):
    """A working folder with the files that the examples in the docs speak of."""
    monkeypatch.chdir(tmp_path)
    write_csv("tickets.csv", train)
    write_csv("test.csv", test)
    write_csv("recent.csv", generate_documents(200, random_state=2))
    write_csv("new.csv", test, labelled=False)
    classifier.save("model.ctm")
    return tmp_path


@pytest.fixture(scope="module")
def client():
    from distributed import Client, LocalCluster

    options = {"threads_per_worker": 1, "dashboard_address": None, "host": "127.0.0.1"}
    with LocalCluster(n_workers=2, **options) as cluster, Client(cluster) as client:
        yield client


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    names = "chromium", "chromium-browser", "google-chrome"
    path = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, names)), None)
    if not path:
        unavailable("Chromium is not on PATH, and CHROMIUM does not name it.")
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=quiet)
