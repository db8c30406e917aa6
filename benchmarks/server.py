"""`LinearText` for NLU++ banking. One text is answered 500 times by the server, over loopback
on a kept connection, and in turns by the library calls that give the same row: `predict_forced`,
`predict_sets` with its sizes, members and labels, and `route_labels`. Then 16 clients send single
texts for a minute, from the same machine, and the server's memory is read every ten seconds. Last,
single texts are timed beside a 1 MB `explain`, and the peak memory is read after 40 requests of
1 MB that are sent at once."""

import json
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from benchmarks.corpora import corpus
from benchmarks.fitted import default
from benchmarks.measuring import race, seconds
from benchmarks.serving import Client, served
from benchmarks.sizes import repeats, sized


def _megabytes(pid: int, kind: str) -> float:
    return int(Path(f"/proc/{pid}/status").read_text().split(f"{kind}:")[1].split()[0]) / 1000


def _under_load(pid: int, port: int, texts: list[str]) -> dict[str, float]:
    large = texts * (sized(1_000_000, 10_000) // len(json.dumps(texts)))
    long, small = Client(port), Client(port)
    body = json.dumps({"texts": [" ".join(large)], "explain": True})
    long.connection.request("POST", "/predict", body, long.headers)
    waits = [seconds(lambda: small.ask({"texts": texts[:1]})) for _ in repeats(50)]
    long.connection.close()
    query = {"texts": [" ".join(large[k::100]) for k in repeats(100)]}
    with ThreadPoolExecutor(40) as pool:
        statuses = list(pool.map(lambda _: Client(port).ask(query)[0], range(40)))
    return {
        "longest_wait": max(waits),
        "large_answered": statuses.count(200),
        "peak_mb": _megabytes(pid, "VmHWM"),
    }


def run() -> Any:
    model, texts = default("NLU++ banking", 0), corpus("NLU++ banking")[1].texts

    def library() -> Any:
        sets = model.predict_sets(texts[:1])
        return (
            model.predict_forced(texts[:1]),
            sets.top(),
            sets.possible,
            model.route_labels(texts[:1]),
        )

    def client(port: int, until: float) -> list[int]:
        own, statuses = Client(port), []
        while time.monotonic() < until:
            statuses.append(
                own.ask({"texts": [texts[len(statuses) % len(texts)]], "label_error": 0.05})[0]
            )
        return statuses

    with tempfile.TemporaryDirectory() as folder:
        model.save(f"{folder}/model.ctm")
        with served(f"{folder}/model.ctm") as (process, port), ThreadPoolExecutor(16) as pool:
            one, query = Client(port), {"texts": texts[:1], "label_error": 0.05}
            times, memory = race({"library": library, "server": lambda: one.ask(query)}, 500), []
            clients = [
                pool.submit(client, port, time.monotonic() + sized(60, 1)) for _ in repeats(16)
            ]
            for _ in repeats(6):
                time.sleep(sized(10, 1))
                memory.append(_megabytes(process.pid, "VmRSS"))
            statuses = [status for each in clients for status in each.result()]
            load = _under_load(process.pid, port, texts)
    return load | {
        "seconds": times,
        "requests": len(statuses),
        "errors": sum(s != 200 for s in statuses),
        "memory_mb": memory,
    }
