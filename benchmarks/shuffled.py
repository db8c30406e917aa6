"""The default model with seed 0 stays fixed. Its calibration and test documents are pooled, and
split at random 200 times into parts of the original sizes; each split is calibrated afresh."""

import copy
from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy import stats

from benchmarks.corpora import NAMES, corpus
from benchmarks.fitted import default, parts
from conformal_text._theory.validity import error_law

SPLITS = 200


class Pool:
    """A corpus's documents that the model was not trained on."""

    def __init__(self, name: str, mondrian: str | None = None) -> None:
        classifier, test = default(name, 0, mondrian), corpus(name)[1]
        calibration = parts(name, 0)[1]
        texts, self.n_calibration = calibration.texts + test.texts, len(calibration)
        self.predictor = copy.copy(classifier.predictor_)
        self.outputs, self.signals = classifier._outputs(texts), classifier._signals(texts)
        self.labels = self.predictor.coding_.encode(calibration.labels + test.labels)[0]

    def splits(self, independent: bool = False) -> Iterator[Any]:
        """Calibrate on a random part and yield the other rows; `independent` draws with repeats."""
        rng, n = np.random.default_rng(0), self.n_calibration
        for _ in range(SPLITS):
            known, new = np.split(rng.permutation(len(self.labels)), [n])
            known = rng.integers(len(self.labels), size=n) if independent else known
            signals = {name: values[known] for name, values in self.signals.items()}
            foreign = np.zeros(n, int)
            self.predictor._calibrate(
                self.outputs[known], self.labels[known], foreign, None, signals
            )
            yield new


def _coverage(name: str) -> dict[str, Any]:
    pool, found, rng = Pool(name), {}, np.random.default_rng(1)
    p = np.array([pool.predictor.p_values(pool.outputs[r], pool.labels[r]) for r in pool.splits()])
    for level in (0.01, 0.05):
        law, errors = error_law(pool.n_calibration, p.shape[1], level), (p <= level).sum(axis=1)
        uniform = law.cdf(errors) - rng.random(SPLITS) * law.pmf(errors)  # if the law holds
        rates = np.array([errors.mean(), errors.std(ddof=1), law.mean(), law.std()]) / p.shape[1]
        found[str(level)] = dict(zip(("mean", "sd", "law_mean", "law_sd"), rates, strict=True))
        found[str(level)]["fit_p_value"] = stats.kstest(uniform, "uniform").pvalue
    return found


def _routing(name: str) -> dict[str, float]:
    pool, runs = Pool(name), []
    wrong = (pool.predictor._scorer(pool.outputs).best().bits != pool.labels).any(axis=1)
    for independent in (True, False):
        for new in pool.splits(independent):
            accepted = pool.predictor.route(pool.outputs, 0.02, 0.9).accepted
            errors, n = wrong[new][accepted[new]].sum(), accepted[new].sum()
            risk = wrong[accepted].sum() / max(accepted.sum(), 1)
            clearly = stats.binom.sf(errors - 1, n, 0.02) < 0.05
            runs.append([accepted[new].mean(), risk > 0.02, errors > 0.02 * n, clearly])
    drawn, split = np.mean(np.split(np.array(runs), 2), axis=1)
    return {
        "accepted": split[0],
        "broken_in_pool": split[1],
        "broken_in_pool_independent": drawn[1],
        "above_in_test": split[2],
        "clearly_above_in_test": split[3],
    }


def _by_cardinality(mondrian: str | None) -> dict[str, Any]:
    pool, coverage, sizes = Pool("R90", mondrian), [], []
    for turn, new in enumerate(pool.splits()):
        sets, counts = pool.predictor.predict_sets(pool.outputs[new]), pool.labels[new].sum(axis=1)
        inside = sets.contains(pool.labels[new])
        coverage.append(
            [inside.mean(), *(inside[counts.clip(1, 3) == k].mean() for k in (1, 2, 3))]
        )
        if turn < 10:
            sizes.append([sets.sizes.mean(), np.median(sets.sizes), sets.truncated.mean()])
    mean, median, truncated = np.mean(sizes, axis=0)
    return {"coverage": np.mean(coverage, axis=0), "N": mean, "median": median, "cut": truncated}


def _drift() -> dict[str, Any]:
    classifier, test, pool, alarms = default("R90", 0), corpus("R90")[1], Pool("R90"), []
    for new in pool.splits():
        signals = {name: values[new] for name, values in pool.signals.items()}
        scorer = pool.predictor._scorer(pool.outputs[new])
        labelled = pool.predictor._drift(scorer, pool.labels[new], signals)[0]
        alarms.append([labelled.p_value, pool.predictor._drift(scorer, None, signals)[0].p_value])
    reports = {
        "R90's later newswires, texts only": classifier.check_drift(test.texts),
        "R90's later newswires, with labels": classifier.check_drift(test.texts, test.labels),
        "50 banking messages": classifier.check_drift(corpus("NLU++ banking")[1].texts[:50]),
    }
    return {
        "cases": {k: [r.p_value, min(r.signals, key=r.signals.get)] for k, r in reports.items()},
        "false_alarms": {str(a): (np.array(alarms) < a).mean(axis=0) for a in (0.01, 0.05)},
    }


def run() -> Any:
    return {
        "coverage": {name: _coverage(name) for name in NAMES},
        "routing": {name: _routing(name) for name in ("R20", "R90")},
        "cardinality": {str(kind): _by_cardinality(kind) for kind in (None, "cardinality")},
        "drift": _drift(),
    }
