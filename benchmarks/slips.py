"""Each pile is worked through 200 documents at a time with LinearText and limits of 5%, for seeds
0 to 19. The known labels stand in for the coder, except that a slip replaces a reading by one label
drawn at random. The table is judged against the known labels of every row. A count is far out if
it misses its interval by more than 1% of the documents."""

import tempfile
from typing import Any

import numpy as np

from benchmarks.corpora import pile
from benchmarks.fitted import means
from benchmarks.sizes import repeats
from benchmarks.working import judged, new_pile
from conformal_text import LinearText

CORPORA = "ANES problem", "concerns"
RATES = 0, 0.01, 0.03


def one_run(name: str, rate: float, seed: int) -> dict[str, float]:
    (documents, labels), rng = pile(name), np.random.default_rng(seed)
    with tempfile.TemporaryDirectory() as folder:
        project, truth = new_pile(folder, documents, labels, LinearText(), seed, 0.05)
        while batch := project.next(200):
            slips = rng.choice(list(labels), (len(batch), 1)).tolist()
            verdicts = [
                slip if rng.random() < rate else truth[id]
                for id, slip in zip(batch.ids, slips, strict=True)
            ]
            project.record(batch.ids, verdicts)
        found, counts = judged(project, truth), project.counts()
    true = np.array([sum(label in row for row in truth.values()) for label in counts.label])
    outside = np.maximum(counts.low - true, true - counts.high).max()
    return found | {
        "readings": found["readings"] * len(truth),
        "past_a_limit": found["table_error"] > 0.05 or found["table_recall"] < 0.95,
        "far_out": outside > 0.01 * len(truth),
    }


def run() -> Any:
    return [
        {"data": name, "rate": rate} | means([one_run(name, rate, seed) for seed in repeats(20)])
        for name in CORPORA
        for rate in RATES
    ]
