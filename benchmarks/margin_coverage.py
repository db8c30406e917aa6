"""Each pile is worked through as above, for seeds 0 to 199, until the project is done.
Each label's 90% interval from `counts`, which holds the coding error alone, is then held against
the known count. A slip replaces a reading by one label drawn at random."""

import tempfile
from typing import Any

import numpy as np

from benchmarks.margins import new_survey, read_the_cards
from benchmarks.redrawing import as_bits
from benchmarks.sizes import repeats, sized

CORPORA = "ANES attacks", "NLU++ banking", "app reviews"
SLIPS = 0, 0.03


def one_run(name: str, rate: float, seed: int) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as folder:
        project, truth = new_survey(folder, name, seed)
        readings, counts = read_the_cards(project, truth, seed, rate), project.counts()
    true = as_bits(truth.values(), list(counts.label)).mean(axis=0)
    low, high = counts.low / len(truth), counts.high / len(truth)
    covered = (low <= true + 1e-9) & (true <= high + 1e-9)
    error = counts.share - true
    return {
        "readings": readings,
        "true": list(true),
        "covered": list(covered),
        "error": list(error),
    }


def summary(runs: list[dict[str, Any]]) -> dict[str, float]:
    covered, error = (np.array([run[key] for run in runs], float) for key in ("covered", "error"))
    by_label = covered.mean(axis=0)
    return {
        "runs": len(runs),
        "readings": np.mean([run["readings"] for run in runs]),
        "covered": by_label.mean(),
        "commonest": by_label[np.argsort(runs[0]["true"])[-10:]].mean(),
        "worst": by_label.min(),
        "largest_bias": np.abs(error.mean(axis=0)).max(),
    }


def run() -> Any:
    return [
        {"data": name, "rate": rate} | summary([one_run(name, rate, seed) for seed in repeats(200)])
        for name in sized(CORPORA, CORPORA[:1])
        for rate in SLIPS
    ]
