"""Whole projects with `LinearText`, at 90% confidence, each on a pile of its own: 200 piles of 500
generated tickets at 5% and 95%, and 50 piles of 800 random R20 newswires at 10% and 90%. In every
second pile the forecast is made to expect a third of the mistakes and the audit to give up soon, so
that audits start too early, fail and are repeated.
A certificate is wrong if the finished table breaks either limit. The last
column is the share of the labels' 90% intervals that hold the true count."""

from typing import Any
from unittest.mock import patch

import numpy as np

from benchmarks.corpora import descriptions, pool
from benchmarks.fitted import means
from benchmarks.working import one_pile
from conformal_text import Documents, LinearText, generate_documents
from conformal_text._guarantees.piles import Doubts
from conformal_text._project import pile_audit, pile_plan


def _one(documents: Documents, labels: dict[str, str], seed: int, limit: float) -> dict[str, float]:
    if seed % 2 == 0:
        return one_pile(documents, labels, LinearText(), seed, limit)
    hasty = Doubts(*(factor / 3 for factor in pile_plan._CAUTION))
    with (
        patch.object(pile_plan, "_CAUTION", hasty),
        patch.multiple(pile_audit, _PATIENCE=0.5, _SLACK=0),
    ):
        return one_pile(documents, labels, LinearText(), seed, limit)


def run() -> Any:
    names = dict.fromkeys(sorted(set().union(*generate_documents(500).labels)), "")
    generated = [
        _one(generate_documents(500, random_state=seed), names, seed, 0.05) for seed in range(200)
    ]
    real = []
    for seed in range(50):
        rows = np.random.default_rng(seed).permutation(len(pool("R20")))[:800]
        real.append(_one(pool("R20")[rows], descriptions("R20"), seed, 0.1))
    return {
        name: {"as they come": means(runs[::2]), "hasty": means(runs[1::2]), "n": len(runs)}
        for name, runs in (("generated", generated), ("R20", real))
    }
