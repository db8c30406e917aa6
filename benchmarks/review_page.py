"""Waits: one
reviewer in Chromium and seven scripted ones each settle a document of a banking pile every second,
with `LinearText`, until 900 are done; the wait runs from the verdict to the next card. The browser
shares the machine. Search: 500 names of TIB-SID's subjects are cut to 2 to 12 letters, half of them
with a slip, and sent to the server. Find: 200,000 generated tickets, a quarter of them labelled,
are searched 20 times in each of six ways."""

import itertools
import json
import shutil
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from typing import Any
from urllib.parse import quote

import numpy as np
from playwright.sync_api import sync_playwright

from benchmarks.corpora import descriptions, pool, taxonomy_path
from benchmarks.measuring import seconds
from benchmarks.serving import TOKEN, Client, served
from benchmarks.sizes import sized
from conformal_text import LinearText, Project, generate_documents

NAME = "NLU++ banking"


def _scripted(port: int, seat: int, truth: list[list[int]]) -> list[tuple[float, bool]]:
    """Each wait, and whether the model was training."""
    client, waits = Client.of_review(port), []

    at = {"at": {"seat": str(seat), "who": str(seat)}}

    def ask(route: str, **body: Any) -> Any:
        turn = json.loads(client.ask(at | body, f"/api/{route}")[1])
        while turn["card"] is None:
            time.sleep(0.1)
            turn = json.loads(client.ask(at, "/api/next")[1])
        return turn

    turn = ask("next")
    time.sleep(seat / 8)
    while turn["progress"]["by_people"] < sized(900, 16):
        time.sleep(1)
        id, start = turn["card"]["id"], time.perf_counter()
        seen = {name: turn["card"][name] for name in ("id", "shown", "replaces", "codebook")}
        given = seen | {"labels": truth[int(id)], "note": "", "settles": False}
        turn = ask("verdict", given=given, wants_next=True)
        waits.append((time.perf_counter() - start, bool(turn["learning"])))
    return waits


_SETTLE_AND_TIME = """() => new Promise((done) => {
  const [id, start] = [document.getElementById("document-id"), performance.now()];
  const drawn = () => requestAnimationFrame(() => done((performance.now() - start) / 1000));
  new MutationObserver(drawn).observe(id, { childList: true });
  document.getElementById("none").click();
})"""


def _waits() -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        project = Project.create(folder, descriptions(NAME), pile=True, model=LinearText())
        project.add(pool(NAME).texts, range(len(pool(NAME))))
        numbers = project._store.book.numbers
        truth = [[numbers[name] for name in row] for row in pool(NAME).labels]
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        with served(folder, server="review") as (_, port), ThreadPoolExecutor(7) as others:
            page.goto(f"http://127.0.0.1:{port}/?token={TOKEN}")
            page.fill("#who", "browser"), page.keyboard.press("Enter")
            page.wait_for_selector("#card:visible")
            jobs, drawn = [others.submit(_scripted, port, k, truth) for k in range(7)], []
            while not any(job.done() for job in jobs):
                time.sleep(1)
                drawn.append(page.evaluate(_SETTLE_AND_TIME))
            waits, training = np.array([wait for job in jobs for wait in job.result()]).T
    return {
        "browser": np.quantile(drawn, 0.95),
        "scripted": np.quantile(waits, 0.95),
        "while training": np.quantile(waits[training > 0], 0.95) if training.any() else 0,
        "share while training": training.mean(),
        "longest": max(*waits, *drawn),
    }


def _search() -> dict[str, float]:
    rng, times = np.random.default_rng(0), []
    with tempfile.TemporaryDirectory() as folder:
        project = Project.create(
            folder, taxonomy_path(sized("subjects", "classes")), model=LinearText()
        )
        names = [entry.description for entry in project._store.book.entries.values()]
        with served(folder, server="review") as (_, port):
            client = Client.of_review(port)
            for k, row in enumerate(rng.integers(len(names), size=sized(500, 5))):
                typed = names[row][: rng.integers(2, 13)]
                typed = f"{typed[:-2]}x{typed[-1:]}" if k % 2 else typed
                path = f"/api/labels?typed={quote(typed)}"
                times.append(seconds(lambda path=path: client.ask(path=path)))
    return {"labels": len(names), "p95": np.quantile(times, 0.95), "longest": max(times)}


def _find() -> dict[str, float]:
    n = sized(200_000, 200)
    tickets, times = generate_documents(min(n, 20_000)), []
    texts = [f"{tickets.texts[i % 20_000]} {i}" for i in range(n)]
    labels = [None if i % 4 else tickets.labels[i % 20_000] for i in range(n)]
    ways = [{}, {"words": "MONEY"}, {"words": "199999"}, {"label": 1}, {"source": "person"}]
    ways.append({"column": "region", "value": "north"})
    with tempfile.TemporaryDirectory() as folder:
        project = Project.create(folder, sorted(set().union(*tickets.labels)), model=LinearText())
        project.add(texts, range(n), labels, columns={"region": ["north", "south"] * (n // 2)})
        with served(folder, server="review") as (_, port):
            client = Client.of_review(port)
            for page, filters in itertools.product(range(1, sized(21, 2)), ways):
                began, asked = time.perf_counter(), {"filters": filters, "page": page, "who": "a"}
                assert client.ask(asked, "/api/find")[0] == 200
                times.append(time.perf_counter() - began)
    return {"p95": np.quantile(times, 0.95), "longest": max(times)}


def run() -> Any:
    return {"waits": _waits(), "search": _search(), "find": _find()}
