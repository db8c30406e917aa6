"""Files as people have them, made from R20. Each of 50 draws takes 1,000 random newswires, spoils
the file in one way, trains the default classifier on it, and judges it on 3,000 other newswires.
No two newswires of the pool are copies. Routing is at 5% error and 90% confidence, and sets at 5%.
In the last case a template with random labels is 5% of the training file, and 20% both of the 500
documents given to `calibrate` and of those judged."""

from typing import Any

import numpy as np

from benchmarks.corpora import distinct_pool
from benchmarks.sizes import repeats, sized
from conformal_text import ConformalTextClassifier, Documents

CASES = ["clean", "every row twice", "a quarter twice", "threads", "a growing template"]


def _with_template(documents: Documents, share: float, rng: np.random.Generator) -> Documents:
    texts, labels = list(documents.texts), list(documents.labels)
    for i in np.flatnonzero(rng.random(len(texts)) < share):
        texts[i], labels[i] = (
            "see the order in the attachment please",
            documents.labels[rng.integers(len(texts))],
        )
    return Documents(texts, labels)


def trial(
    case: str, known: Documents, later: Documents, fresh: Documents, seed: int
) -> dict[str, float]:
    """Train on `known`, spoilt as `case` says, and judge on `fresh`."""
    rng, classifier, n = (
        np.random.default_rng(seed),
        ConformalTextClassifier(random_state=seed),
        len(known),
    )
    if case == "threads":
        replies = [
            "",
            "RE: any news on this? ",
            "RE: RE: still waiting for word. any news on this? ",
        ]
        known = Documents(
            [reply + text for reply in replies for text in known.texts], known.labels * 3
        )
    elif case == "a growing template":
        known, later, fresh = (
            _with_template(d, s, rng) for d, s in ((known, 0.05), (later, 0.2), (fresh, 0.2))
        )
    elif case != "clean":
        known = known[np.r_[:n, : n if case == "every row twice" else n // 4]]
    classifier.fit(known.texts, known.labels)
    if case == "a growing template":
        classifier.calibrate(later.texts, later.labels)
    routing, by_label = (
        classifier.route(fresh.texts, 0.05),
        classifier.route_labels(fresh.texts, 0.05),
    )
    wrong = np.array([set(a) != set(b) for a, b in zip(routing.labels, fresh.labels, strict=True)])
    slips = [
        name not in true
        for row, true in zip(by_label.applied, fresh.labels, strict=True)
        for name in row
    ]
    return {
        "missed": np.mean(classifier.p_values(fresh.texts, fresh.labels) <= 0.05),
        "accepted": routing.accepted.mean(),
        "error": wrong[routing.accepted].sum() / max(routing.accepted.sum(), 1),
        "label_error": sum(slips) / max(len(slips), 1),
    }


def summarised(trials: list[dict[str, float]]) -> dict[str, float]:
    columns = {key: np.array([one[key] for one in trials]) for key in trials[0]}
    broken = {
        "broken": np.mean(columns["error"] > 0.05),
        "label_broken": np.mean(columns["label_error"] > 0.05),
    }
    return {key: values.mean() for key, values in columns.items()} | broken


def run() -> Any:
    pool, found = distinct_pool("R20"), {case: [] for case in CASES}
    for seed in repeats(50):
        parts = np.split(
            np.random.default_rng(seed).permutation(len(pool)),
            sized([1000, 1500, 4500], [100, 150, 200]),
        )[:3]
        for case in CASES:
            found[case].append(trial(case, *(pool[rows] for rows in parts), seed))
    return {case: summarised(trials) for case, trials in found.items()}
