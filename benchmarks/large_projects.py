"""A stream with `LinearText`, trained on 2,000 generated tickets, to which a CSV file of more is
added. Each step runs in a new process, and its time leaves out start-up and, for `next`, the
loading of the model."""

import csv
import tempfile
from typing import Any

from benchmarks.measuring import alone, seconds


def _step(folder: str, step: str) -> dict[str, float]:
    from conformal_text._project.adding import AddOptions
    from conformal_text._project.workflow import Workflow
    from conformal_text._tables.reading import Reader

    work = Workflow(f"{folder}/project")
    if step == "next":
        model = work.mode._model(work.mode._usable())
        model.predict(["a first text, which loads the compiled kernels"])
    steps = {
        "add": lambda: work.add_file(f"{folder}/in.csv", Reader(), False, AddOptions()),
        "status": work.status,
        "next": lambda: work.next(20),
        "export": lambda: work.export(f"{folder}/out.csv", None),
    }
    return {"seconds": seconds(steps[step])}


def _stream(n: int) -> dict[str, Any]:
    from conformal_text import LinearText, Project, generate_documents

    train, texts = generate_documents(2000), generate_documents(20_000, random_state=1).texts
    with tempfile.TemporaryDirectory() as folder:
        labels = sorted(set().union(*train.labels))
        project = Project.create(f"{folder}/project", labels, model=LinearText(), random_state=0)
        project.add(train.texts, labels=train.labels)
        project.next(1)
        with open(f"{folder}/in.csv", "w", newline="") as file:
            csv.writer(file).writerow(["id", "text"])
            csv.writer(file).writerows((i, texts[i % len(texts)]) for i in range(n))
        return {step: alone(_step, folder, step) for step in ("add", "next", "status", "export")}


def run() -> Any:
    return {"stream": {str(n): _stream(n) for n in (100_000, 1_000_000)}}
