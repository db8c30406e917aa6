"""The planner's corrections are left out one at a time. Each pile has the first 2,000 training
documents of its corpus, and is worked through 50 at a time with LinearText, for seeds 0 to 3. The
limits are 5% for R90, 30% for GoEmotions and 20% for TIB-SID's domains. None of the three is among
the piles whose readings are reported. The known labels stand in for the person."""

import tempfile
from typing import Any
from unittest.mock import patch

import numpy as np

from benchmarks.corpora import catalogue, corpus
from benchmarks.sizes import repeats, sized
from benchmarks.working import new_pile, work_through
from conformal_text import Documents, LinearText
from conformal_text._guarantees.forecast import Doubts
from conformal_text._pile import planning
from conformal_text._store.rounds import Attempt

WITHOUT = {
    "nothing": {"_CHARGE": planning._CHARGE},
    "the doubt of sure labels": {"_CAUTION": Doubts(1, planning._CAUTION.further)},
    "the discount on unlikely labels": {"_CAUTION": Doubts(planning._CAUTION.sure, 1)},
    "the doubt of a young model": {"_INEXPERIENCE": 0},
    "the doubt after a failed audit": {"_AFTER_FAILURE": 1},
    "the slips of confirmed guesses": {"_SLIPS": 0},
    "the discount on what an audit mends": {"_COUNTED_ON": 1},
    "the wait before a long audit": {"_SHORT_AUDIT": np.inf},
}


def piles() -> dict[str, tuple[Documents, float]]:
    return {
        "R90": (corpus("R90")[0][: sized(2000, 60)], 0.05),
        "GoEmotions": (corpus("GoEmotions")[0][: sized(2000, 60)], 0.3),
        "TIB-SID": (catalogue("train", "domains")[: sized(2000, 60)], 0.2),
    }


def one_run(documents: Documents, limit: float, seed: int) -> tuple[int, int]:
    """The readings, and the number of audits."""
    labels = sorted(set().union(*documents.labels))
    with tempfile.TemporaryDirectory() as folder:
        project, truth = new_pile(folder, documents, labels, LinearText(), seed, limit)
        return work_through(project, truth, 50), len(project._store.rounds.every(Attempt))


def run() -> Any:
    found: dict[str, dict[str, Any]] = {name: {} for name in WITHOUT}
    for data, (documents, limit) in list(piles().items())[: sized(None, 1)]:
        for name, constants in WITHOUT.items():
            with patch.multiple(planning, **constants):
                readings, audits = np.mean(
                    [one_run(documents, limit, s) for s in repeats(4)], axis=0
                )
            found[name][data] = {"readings": readings, "audits": audits}
    return found
