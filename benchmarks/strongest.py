"""`Ensemble([LinearText(), TransformerText(encoder)], cascade=False)` with `cv=5`, fitted on each
standard training part with seeds 0 to 2 and judged on its test part. The encoder is frozen. The
settings were chosen on folds of the training parts."""

from typing import Any

from benchmarks.corpora import corpus
from benchmarks.fitted import judge
from conformal_text import ConformalTextClassifier, Ensemble, LinearText, TransformerText

ENCODERS = {
    "R20": "intfloat/e5-small-v2",
    "R90": "intfloat/e5-small-v2",
    "NLU++ banking": "sentence-transformers/all-mpnet-base-v2",
}


def _judged(name: str, seed: int) -> dict[str, Any]:
    train, test = corpus(name)
    model = Ensemble([LinearText(), TransformerText(ENCODERS[name], device="cpu")], cascade=False)
    classifier = ConformalTextClassifier(model, cv=5, random_state=seed)
    return judge(classifier.fit(train.texts, train.labels), test)


def run() -> Any:
    return {
        name: {"encoder": encoder, "seeds": [_judged(name, seed) for seed in range(3)]}
        for name, encoder in ENCODERS.items()
    }
