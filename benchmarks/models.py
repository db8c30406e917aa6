"""Each model is trained once, with seed 0, on 70% of the standard training part, calibrated on
the other 30% and judged on the standard test part, with the default measure. Time is processor
time summed over the cores. A frozen encoder's vectors are stored before its training is timed.
Speed is for every tenth test text, with no vector stored: after a warm-up, they are predicted
again and again until three seconds have been spent."""

from typing import Any

from benchmarks.corpora import NAMES, corpus
from benchmarks.fitted import judge
from benchmarks.measuring import no_stored_vectors, on_processor
from benchmarks.sizes import sized
from conformal_text import ConformalTextClassifier, Ensemble, LinearText, TextCNN, TransformerText


def _texts_per_second(classifier: ConformalTextClassifier, texts: list[str]) -> float:
    classifier.predict(texts)
    answered, spent = 0, 0.0
    while spent < sized(3, 0.01):  # one call of a quick model is too short to time
        with no_stored_vectors():
            spent += on_processor(classifier.predict, texts)[1]
        answered += len(texts)
    return answered / spent


def _measure(name: str, model: Any) -> dict[str, Any]:
    train, test = corpus(name)
    classifier = ConformalTextClassifier(model, random_state=0)
    _, training = on_processor(classifier.fit, train.texts, train.labels)
    found, speed = judge(classifier, test), _texts_per_second(classifier, test.texts[::10])
    return found | {"train_seconds": training, "texts_per_second": speed}


def run() -> Any:
    found = {}
    for name in sized(NAMES, ["NLU++ banking"]):
        train, frozen = corpus(name)[0], TransformerText(device="cpu")
        warmed = TransformerText(device="cpu").fit(train.texts[:300], train.labels[:300])
        warmed.predict(train.texts)
        models = {"LinearText": LinearText()}
        if name in ("R20", "NLU++ banking"):
            models["TextCNN"] = TextCNN(device="cpu", **sized({}, {"epochs": 1}))
        models["TransformerText"] = frozen
        models["Ensemble"] = Ensemble([LinearText(), frozen])
        if name == "NLU++ banking":
            tuned = TransformerText(fine_tune=True, device="cpu")
            models["Ensemble, fine-tuned"] = Ensemble([LinearText(), tuned])
        found[name] = {title: _measure(name, model) for title, model in models.items()}
    return found
