"""One pile of each corpus is finished with `LinearText` and seed 0, at its limit above. Its audit
is then drawn again 200 times, at the same length, and the 90% intervals are held against the true
counts. Every label counts, the rare and the never-learned too. ppi_py gets the same audit and the
same probabilities, and tunes its own weight. It takes the audit for a sample with replacement, and
has no allowance for rare labels. Width is over that of a plain random sample with as many readings,
for the ten commonest labels."""

import tempfile
from dataclasses import replace
from statistics import NormalDist
from typing import Any

import numpy as np
from ppi_py import ppi_mean_ci

from benchmarks.corpora import pile
from benchmarks.working import new_pile, work_through
from conformal_text import LinearText, Project
from conformal_text._results import counting
from conformal_text._store.records import Channel, Verdict
from conformal_text._store.states import State

LIMITS = {
    "ANES problem": 0.05,
    "ANES attacks": 0.05,
    "NLU++ banking": 0.05,
    "R20": 0.05,
    "moral comments": 0.5,
}


def redrawn(
    project: Project, truth: dict[str, Any], n_draws: int, with_peer: bool
) -> dict[str, Any]:
    store, samplings = project._store, project._mode.samplings()
    book, ((round, sampling),) = store.book, samplings.items()
    documents, labels = store.documents.having(), list(book.entries)
    frozen = [one for one in documents if one.decision and one.decision.round == round]
    known = [one for one in documents if not one.decision or one.decision.round != round]
    true_of = {one.id: book.numbered(truth[one.id]) for one in documents}
    true = np.array([sum(label in row for row in true_of.values()) for label in labels])
    has = np.array([[label in true_of[one.id] for label in labels] for one in frozen], float)
    chances = np.array(
        [
            [own.get(label, 0) for label in labels]
            for own in (dict(one.decision.chances) for one in frozen)
        ]
    )

    def as_read(one: Any, is_read: bool) -> Any:
        found = true_of[one.id] if is_read else None
        verdict = Verdict(found, "", Channel.PYTHON, "") if is_read else None
        decision = replace(one.decision, blind_labels=found, draw=1)
        return replace(
            one, verdict=verdict, decision=decision, state=State.DONE if is_read else State.FILED
        )

    forms = [(as_read(one, False), as_read(one, True)) for one in frozen]
    ours, peers, rng = [], [], np.random.default_rng(0)
    for _ in range(n_draws):
        drawn = rng.choice(len(frozen), sampling.last_draw, replace=False)
        keys, census = {frozen[i].key for i in drawn}, counting._Census(book, samplings)
        for one in [*known, *(pair[pair[0].key in keys] for pair in forms)]:
            census.add((), one)
        census.finish()
        ours.append([counting._figures(census.groups[()], n, len(drawn), 0.9)[2:4] for n in labels])
        if with_peer:
            peers.append(_peer(has, chances, drawn) + (true - has.sum(axis=0))[:, None])
    n, readings, common = len(documents), project.status().n_readings, np.argsort(-true)[:10]
    plain = (
        2 * NormalDist().inv_cdf(0.95) * np.sqrt(true * (n - true) / readings * (1 - readings / n))
    )

    def figures(intervals: Any) -> dict[str, float]:
        low, high = np.moveaxis(np.array(intervals), 2, 0)
        covered = ((low <= true) & (true <= high)).mean(axis=0)
        width = np.mean((high - low)[:, common] / np.maximum(plain[common], 1))
        return {"covered": covered.mean(), "worst": covered.min(), "width": width}

    return {"ours": figures(ours)} | ({"ppi_py": figures(peers)} if with_peer else {})


def _peer(has: Any, chances: Any, drawn: Any) -> Any:
    unread = np.delete(chances, drawn, axis=0)
    with np.errstate(all="ignore"):
        ends = ppi_mean_ci(has[drawn], chances[drawn], unread, alpha=0.1)
    low, high = np.clip(np.nan_to_num(ends), 0, 1) * len(unread) + has[drawn].sum(axis=0)
    return np.column_stack([np.floor(low), np.ceil(high)])


def run() -> Any:
    found = {}
    for name, limit in LIMITS.items():
        with tempfile.TemporaryDirectory() as folder:
            project, truth = new_pile(folder, *pile(name), LinearText(), 0, limit)
            work_through(project, truth)
            found[name] = redrawn(project, truth, 200, with_peer=True)
    return found
