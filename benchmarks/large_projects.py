"""A stream with `LinearText`, trained on 2,000 generated tickets, to which a CSV file of more is
added. Each step runs in a new process, and its time leaves out start-up and, for `next`, the
loading of the model."""

import csv
import tempfile
from typing import Any

from benchmarks.measuring import alone, seconds
from benchmarks.sizes import sized


def _step(folder: str, step: str) -> dict[str, float]:
    from conformal_text import Project
    from conformal_text._stream.validity import usable_round

    project = Project(f"{folder}/project")
    if step == "next":
        model = project._mode.models.of(usable_round(project._store))
        model.predict(["a first text, which loads the compiled kernels"])
    steps = {
        "add": lambda: project.add_file(f"{folder}/in.csv"),
        "status": project.status,
        "next": lambda: project.next(20),
        "export": lambda: project.export(f"{folder}/out.csv"),
    }
    return {"seconds": seconds(steps[step])}


def _stream(n: int) -> dict[str, Any]:
    from conformal_text import LinearText, Project, generate_documents

    train, texts = (
        generate_documents(sized(2000, 500)),
        generate_documents(sized(20_000, 500), random_state=1).texts,
    )
    with tempfile.TemporaryDirectory() as folder:
        labels = sorted(set().union(*train.labels))
        project = Project.create(f"{folder}/project", labels, model=LinearText(), random_state=0)
        project.add(train.texts, labels=train.labels, sample=True)
        project.next(1)
        with open(f"{folder}/in.csv", "w", newline="") as file:
            csv.writer(file).writerow(["id", "text"])
            csv.writer(file).writerows((i, texts[i % len(texts)]) for i in range(n))
        return {step: alone(_step, folder, step) for step in ("add", "next", "status", "export")}


def run() -> Any:
    return {"stream": {str(n): _stream(n) for n in sized([100_000, 1_000_000], [500])}}
