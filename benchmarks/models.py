"""Each model is trained once, with seed 0, on 70% of the standard training part, calibrated on
the other 30% and judged on the standard test part, with the default measure. Time is processor
time summed over the cores, so on two cores the wait is a little over half of it."""

import time
from typing import Any

from benchmarks.corpora import NAMES, corpus
from benchmarks.fitted import judge, parts
from benchmarks.recorded import Recorded
from conformal_text import ConformalTextClassifier, Ensemble, LinearText, TextCNN, TransformerText

FINE_TUNED = ["NLU++ banking", "GoEmotions"]


def encoder(name: str, fine_tune: bool) -> Recorded:
    model = TransformerText(fine_tune=fine_tune, device="cpu", random_state=0)
    return Recorded(model, (*parts(name, 0)[1].texts, *corpus(name)[1].texts))


def _measure(name: str, model: Any) -> dict[str, Any]:
    train, test = corpus(name)
    classifier, start = ConformalTextClassifier(model, random_state=0), time.process_time()
    classifier.fit(train.texts, train.labels)
    fitted = time.process_time()
    classifier.predict(test.texts)
    training, per_text = fitted - start, (time.process_time() - fitted) / len(test)
    for member in getattr(classifier.model_, "models_", [classifier.model_]):
        if isinstance(member, Recorded):
            to_train, to_answer = member.cpu_seconds_
            training += to_train + to_answer * 0.3 * len(train) - member.spent_now_
            per_text += to_answer
    return judge(classifier, test) | {"train_seconds": training, "texts_per_second": 1 / per_text}


def run() -> Any:
    found = {}
    for name in NAMES:
        models = {"LinearText": LinearText()}
        if name in ("R20", "NLU++ banking"):
            models["TextCNN"] = TextCNN(device="cpu")
        for kind in ["frozen", "fine-tuned"][: 1 + (name in FINE_TUNED)]:
            member = encoder(name, kind != "frozen")
            models[f"TransformerText, {kind}"] = member
            models[f"Ensemble, {kind}"] = Ensemble([LinearText(), member])
        found[name] = {title: _measure(name, model) for title, model in models.items()}
    return found
