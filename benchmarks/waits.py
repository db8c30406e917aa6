"""Seconds on the clock for each action of a pile of GoEmotions' comments, with a margin of 2 points
as its goal. Python runs in one process that has loaded its libraries. Each command is a process of
its own, so its time includes start-up. The page's are those of its server's replies, with a card
every half second; its card is the longest of 60, during which the model trains. An audit's card is
the mean of 20, with a fifth of the texts being copies. `LinearText` needs no download, and the
project's model's encoder is on the disk. The first training includes encoding every text."""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
import pandas as pd

from benchmarks.corpora import descriptions, pool
from benchmarks.measuring import seconds
from benchmarks.serving import Client, served
from benchmarks.sizes import repeats, sized
from conformal_text import LinearText, Project

PROGRAM = str(Path(sys.executable).with_name("conformal-text"))
NAME = "GoEmotions"


class Survey:
    def __init__(self, room: Path, n: int, model: Any) -> None:
        rows = [(i if i % 5 else i % 400) % len(pool(NAME)) for i in range(n)]
        self.room, self.documents = room, pool(NAME)[np.array(rows)]
        texts = sized(
            self.documents.texts, [f"{t} {i}" for i, t in enumerate(self.documents.texts)]
        )
        waves = ["first", "second"] * (n // 2)
        table = pd.DataFrame({"id": range(n), "text": texts, "wave": waves})
        table.to_csv(room / "in.csv", index=False)
        terms = {"pile": True, "margin": 0.02, "model": model, "random_state": 0}
        self.project = Project.create(room / "p", descriptions(NAME), **terms)

    def read(self, n: int) -> None:
        batch = self.project.next(n)
        self.project.record(batch.ids, [self.documents.labels[int(id)] for id in batch.ids])

    def in_python(self) -> dict[str, float]:
        project, room = self.project, self.room
        steps = {
            "add a file": lambda: project.add_file(room / "in.csv"),
            "first cards": lambda: self.read(40),
            "first training": lambda: self.read(200),
            "train again": lambda: self.read(1),
            "card": lambda: self.read(1),
            "status": project.status,
            "add a label": lambda: (project.add_labels(["sport"]), project.next(1)),
            "seek a label": lambda: project.next(label="joy"),
            "shares": lambda: project.shares("wave"),
            "report": lambda: project.report(room / "report.html", "wave"),
            "export": lambda: project.export(room / "out.csv", wide=True),
        }
        return {name: seconds(step) for name, step in steps.items()}

    def in_commands(self) -> dict[str, float]:
        def command(name: str, *flags: Any) -> float:
            line = [PROGRAM, "project", name, self.project.folder, *flags]
            return seconds(lambda: subprocess.run(line, check=True, capture_output=True))

        return {
            "status": command("status"),
            "card": command("sheet", "-o", self.room / "sheet.csv", "-n", "5"),
            "add a label": command("relabel", "--add", "weather", "--yes"),
            "seek a label": command("sheet", "-o", self.room / "joy.csv", "--label", "joy"),
            "shares": command("shares", "--by", "wave"),
            "report": command("report", "-o", self.room / "report.html", "--by", "wave"),
            "export": command("export", "-o", self.room / "out.csv", "--wide"),
        }

    def on_the_page(self) -> dict[str, float]:
        numbers, at = self.project._store.book.numbers, {"at": {"seat": "a", "who": "a"}}
        with served(self.project.folder, server="review") as (_, port):
            client, cards = Client.of_review(port), []

            def ask(path: str, body: Any = None) -> Any:
                status, reply = client.ask(body, path)
                assert status == 200, reply
                return json.loads(reply) if path.startswith("/api") else None

            turn = ask("/api/next", at)
            while len(cards) < sized(60, 1):
                time.sleep(0.5)
                card, start = turn["card"], time.perf_counter()
                given = {name: card[name] for name in ("id", "shown", "replaces", "codebook")}
                labels = [numbers[name] for name in self.documents.labels[int(card["id"])]]
                given |= {"labels": labels, "note": "", "settles": False}
                turn = ask("/api/verdict", at | {"given": given, "wants_next": True})
                while turn["card"] is None:
                    turn = time.sleep(0.05) or ask("/api/next", at)
                cards.append(time.perf_counter() - start)
            while ask("/api/next", at)["learning"]:
                time.sleep(0.5)
            steps = {
                "status": ("/api/status",),
                "shares": ("/api/shares?by=wave",),
                "seek a label": ("/api/likeliest", {"label": "joy"}),
                "report": ("/files/report/html", {"by": [["wave"]]}),
                "export": ("/files/table.csv?wide=true",),
                "add a label": ("/api/do/add-labels", {"labels": ["music"]}),
            }
            timed = {name: seconds(lambda step=step: ask(*step)) for name, step in steps.items()}
        return timed | {"card": max(cards)}

    def audit_card(self) -> float:
        self.project.set_limits(0.05, 0.95), self.project.finish(400), self.read(100)
        return seconds(lambda: [self.read(1) for _ in repeats(20)]) / 20


def timed(n: int, model: Any) -> dict[str, dict[str, float]]:
    # A store of vectors that the environment names would spare the first training its encoding.
    with tempfile.TemporaryDirectory() as room, patch.dict(os.environ, CONFORMAL_TEXT_VECTORS=""):
        survey = Survey(Path(room), n, model)
        found = {"Python": survey.in_python(), "commands": survey.in_commands()}
        found["page"] = survey.on_the_page()
        found["Python"]["audit's card"] = survey.audit_card()
        return found


def run() -> Any:
    timed(sized(2000, 700), sized(None, LinearText()))  # loads the libraries
    models = {"LinearText": LinearText, "default": lambda: None}
    return {
        name: {str(n): timed(n, model()) for n in sized([2000, 50_000], [])}
        for name, model in models.items()
    }
