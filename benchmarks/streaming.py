"""`conformal-text predict` with `LinearText`, from a CSV file of generated tickets to a JSON
Lines file, in a new process for each size. The time includes start-up."""

import csv
import tempfile
from typing import Any

from benchmarks.measuring import alone, seconds
from benchmarks.sizes import sized


def _predict(folder: str) -> dict[str, float]:
    from conformal_text._cli.cli import commands

    arguments = ["predict", f"{folder}/model.ctm", f"{folder}/in.csv", "-o", f"{folder}/out.jsonl"]
    time = seconds(lambda: commands(arguments, standalone_mode=False))
    with open(f"{folder}/out.jsonl", "rb") as answers:
        return {"seconds": time, "rows": sum(1 for _ in answers)}


def run() -> Any:
    from conformal_text import ConformalTextClassifier, generate_documents

    train, texts = (
        generate_documents(sized(3000, 300)),
        generate_documents(sized(20_000, 500), random_state=1).texts,
    )
    found = []
    with tempfile.TemporaryDirectory() as folder:
        classifier = ConformalTextClassifier(random_state=0).fit(train.texts, train.labels)
        classifier.save(f"{folder}/model.ctm")
        for n in sized([100_000, 1_000_000], [500]):
            with open(f"{folder}/in.csv", "w", newline="") as file:
                csv.writer(file).writerow(["id", "text"])
                csv.writer(file).writerows((i, texts[i % len(texts)]) for i in range(n))
            found.append(alone(_predict, folder))
    return found
