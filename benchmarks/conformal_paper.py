"""`conformal-text reproduce conformal`: seeds 0 to 2 on R20, each in a process of its own, with
30 epochs. The vocabulary and the cap come from the proper-training part."""

from typing import Any

from benchmarks.corpora import corpus
from benchmarks.measuring import alone
from benchmarks.sizes import repeats, sized
from conformal_text._estimators.reproduce_conformal import run_once


def _one(seed: int) -> dict[str, Any]:
    return run_once(*corpus("R20"), seed, epochs=sized(30, 1))


def run() -> Any:
    return [alone(_one, seed) for seed in repeats(3)]
