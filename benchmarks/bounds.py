"""Each of 100 draws trains `LinearText(C=1)` afresh, with a split and with five folds: on 1,000
GoEmotions comments drawn with replacement from 40,000, or on 600 generated tickets. A bound counts
as broken if it fails on a fixed 8,000 other documents, which stand in for the long run. All bounds
are at 90% confidence, so each may be broken in 10 draws of 100."""

from typing import Any

import numpy as np

from benchmarks.corpora import pool
from benchmarks.fitted import asked, document_figures, label_figures, means
from conformal_text import ConformalTextClassifier, Documents, LinearText, generate_documents

LIMITS = {"GoEmotions": (0.3, 0.4), "generated": (0.02, 0.05)}  # of labels, and of documents


def _trial(
    known: Documents, fresh: Documents, limits: tuple[float, float], **options: Any
) -> dict[str, float]:
    answers = asked(
        ConformalTextClassifier(LinearText(C=1.0), **options).fit(known.texts, known.labels),
        fresh.texts,
    )
    label_limit, document_limit = limits
    found = label_figures(answers, fresh.labels, label_limit, 0.9) | document_figures(
        answers, fresh.labels, document_limit
    )
    return found | {
        "labels_broken": found["error"] > label_limit,
        "recall_broken": found["recall"] < 0.9,
        "documents_broken": found["accepted_error"] > document_limit,
    }


def run() -> Any:
    comments, found = pool("GoEmotions"), {}
    order = np.random.default_rng(0).permutation(len(comments))
    for name, limits in LIMITS.items():
        fresh = (
            comments[order[:8000]]
            if name == "GoEmotions"
            else generate_documents(8000, random_state=1000)
        )
        runs: dict[str, list[Any]] = {"split": [], "folds": []}
        for seed in range(100):
            rows = np.random.default_rng(seed).choice(order[-40_000:], 1000)
            known = (
                comments[rows]
                if name == "GoEmotions"
                else generate_documents(600, random_state=seed)
            )
            for kind, cv in (("split", None), ("folds", 5)):
                runs[kind].append(_trial(known, fresh, limits, cv=cv, random_state=seed))
        found[name] = {"limits": limits, **{kind: means(each) for kind, each in runs.items()}}
    return found
