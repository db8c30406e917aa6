"""`LinearText` with seed 0 stays fixed. Its calibration and test documents are pooled, and
split at random into parts of the original sizes: 2,000 times for the test of fit and for routing,
and otherwise 200. Each split is calibrated afresh."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from scipy import stats

from benchmarks.corpora import NAMES, corpus
from benchmarks.fitted import asked, default, parts
from benchmarks.sizes import sized
from conformal_text._engine.answers import Answers
from conformal_text._engine.engine import Engine
from conformal_text._engine.splitting import Repeats
from conformal_text._guarantees.drift import answer_signals, compare, truth_signals
from conformal_text._guarantees.promises import NO_RULES
from conformal_text._guarantees.routing import DocumentPromise, ruled_doubt
from conformal_text._theory.validity import error_law


class Pool:
    """A corpus's documents that the model was not trained on, each taken as a fresh one."""

    def __init__(self, name: str, mondrian: str | None = None) -> None:
        classifier, test, calibration = (
            default(name, 0, mondrian),
            corpus(name)[1],
            parts(name, 0)[1],
        )
        self.answers, self.n_calibration = (
            asked(classifier, calibration.texts + test.texts),
            len(calibration),
        )
        self.truth = self.answers.truth(calibration.labels + test.labels)
        n = len(self.truth.foreign)
        self.rows = self.answers.rows(self.truth, Repeats.of(np.arange(n), None), np.zeros(n, bool))

    def splits(
        self, independent: bool = False, count: int = sized(200, 3)
    ) -> Iterator[tuple[Engine, Any]]:
        """An engine calibrated on a random part, and the rest; `independent` allows repeats."""
        rng, n = np.random.default_rng(0), self.n_calibration
        for _ in range(count):
            known, new = np.split(rng.permutation(len(self.rows)), [n])
            known = rng.integers(len(self.rows), size=n) if independent else known
            yield replace(self.answers.engine, rows=self.rows[known]), new

    def p_values(self, engine: Engine, new: Any) -> Any:
        return engine.calibration.p_values(
            self.rows.score[new], self.rows.sizes[new], np.zeros(len(new), int), np.ones(len(new))
        )


def _coverage(name: str) -> dict[str, Any]:
    pool, found, rng = Pool(name), {}, np.random.default_rng(1)
    p = np.array([pool.p_values(engine, new) for engine, new in pool.splits(count=sized(2000, 3))])
    for level in (0.01, 0.05):
        law, errors = error_law(pool.n_calibration, p.shape[1], level), (p <= level).sum(axis=1)
        uniform = law.cdf(errors) - rng.random(len(p)) * law.pmf(errors)  # if the law holds
        rates = np.array([errors.mean(), errors.std(ddof=1), law.mean(), law.std()]) / p.shape[1]
        found[str(level)] = dict(zip(("mean", "sd", "law_mean", "law_sd"), rates, strict=True))
        found[str(level)]["fit_p_value"] = stats.kstest(uniform, "uniform").pvalue
    return found


def _routing(name: str) -> dict[str, float]:
    pool, runs = Pool(name), []
    wrong, doubt = pool.rows.wrong, ruled_doubt(pool.rows, NO_RULES)
    for independent in (True, False):
        for engine, new in pool.splits(independent, count=sized(2000, 3)):
            limit = engine.certified(DocumentPromise(0.02))
            accepted = doubt <= (limit if isinstance(limit, float) else -np.inf)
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
    for turn, (engine, new) in enumerate(pool.splits()):
        inside, counts = pool.p_values(engine, new) > 0.05, pool.rows.sizes[new]
        coverage.append(
            [inside.mean(), *(inside[counts.clip(1, 3) == k].mean() for k in (1, 2, 3))]
        )
        if turn < 10:
            sets = Answers(engine, pool.answers.evidence.take(new)).sets(0.05)
            sizes.append([sets.sizes.mean(), np.median(sets.sizes), sets.truncated.mean()])
    mean, median, truncated = np.mean(sizes, axis=0)
    return {"coverage": np.mean(coverage, axis=0), "N": mean, "median": median, "cut": truncated}


def _drift() -> dict[str, Any]:
    classifier, test, pool, alarms = default("R90", 0), corpus("R90")[1], Pool("R90"), []
    for engine, new in pool.splits():
        rows = pool.rows[new]
        signals = rows.signals | answer_signals(rows.doubt, rows.predicted)
        alarms.append(
            [
                compare(engine.signals, s).p_value
                for s in (signals | truth_signals(rows.score, rows.truth), signals)
            ]
        )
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
