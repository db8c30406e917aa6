"""The first three of the same splits, with `Ensemble([LinearText(), TransformerText(encoder)])`
and `cv=5`, at 5% error and 90% confidence. Three splits say little about the spread."""

from typing import Any

from benchmarks.fitted import asked, label_figures, means
from benchmarks.small_data import splits
from conformal_text import ConformalTextClassifier, Ensemble, LinearText, TransformerText

ENCODERS = ["intfloat/e5-small-v2", "sentence-transformers/all-mpnet-base-v2"]


def _applied(encoder: str) -> dict[str, float]:
    runs = []
    for seed, known, test in splits(3):
        model = Ensemble([LinearText(), TransformerText(encoder, device="cpu")])
        classifier = ConformalTextClassifier(model, cv=5, random_state=seed)
        classifier.fit(known.texts, known.labels)
        runs.append(label_figures(asked(classifier, test.texts), test.labels, 0.05))
    return means(runs)


def run() -> Any:
    return {encoder.split("/")[1]: _applied(encoder) for encoder in ENCODERS}
