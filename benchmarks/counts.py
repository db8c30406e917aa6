"""One pile of each corpus is finished with `LinearText` and seed 0, at its limit above. Its audit
is then drawn again 200 times, with the same chance, and the 90% intervals are held against the true
counts. Every label counts, the rare and the never-learned too. ppi_py gets as long an audit and the
same probabilities, and tunes its own weight. It takes the audit for a sample with replacement, and
has no allowance for rare labels. Width is over that of a plain random sample with as many readings,
for the ten commonest labels."""

import tempfile
from statistics import NormalDist
from typing import Any

import numpy as np
from ppi_py import ppi_mean_ci
from scipy import sparse

from benchmarks.corpora import pile
from benchmarks.redrawing import Redrawn
from benchmarks.sizes import sized
from benchmarks.working import new_pile, work_through
from conformal_text import LinearText, Project
from conformal_text._guarantees.counts import Totals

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
    arrays, rng = Redrawn.of(project, truth), np.random.default_rng(0)
    true, frozen, n = arrays.has.sum(axis=0), ~arrays.is_known, len(arrays.has)
    has, everyone = arrays.has[frozen], sparse.csr_matrix(np.ones((1, n)))
    ours, peers = [], []
    for _ in range(n_draws):
        low, high = Totals.of(arrays.drawn(rng), everyone).ends(0.9)
        ours.append(np.column_stack([np.floor(low[0] + 1e-6), np.ceil(high[0] - 1e-6)]))
        if with_peer:
            drawn = np.flatnonzero(rng.random(len(has)) < arrays.threshold)
            ends = _peer(has, arrays.scores[frozen], drawn)
            peers.append(ends + (true - has.sum(axis=0))[:, None])
    readings, common = project.status().n_readings, np.argsort(-true)[:10]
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
    for name, limit in sized(LIMITS, {"ANES attacks": 0.5}).items():
        with tempfile.TemporaryDirectory() as folder:
            project, truth = new_pile(folder, *pile(name), LinearText(), 0, limit)
            work_through(project, truth)
            found[name] = redrawn(project, truth, sized(200, 2), with_peer=True)
    return found
