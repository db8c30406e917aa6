"""The app reviews are worked through at 30% limits, with `LinearText`, for seeds 0 to 9. Useless
answers are GPT-4o's for other documents, and hostile ones name three labels that are all wrong."""

from typing import Any

import numpy as np

from benchmarks.corpora import pile, survey
from benchmarks.fitted import means
from benchmarks.sizes import repeats
from benchmarks.working import one_pile
from conformal_text import LinearText


def with_answers_of(kind: str, seed: int) -> dict[str, Any]:
    (documents, labels), rng = pile("app reviews"), np.random.default_rng(seed)
    recorded = survey("app reviews").gpt_4o_1.tolist()
    wrong = (
        [name for name in rng.permutation(list(labels)) if name not in row]
        for row in documents.labels
    )
    runs = {
        "GPT-4o": recorded,
        "useless": rng.permutation(recorded).tolist(),
        "hostile": [";".join(row[:3]) for row in wrong],
    }
    answers = {"answer": runs[kind]} if kind in runs else {}
    return one_pile(documents, labels, LinearText(), seed, 0.3, answers=answers)


def run() -> Any:
    kinds = "none", "GPT-4o", "useless", "hostile"
    return {kind: means([with_answers_of(kind, seed) for seed in repeats(10)]) for kind in kinds}
