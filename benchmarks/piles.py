"""Each pile starts with no labels, and is worked through 20 documents at a time until its
certificate passes, for seeds 0 to 9, at 90% confidence. The true labels stand in for the person.
The piles are Reuters' test parts and all 2,071 messages of NLU++ banking. The rules for choosing
documents and starting an audit were set with other seeds, on banking and on samples of all of
Reuters. In random order, with seed 0 alone, the same project picks its documents by chance."""

from typing import Any
from unittest.mock import patch

from benchmarks.corpora import corpus, descriptions, pool
from benchmarks.fitted import means
from benchmarks.working import one_pile
from conformal_text import DescribedText, LinearText
from conformal_text._project import pile_plan

CASES = [
    ("R20", LinearText, 0.05),
    ("R90", LinearText, 0.05),
    ("NLU++ banking", LinearText, 0.05),
    ("NLU++ banking", DescribedText, 0.05),
    ("NLU++ banking", DescribedText, 0.1),
]


def one_run(name: str, model: Any, limit: float, seed: int) -> dict[str, float]:
    documents = pool(name) if name == "NLU++ banking" else corpus(name)[1]
    return one_pile(documents, descriptions(name), model(), seed, limit) | {"n": len(documents)}


def _by_chance(found: Any, size: int) -> list[int]:
    return list(range(min(size, len(found.order))))


def run() -> Any:
    found = []
    for name, model, limit in CASES:
        runs = [one_run(name, model, limit, seed) for seed in range(10)]
        with patch.object(pile_plan, "_hardest", _by_chance):
            at_random = one_run(name, model, limit, 0)
        found.append(
            means(runs)
            | {"data": name, "model": model.__name__, "limit": limit}
            | {"each": [run["by_hand"] for run in runs], "at_random": at_random["by_hand"]}
        )
    return found
