"""An `Ensemble` with `cascade=False` and `cv=5`, fitted on each standard training part with seeds 0
to 2 and judged on its test part. Its members are `LinearText()` and a frozen `TransformerText`. For
Reuters, three more read only the start of a newswire: `LinearText` with `max_characters` of 100 and
of 300, and `TransformerText(max_length=40, max_windows=1, layers=1)`. The members were chosen on
folds of the training parts."""

from typing import Any

from benchmarks.corpora import corpus
from benchmarks.fitted import judge
from benchmarks.sizes import repeats
from conformal_text import ConformalTextClassifier, Ensemble, LinearText, TransformerText

ENCODERS = {
    "R20": "intfloat/e5-small-v2",
    "R90": "intfloat/e5-small-v2",
    "NLU++ banking": "sentence-transformers/all-mpnet-base-v2",
}


def _judged(name: str, seed: int) -> dict[str, Any]:
    train, test = corpus(name)
    members = [LinearText(), TransformerText(ENCODERS[name], device="cpu")]
    if name in ("R20", "R90"):
        members += [
            LinearText(max_characters=100),
            LinearText(max_characters=300),
            TransformerText(ENCODERS[name], max_length=40, max_windows=1, layers=1, device="cpu"),
        ]
    classifier = ConformalTextClassifier(Ensemble(members, cascade=False), cv=5, random_state=seed)
    return judge(classifier.fit(train.texts, train.labels), test)


def run() -> Any:
    return {
        name: {"encoder": encoder, "seeds": [_judged(name, seed) for seed in repeats(3)]}
        for name, encoder in ENCODERS.items()
    }
