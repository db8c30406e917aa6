"""All 2,071 messages of NLU++ banking, split at random 20 times into 75% to fit and 25% to judge,
with the default model at 90% confidence and a recall of 95%. MAPIE's precision control (Learn then
Test, at the same level and confidence) gets the split model's probabilities and calibration
documents. It bounds the mean precision per document and counts an empty answer as precise, which
is an easier promise than ours. The order of our tests was designed on other splits of folds 0 to
15 of this corpus and on Reuters and GoEmotions."""

import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np
from mapie.risk_control import MultiLabelClassificationController

from benchmarks.corpora import pool
from benchmarks.fitted import asked, document_figures, label_figures, list_figures, means
from conformal_text import ConformalTextClassifier, Documents

LIMITS = 0.02, 0.05, 0.1


def splits(n: int) -> Iterator[tuple[int, Documents, Documents]]:
    every = pool("NLU++ banking")
    for seed in range(n):
        rows = np.random.default_rng(seed).permutation(len(every))
        yield seed, every[rows[len(rows) // 4 :]], every[rows[: len(rows) // 4]]


def _mapie(classifier: ConformalTextClassifier, known: Documents, test: Documents, limit: float) -> dict[str, float]:
    unseen = known[~classifier.front_.read(known.texts).trained_on(None)]
    coding = classifier.engine_.space.coding
    peer = MultiLabelClassificationController(lambda p: p, "precision", "ltt", 1 - limit, 0.9)
    with warnings.catch_warnings(action="ignore"):
        peer.calibrate(classifier.predict_proba(unseen.texts), coding.encode(unseen.labels)[0].astype(int))
        applied = peer.predict(classifier.predict_proba(test.texts))[:, :, 0]
    return list_figures(coding.names(applied), test.labels)


def summarised(runs: list[dict[str, float]]) -> dict[str, float]:
    columns = [key for key in ("applied", "accepted") if key in runs[0]]
    return means(runs) | {f"none_{key}": np.mean([run[key] == 0 for run in runs]) for key in columns}


def run() -> Any:
    runs: dict[str, dict[float, list[Any]]] = {name: {limit: [] for limit in LIMITS} for name in ("split", "folds", "MAPIE")}
    for seed, known, test in splits(20):
        for name, cv in (("split", None), ("folds", 5)):
            classifier = ConformalTextClassifier(cv=cv, random_state=seed).fit(known.texts, known.labels)
            answers = asked(classifier, test.texts)
            for limit in LIMITS:
                runs[name][limit].append(label_figures(answers, test.labels, limit) | document_figures(answers, test.labels, limit))
                if cv is None:
                    runs["MAPIE"][limit].append(_mapie(classifier, known, test, limit))
    return {name: {str(limit): summarised(found) for limit, found in each.items()} for name, each in runs.items()}
