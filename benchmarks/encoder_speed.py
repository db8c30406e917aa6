"""`Ensemble([LinearText(), TransformerText()])` on R90, trained on 70% of the training part. The
plain form reads 256 tokens of every text in 32 bits, with no prompt. In the last form, `LinearText`
is itself an `Ensemble` of three, with `max_characters` of None, 100 and 300. Micro-F1 is the mean
of three seeds on the whole test part. Speed is in processor time for seed 0, on every fifth test
text, with no vector stored beforehand; the forms take turns, 100 texts at a time."""

from collections import Counter
from typing import Any

import numpy as np

from benchmarks.corpora import corpus
from benchmarks.fitted import judge
from benchmarks.measuring import no_stored_vectors, on_processor
from benchmarks.sizes import repeats
from conformal_text import ConformalTextClassifier, Ensemble, LinearText, TransformerText


def _fitted(
    seed: int, cascade: bool, openings: bool = False, **reading: Any
) -> ConformalTextClassifier:
    train = corpus("R90")[0]
    three = [LinearText(max_characters=most) for most in (None, 100, 300)]
    quick = Ensemble(three) if openings else LinearText()
    model = Ensemble([quick, TransformerText(device="cpu", **reading)], cascade=cascade)
    return ConformalTextClassifier(model, random_state=seed).fit(train.texts, train.labels)


def run() -> Any:
    test, found, first = corpus("R90")[1], {}, {}
    for name, settings in {
        "plain": {"cascade": False, "prompt": "", "max_windows": 1, "eight_bit": False},
        "whole texts": {"cascade": False},
        "and the cascade (the default)": {"cascade": True},
        "and linear models of the opening": {"cascade": True, "openings": True},
    }.items():
        classifiers = [_fitted(seed, **settings) for seed in repeats(3)]
        found[name] = {"micro_f1": np.mean([judge(c, test)["micro_f1"] for c in classifiers])}
        first[name] = classifiers[0]

    texts, spent = test.texts[::5], Counter()
    for start in range(0, len(texts), 100):
        for name, classifier in first.items():
            with no_stored_vectors():
                spent[name] += on_processor(classifier.predict, texts[start : start + 100])[1]
    return {name: found[name] | {"texts_per_second": len(texts) / spent[name]} for name in found}
