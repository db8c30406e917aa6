"""The second half of each ANES file is worked through with `LinearText`, for seeds 0 to 4: once
alone, and once after `learn_from` a project in which people labelled the whole first half. The goal
is a table at 5% limits, or shares within 2 points. The known labels stand in for the person."""

import tempfile
from typing import Any

from benchmarks.corpora import pile
from benchmarks.fitted import means
from benchmarks.sizes import repeats
from benchmarks.working import new_pile, work_through
from conformal_text import LinearText, Project


def last_year(name: str, margin: float | None, seed: int) -> dict[str, float]:
    documents, labels = pile(name)
    first, second = documents[: len(documents) // 2], documents[len(documents) // 2 :]

    def readings(**start: Any) -> float:
        with tempfile.TemporaryDirectory() as folder:
            project, truth = new_pile(
                folder, second, labels, LinearText(), seed, 0.05, margin=margin, **start
            )
            return work_through(project, truth, 20 if margin is None else 200) / len(second)

    with tempfile.TemporaryDirectory() as earlier:
        Project.create(earlier, labels, pile=True).add(first.texts, labels=first.labels)
        return {"readings": readings(learn_from=earlier), "alone": readings(), "n": len(second)}


def run() -> Any:
    return [
        {"data": name, "goal": goal} | means([last_year(name, margin, seed) for seed in repeats(5)])
        for name in ("ANES attacks", "ANES problem")
        for goal, margin in {"table": None, "shares": 0.02}.items()
    ]
