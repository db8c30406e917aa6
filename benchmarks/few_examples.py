"""Micro-F1 on NLU++ banking, with the corpus's own descriptions. One or two of folds 0 to 9 train,
in turn, and the rest of those ten folds test; `DescribedText`'s settings were chosen on folds 10 to
19 and on GoEmotions. "All" trains on folds 0 to 15 and tests on 16 to 19, so it is not free of that
choice. The ensemble is `Ensemble([LinearText(), TransformerText()])`. No row is kept back to
calibrate."""

from typing import Any

import numpy as np
from sklearn.base import clone

from benchmarks.corpora import banking, descriptions
from benchmarks.sizes import sized
from conformal_text import DescribedText, Ensemble, LinearText, TransformerText

MODELS = {
    "LinearText": LinearText(random_state=0),
    "the ensemble": Ensemble([LinearText(), TransformerText(device="cpu")], random_state=0),
    "DescribedText": DescribedText(device="cpu", random_state=0),
}


def micro_f1(name: str, training: range, tested: Any) -> float:
    train, test = banking(training), banking([fold for fold in tested if fold not in training])
    told = {"descriptions": descriptions("NLU++ banking")} if name == "DescribedText" else {}
    guesses = clone(MODELS[name]).fit(train.texts, train.labels, **told).predict(test.texts)
    right = sum(len(set(a) & set(b)) for a, b in zip(guesses, test.labels, strict=True))
    return 2 * right / sum(map(len, guesses + test.labels))


def run() -> Any:
    found: dict[str, dict[str, float]] = {name: {} for name in MODELS}
    found["DescribedText"]["none"] = micro_f1("DescribedText", range(0), range(10))
    for name, own in found.items():
        for title, size in (("one fold", 1), ("two folds", 2)):
            parts = (range(start, start + size) for start in range(0, sized(10, 1), size))
            own[title] = np.mean([micro_f1(name, part, range(10)) for part in parts])
        own["all"] = micro_f1(name, range(16), range(16, 20))
    return found
