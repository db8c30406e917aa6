"""300 generated piles of 500 documents, made to be hard, at 90% confidence. A fixed model is sure
of every answer, so the audit starts at once. Its mistakes are planted so that the table is just
outside a limit: wrong labels, missed ones, both, all in a few documents, or in answers that many
people gave. In the last kind the user knows the truth, finishes early, changes the limits, and
audits more until the certificate claims too much or half the pile is read. A certificate is wrong
if the table is worse than it says."""

import tempfile
from typing import Any

import numpy as np

from benchmarks.fitted import means
from benchmarks.sizes import repeats, sized
from benchmarks.working import judged, new_pile, work_through
from conformal_text import Documents

KINDS = "wrong labels", "missed labels", "both", "in few documents", "many copies", "looking first"
LABELS = dict.fromkeys("abcdefgh", "")


class Sure:
    """It takes a text's first word for its labels."""

    def suggest(self, texts: list[str]) -> list[dict[str, float]]:
        return [
            {name: 0.999 if name in text.split()[0] else 0.001 for name in LABELS} for text in texts
        ]


def hard_pile(kind: str, seed: int, n: int = sized(500, 200)) -> Documents:
    rng, texts, labels = np.random.default_rng(seed), [], []
    size = {"wrong labels": 2, "in few documents": 3}.get(kind, 1)
    is_half_right = kind in ("wrong labels", "missed labels")
    while len(texts) < n:
        order = rng.permutation(list(LABELS)).tolist()
        given = true = order[:size]
        if len(texts) < n * (0.14 if is_half_right else 0.07):
            true = {"wrong labels": order[:1], "missed labels": order[:2]}.get(kind, order[-1:])
        copies = int(rng.geometric(0.4)) if kind == "many copies" else 1
        texts += [f"-{''.join(given)} {len(texts)}"] * copies
        labels += [true] * copies
    return Documents(texts[:n], labels[:n])


def one_hard_pile(kind: str, seed: int) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as folder:
        project, truth = new_pile(folder, hard_pile(kind, seed), LABELS, Sure(), seed, 0.05)
        if kind != "looking first":
            work_through(project, truth)
            return judged(project, truth)
        work_through(project, truth, most=80)
        project.set_limits(0.1, 0.9), project.finish(60), work_through(project, truth)
        while (
            not (found := judged(project, truth))["wrong_certificate"] and found["readings"] < 0.5
        ):
            project.audit_more(30), work_through(project, truth)
        return found


def run() -> Any:
    return {
        kind: means([one_hard_pile(kind, seed) for seed in repeats(50)])
        for kind in sized(KINDS, KINDS[-2:])
    }
