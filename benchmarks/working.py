"""Projects that are worked through, with the true labels standing in for a person."""

import tempfile
from statistics import NormalDist
from typing import Any

import numpy as np

from benchmarks.fitted import table_figures
from conformal_text import Documents, Project


def work_through(
    project: Project, truth: dict[str, Any], size: int = 20, unread: float = 0, most: float = np.inf
) -> int:
    """Returns the number of readings. A share of the ticked guesses may be confirmed `unread`."""
    rng, readings, labels = np.random.default_rng(0), 0, set(project.labels)
    while readings < most and (batch := project.next(size)):
        verdicts = []
        for id, guess, question in zip(batch.ids, batch.suggestions, batch.questions, strict=True):
            is_unread = guess and rng.random() < unread
            asked = question or labels
            verdicts.append(guess if is_unread else [name for name in truth[id] if name in asked])
        project.record(batch.ids, verdicts)
        readings += len(batch)
    return readings


def finished(project: Project, truth: dict[str, Any]) -> dict[str, float]:
    table = project.table()
    labels = [truth[id] for id in table.id]
    return table_figures(list(table.source == "model"), list(table.labels), labels)


def new_pile(
    folder: str, documents: Documents, labels: Any, model: Any, seed: int, limit: float, **more: Any
) -> tuple[Project, dict[str, Any]]:
    """`more` may hold a language model's `answers` by column, and other arguments of `create`."""
    truth, answers = (
        {str(i): row for i, row in enumerate(documents.labels)},
        more.pop("answers", {}),
    )
    levels = {"max_error": limit, "min_recall": 1 - limit, "answers": list(answers)}
    project = Project.create(
        folder, labels, pile=True, model=model, random_state=seed, **levels, **more
    )
    project.add(documents.texts, list(truth), columns=answers)
    return project, truth


def judged(project: Project, truth: dict[str, Any]) -> dict[str, Any]:
    """What a finished pile cost, and whether its certificate and its counts were right."""
    found, counts, status = finished(project, truth), project.counts(), project.status()
    n, readings = len(truth), status.n_readings
    true = np.array([sum(name in row for row in truth.values()) for name in counts.label])
    common = np.argsort(-true, kind="stable")[:10]
    variance = true[common] * (n - true[common]) / readings * max(1 - readings / n, 1 / n)
    plain_width = 2 * NormalDist().inv_cdf(0.95) * np.sqrt(variance)
    is_wrong = found["table_error"] > status.certified_error + 1e-9
    return found | {
        "readings": readings / n,
        "wrong_certificate": is_wrong or found["table_recall"] < status.certified_recall - 1e-9,
        "covered": np.mean((counts.low <= true) & (true <= counts.high)),
        "width": np.mean(
            (counts.high - counts.low).to_numpy()[common] / np.maximum(plain_width, 1)
        ),
        "repeated": "It was attempt" in " ".join(project.certificate().split()),
    }


def one_pile(
    documents: Documents,
    labels: Any,
    model: Any,
    seed: int,
    limit: float = 0.05,
    unread: float = 0,
    **more: Any,
) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as folder:
        project, truth = new_pile(folder, documents, labels, model, seed, limit, **more)
        work_through(project, truth, unread=unread)
        return judged(project, truth)
