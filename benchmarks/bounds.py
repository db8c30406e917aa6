"""Each draw trains `LinearText(C=1)` afresh, with a split and with five folds: 100 draws of 1,000
GoEmotions comments, with replacement from 40,000, and 200 of 600 generated tickets. A bound counts
as broken if it fails on a fixed 8,000 other documents, which stand in for the long run. All bounds
are at 90% confidence, so each may be broken in one draw of ten. Triage has limits of 10% and 90% on
GoEmotions, and 2% and 98% on the tickets, and is broken if either fails."""

from typing import Any

import numpy as np

from benchmarks.corpora import pool
from benchmarks.fitted import asked, document_figures, label_figures, means, triage_figures
from benchmarks.sizes import sized
from conformal_text import ConformalTextClassifier, Documents, LinearText, generate_documents

# Of labels, of documents, and of triage.
LIMITS = {"GoEmotions": (0.3, 0.4, 0.1), "generated": (0.02, 0.05, 0.02)}
DRAWS = {"GoEmotions": sized(100, 1), "generated": sized(200, 1)}


def _trial(
    known: Documents, fresh: Documents, limits: tuple[float, ...], **options: Any
) -> dict[str, float]:
    answers = asked(
        ConformalTextClassifier(LinearText(C=1.0), **options).fit(known.texts, known.labels),
        fresh.texts,
    )
    label_limit, document_limit, limit = limits
    found = label_figures(answers, fresh.labels, label_limit, 0.9) | document_figures(
        answers, fresh.labels, document_limit
    )
    found |= triage_figures(answers, fresh.labels, limit, 1 - limit)
    return found | {
        "triage_broken": found["table_error"] > limit or found["table_recall"] < 1 - limit,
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
            else generate_documents(sized(8000, 200), random_state=1000)
        )
        runs: dict[str, list[Any]] = {"split": [], "folds": []}
        for seed in range(DRAWS[name]):
            rows = np.random.default_rng(seed).choice(order[-40_000:], sized(1000, 200))
            known = (
                comments[rows]
                if name == "GoEmotions"
                else generate_documents(sized(600, 200), random_state=seed)
            )
            for kind, cv in (("split", None), ("folds", 5)):
                runs[kind].append(_trial(known, fresh, limits, cv=cv, random_state=seed))
        found[name] = {"limits": limits, **{kind: means(each) for kind, each in runs.items()}}
    return found
