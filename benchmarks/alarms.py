"""Simulated audits at 95% confidence, checked after every row. 60% of audited documents are
automated. By label, each of those gets one to three labels, which fail together half of the time.
False alarms of either kind are counted over 500 streams of 5,000 audited rows: with the error
exactly at its limit, as the rows watched per alarm, and with it at 70% of its limit, as the share
of streams. Delays are over 200 streams in which it is twice the limit: from the start, or after
3,000 rows at half the limit."""

from typing import Any

import numpy as np

from benchmarks.sizes import repeats, sized
from conformal_text._theory.monitoring import first_alarm


def _alarm(unit: str, limit: float, errors: Any, rng: np.random.Generator) -> float:
    most = 1 if unit == "documents" else 3
    made = (rng.random(len(errors)) < 0.6) * rng.integers(1, most + 1, len(errors))
    together = made * (rng.random(len(errors)) < errors)
    wrong = np.where(rng.random(len(errors)) < 0.5, together, rng.binomial(made, errors))
    place = first_alarm((wrong - limit * made)[made > 0], np.array(limit * most), 0.05)
    return np.inf if place is None else np.flatnonzero(made)[place] + 1


def run() -> Any:
    rng, found = np.random.default_rng(0), []
    for unit, limit in [
        ("documents", 0.02),
        ("documents", 0.05),
        ("labels", 0.05),
        ("labels", 0.1),
    ]:
        at_limit, within = (
            np.array(
                [_alarm(unit, limit, np.full(5000, error), rng) for _ in range(sized(500, 20))]
            )
            for error in (limit, 0.7 * limit)
        )
        row = {"unit": unit, "limit": limit, "false_alarms": np.isfinite(within).mean()}
        row["rows_per_alarm"] = np.minimum(at_limit, 5000).sum() / np.isfinite(at_limit).sum()
        for name, calm in (("at_once", 0), ("later", 3000)):
            errors = np.repeat([limit / 2, 2 * limit], [calm, 10_000])
            delays = [_alarm(unit, limit, errors, rng) - calm for _ in repeats(200)]
            row[name] = np.quantile(delays, [0.5, 0.9])
        found.append(row)
    return found
