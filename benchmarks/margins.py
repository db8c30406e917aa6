"""Each pile is worked through with the project's model and a margin of 2 points at 90%, for seeds 0
to 19, with the known labels standing in for the coder. Readings include second readings. The plain
random sample is worked out from the true variance of the label that needs most. ppi_py gets a
random sample of documents as large as our readings, with our final scores or with the language
model's answers alone, and tunes its own weight. Its readings are those at which its widest interval
would be 2 points, with credit for the finite pile. That is hindsight, which we do not get, and it
is not charged for the readings that trained our scores."""

import tempfile
from functools import cache
from statistics import NormalDist
from typing import Any

import numpy as np
from ppi_py import ppi_mean_ci

from benchmarks.corpora import model_answers, pile
from benchmarks.fitted import means
from benchmarks.redrawing import Redrawn, as_bits
from benchmarks.sizes import repeats, sized
from conformal_text import Project
from conformal_text._coding.learning import unfitted_model

MARGIN = sized(0.02, 0.1)
PILES = [
    ("ANES problem", False),
    ("ANES attacks", False),
    ("NLU++ banking", False),
    ("NLU++ banking", True),
    ("concerns", False),
    ("concerns", True),
    ("moral comments", False),
]


@cache
def default_model(name: str) -> Any:
    """The model that a project chooses for a pile, chosen just once."""
    documents, labels = pile(name)
    with tempfile.TemporaryDirectory() as folder:
        project = Project.create(folder, labels, pile=True, random_state=0)
        project.add(documents.texts)
        return unfitted_model(project._store, ())


def new_survey(
    folder: str, name: str, seed: int, advised: bool = False, columns: Any = None
) -> tuple[Project, dict[str, Any]]:
    """With a language model's answers, the rows that were in its prompt are left out."""
    (documents, labels), columns = pile(name), dict(columns or {})
    rows = list(model_answers(name)) if advised else range(len(documents))
    if advised:
        columns["answer"] = list(model_answers(name).values())
    answers = ["answer"] if advised else []
    terms = {"margin": MARGIN, "random_state": seed, "answers": answers}
    project = Project.create(folder, labels, pile=True, model=default_model(name), **terms)
    truth = {str(i): documents.labels[i] for i in rows}
    project.add([documents.texts[i] for i in rows], list(truth), columns=columns)
    return project, truth


def read_the_cards(project: Project, truth: dict[str, Any], seed: int, slips: float = 0) -> int:
    """Returns the readings. A slip replaces a reading by one label drawn at random."""
    rng, labels = np.random.default_rng(seed), project.labels
    while batch := project.next(200):
        verdicts = [[rng.choice(labels)] if rng.random() < slips else truth[i] for i in batch.ids]
        project.record(batch.ids, verdicts)
    return project.status().n_readings


def _readings_for(variance: float, n_documents: int) -> float:
    return 1 / ((MARGIN / NormalDist().inv_cdf(0.95)) ** 2 / variance + 1 / n_documents)


def _peer_readings(has: Any, scores: Any, n: int, seed: int) -> float:
    drawn = np.random.default_rng(seed).choice(len(has), n, replace=False)
    widths = []
    for j in np.flatnonzero(has[drawn].any(axis=0) & scores[drawn].any(axis=0)):
        # Many copies of the pile take the sampling of the unread rows out of the interval.
        low, high = ppi_mean_ci(has[drawn, j], scores[drawn, j], np.tile(scores[:, j], 10), 0.1)
        widths.append(float(np.squeeze(high - low)))
    return _readings_for(n * (max(widths) / 2 / NormalDist().inv_cdf(0.95)) ** 2, len(has))


def one_run(name: str, advised: bool, seed: int) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        project, truth = new_survey(folder, name, seed, advised)
        readings, labels = read_the_cards(project, truth, seed), project.labels
        arrays = Redrawn.of(project, truth)
    has, scores = arrays.has, arrays.scores
    found = {
        "readings": readings,
        "plain": _readings_for(has.var(axis=0).max(), len(has)),
        "ppi_py": _peer_readings(has, scores, readings, seed),
    }
    if advised:
        answers = as_bits((cell.split(";") for cell in model_answers(name).values()), labels)
        found["ppi_py_on_answers"] = _peer_readings(has, answers, readings, seed)
    return found


def run() -> Any:
    return [
        {"data": name, "advised": advised} | means([one_run(name, advised, s) for s in repeats(20)])
        for name, advised in sized(PILES, PILES[2:4])
    ]
