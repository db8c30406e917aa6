"""Each pile is worked through at 5% limits with the project's model, for seeds 0 to 9, with a large
language model's recorded answers, less the rows that were in its prompt. The forecast's constants
for strong answers were chosen on these two piles, with the seeds 100 to 109."""

from typing import Any

import numpy as np

from benchmarks.corpora import model_answers, pile
from benchmarks.fitted import means
from benchmarks.margins import default_model
from benchmarks.sizes import repeats
from benchmarks.working import one_pile


def with_strong_answers(name: str, seed: int) -> dict[str, Any]:
    (documents, labels), answers = pile(name), model_answers(name)
    columns = {"answer": list(answers.values())}
    return one_pile(
        documents[np.array(list(answers))], labels, default_model(name), seed, answers=columns
    )


def run() -> Any:
    return {
        name: means([with_strong_answers(name, seed) for seed in repeats(10)])
        for name in ("NLU++ banking", "ANES attacks")
    }
