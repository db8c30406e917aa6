"""A stream with `LinearText`, trained on 2,000 generated tickets, to which a CSV file of more is
added. Each step runs in a new process, and its time leaves out start-up and, for `next`, the
loading of the model. The pile has 5,000 GoEmotions comments and `DescribedText`; its figures are
the waits for `next` in the rounds that retrain, up to 1,500 labelled, once the texts are encoded.
"""

import csv
import tempfile
from typing import Any

import numpy as np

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


def _pile() -> dict[str, float]:
    from benchmarks.corpora import corpus, descriptions
    from conformal_text import DescribedText, Project

    documents, waits = corpus("GoEmotions")[1][:5000], []
    with tempfile.TemporaryDirectory() as folder:
        labels, model = descriptions("GoEmotions"), DescribedText(device="cpu")
        project = Project.create(folder, labels, pile=True, model=model, random_state=0)
        project.add(documents.texts, range(len(documents)))
        while (labelled := project.status().n_reviewed) < 1500:
            trains = project._work.mode.is_due()
            wait = seconds(lambda: project.next(20))
            if trains and labelled > 40:  # the first model has the texts encoded
                waits.append(wait)
            ids = project.next(20).ids
            project.record(ids, [documents.labels[int(id)] for id in ids])
    return {"median": np.median(waits), "longest": max(waits)}


def run() -> Any:
    return {"stream": {str(n): _stream(n) for n in (100_000, 1_000_000)}, "pile": _pile()}
