"""`LabelSetPredictor` with the default measure, fitted and calibrated on 5,000 generated rows
each; then the sizes and the certain and possible labels of 95% sets. In the sparse cases a
document has about two labels and two near misses. In the dense one, 8 of 44 labels are present
and the model is unsure of most. Peak memory includes the table of probabilities itself."""

from typing import Any

import numpy as np
from scipy.special import expit

from benchmarks.measuring import alone, seconds
from benchmarks.sizes import sized
from conformal_text import LabelSetPredictor

CASES = sized([(1000, 10_000), (1000, 100_000), (100, 100_000), (44, 1000)], [(100, 100)])


def _draw(n: int, n_labels: int, rng: np.random.Generator) -> tuple[Any, Any]:
    if n_labels == 44:
        labels = rng.random((n, 44)) < 8 / 44
        return expit(4 * labels - 3.5 + 2 * rng.normal(size=labels.shape)), labels
    probabilities, rows = np.full((n, n_labels), 0.005 / n_labels), np.arange(n)[:, None]
    plausible = rng.integers(n_labels, size=(n, 4))
    probabilities[rows, plausible] = expit(rng.normal([6, 2, -3, -4], 2, (n, 4)))
    labels = np.zeros((n, n_labels), bool)
    for start in range(0, n, 1000):
        part = probabilities[start : start + 1000]
        labels[start : start + 1000] = rng.random(part.shape) < part
    return probabilities, labels


def _case(n_labels: int, n: int) -> dict[str, Any]:
    rng, predictor = np.random.default_rng(0), LabelSetPredictor()
    training, calibration, (new, truth) = (
        _draw(k, n_labels, rng) for k in (sized(5000, 300), sized(5000, 300), n)
    )
    found = {"fit": seconds(lambda: predictor.fit(*training).calibrate(*calibration))}
    held = []
    found["bounds"] = seconds(lambda: held.append(predictor.predict_sets(new)) or held[0].certain)
    sets = held[0]
    found["sizes"] = seconds(lambda: sets.sizes)
    return found | {
        "labels": n_labels,
        "documents": n,
        "N": sets.sizes.mean(),
        "truncated": sets.truncated.mean(),
        "error": 1 - sets.contains(truth).mean(),
    }


def run() -> Any:
    return [alone(_case, *case) for case in CASES]
