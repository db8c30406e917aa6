"""Projects that are worked through, with the true labels standing in for a person."""

import tempfile
from typing import Any

import numpy as np

from benchmarks.fitted import table_figures
from conformal_text import Documents, Project


def work_through(project: Project, truth: dict[str, Any], size: int = 20, unread: float = 0) -> int:
    """Returns the number of readings. A share of the ticked guesses may be confirmed `unread`."""
    rng, readings = np.random.default_rng(0), 0
    while batch := project.next(size):
        cards = zip(batch.ids, batch.suggestions, strict=True)
        verdicts = [guess if guess and rng.random() < unread else truth[id] for id, guess in cards]
        project.record(batch.ids, verdicts)
        readings += len(batch)
    return readings


def finished(project: Project, truth: dict[str, Any]) -> dict[str, float]:
    table = project.table()
    labels = [truth[id] for id in table.id]
    return table_figures(list(table.source == "model"), list(table.labels), labels)


def one_pile(
    documents: Documents,
    labels: dict[str, str],
    model: Any,
    seed: int,
    limit: float = 0.05,
    unread: float = 0,
) -> dict[str, float]:
    """What a pile cost, and whether its certificate and its counts were right."""
    truth = {str(i): row for i, row in enumerate(documents.labels)}
    with tempfile.TemporaryDirectory() as folder:
        levels = {"max_error": limit, "min_recall": 1 - limit}
        project = Project.create(
            folder, labels, pile=True, model=model, random_state=seed, **levels
        )
        project.add(documents.texts, list(truth))
        readings = work_through(project, truth, unread=unread)
        found, counts = finished(project, truth), project.counts()
        repeated = "It was attempt" in project.certificate()
    true = np.array([sum(name in row for row in documents.labels) for name in counts.label])
    return found | {
        "by_hand": 1 - found["unopened"],
        "readings": readings / len(documents),
        "wrong_certificate": found["table_error"] > limit or found["table_recall"] < 1 - limit,
        "covered": np.mean((counts.low <= true) & (true <= counts.high)),
        "repeated": repeated,
    }
