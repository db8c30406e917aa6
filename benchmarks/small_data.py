"""All 2,071 messages of NLU++ banking, split at random 20 times into 75% to fit and 25% to judge,
with `LinearText` at 90% confidence and a recall of 95%. MAPIE gets the split model's
probabilities and calibration documents, at the same level and confidence. Its multi-label precision
control refuses documents with no labels, so those are left out. Its binary controller takes each
pair of message and label as a trial, and tests thresholds from 0.95 down in a fixed sequence. The
order of our tests was designed on other splits of folds 0 to 15 of this corpus, and on Reuters and
GoEmotions."""

import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np
from mapie.risk_control import BinaryClassificationController, MultiLabelClassificationController

from benchmarks.corpora import pool
from benchmarks.fitted import asked, document_figures, label_figures, list_figures, means
from benchmarks.sizes import repeats
from conformal_text import ConformalTextClassifier, Documents

LIMITS = 0.02, 0.05, 0.1


def splits(n: int) -> Iterator[tuple[int, Documents, Documents]]:
    every = pool("NLU++ banking")
    for seed in repeats(n):
        rows = np.random.default_rng(seed).permutation(len(every))
        yield seed, every[rows[len(rows) // 4 :]], every[rows[: len(rows) // 4]]


def _mapie(
    classifier: ConformalTextClassifier, known: Documents, test: Documents, limit: float
) -> dict[str, float]:
    unseen = known[~classifier.input_.read(known.texts).trained_on(None)]
    unseen = unseen[np.array([bool(row) for row in unseen.labels])]
    coding = classifier.engine_.space.coding
    peer = MultiLabelClassificationController(lambda p: p, "precision", "ltt", 1 - limit, 0.9)
    with warnings.catch_warnings(action="ignore"):
        peer.calibrate(
            classifier.predict_proba(unseen.texts), coding.encode(unseen.labels)[0].astype(int)
        )
        applied = peer.predict(classifier.predict_proba(test.texts))[:, :, 0]
    return list_figures(coding.names(applied), test.labels)


def _mapie_by_label(
    classifier: ConformalTextClassifier, known: Documents, test: Documents, limit: float
) -> dict[str, float]:
    unseen = known[~classifier.input_.read(known.texts).trained_on(None)]
    coding, new = classifier.engine_.space.coding, classifier.predict_proba(test.texts)
    peer = BinaryClassificationController(
        lambda p: np.hstack([1 - p, p]),
        "precision",
        1 - limit,
        0.9,
        list_predict_params=np.linspace(0.95, 0.05, 91),
        fwer_method="fixed_sequence",
    )
    with warnings.catch_warnings(action="ignore"):
        truth = coding.encode(unseen.labels)[0].astype(int)
        peer.calibrate(classifier.predict_proba(unseen.texts).reshape(-1, 1), truth.ravel())
    threshold = np.inf if peer.best_predict_param is None else peer.best_predict_param
    return list_figures(coding.names(new >= threshold), test.labels)


PEERS = {"MAPIE": _mapie, "MAPIE by label": _mapie_by_label}


def summarised(runs: list[dict[str, float]]) -> dict[str, float]:
    columns = [key for key in ("applied", "accepted") if key in runs[0]]
    return means(runs) | {
        f"none_{key}": np.mean([run[key] == 0 for run in runs]) for key in columns
    }


def run() -> Any:
    runs: dict[str, dict[float, list[Any]]] = {
        name: {limit: [] for limit in LIMITS} for name in ("split", "folds", *PEERS)
    }
    for seed, known, test in splits(20):
        for name, cv in (("split", None), ("folds", 5)):
            classifier = ConformalTextClassifier(cv=cv, random_state=seed).fit(
                known.texts, known.labels
            )
            answers = asked(classifier, test.texts)
            for limit in LIMITS:
                runs[name][limit].append(
                    label_figures(answers, test.labels, limit)
                    | document_figures(answers, test.labels, limit)
                )
                for peer, control in PEERS.items() if cv is None else ():
                    runs[peer][limit].append(control(classifier, known, test, limit))
    return {
        name: {str(limit): summarised(found) for limit, found in each.items()}
        for name, each in runs.items()
    }
