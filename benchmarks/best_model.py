"""The first three of the same splits, with `Ensemble([LinearText(), TransformerText()])` on the
default encoder, at 5% error and 90% confidence. Three splits say little about the spread; each
fine-tuning takes minutes of processor time, and folds would take six of them."""

from typing import Any

from benchmarks.fitted import asked, label_figures, means
from benchmarks.small_data import splits
from conformal_text import ConformalTextClassifier, Ensemble, LinearText, TransformerText


def _applied(fine_tune: bool, cv: int | None) -> dict[str, float]:
    runs = []
    for seed, known, test in splits(3):
        model = Ensemble([LinearText(), TransformerText(fine_tune=fine_tune, device="cpu")])
        classifier = ConformalTextClassifier(model, cv=cv, random_state=seed)
        classifier.fit(known.texts, known.labels)
        runs.append(label_figures(asked(classifier, test.texts), test.labels, 0.05))
    return means(runs)


def run() -> Any:
    return {"frozen, `cv=5`": _applied(False, 5), "fine-tuned, a split": _applied(True, None)}
