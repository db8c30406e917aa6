"""Default classifiers, shared by the sections that study them."""

from functools import cache
from typing import Any

import numpy as np

from benchmarks.corpora import corpus
from conformal_text import ConformalTextClassifier, Documents
from conformal_text._app.classifier import split
from conformal_text._evaluation.criteria import forced_criteria
from conformal_text._models.base import generator


@cache
def default(name: str, seed: int, mondrian: str | None = None) -> ConformalTextClassifier:
    train, _ = corpus(name)
    classifier = ConformalTextClassifier(random_state=seed, mondrian=mondrian)
    return classifier.fit(train.texts, train.labels)


def parts(name: str, seed: int) -> tuple[Documents, Documents]:
    """The proper-training and calibration parts that a classifier with this seed uses."""
    train, _ = corpus(name)
    proper, calibration = split(len(train), 0.3, generator(seed))
    return train[proper], train[calibration]


def judge(classifier: ConformalTextClassifier, test: Documents) -> dict[str, Any]:
    """Accuracy, F1, sets at two levels, and routing at 2% error and 90% confidence."""
    predictor, outputs = classifier.predictor_, classifier._outputs(test.texts)
    truth, foreign = predictor.coding_.encode(test.labels)
    routing = predictor.route(outputs, 0.02, 0.9)
    found = forced_criteria(truth, predictor.coding_.encode(routing.labels)[0], foreign)
    for level in (0.01, 0.05):
        sets = predictor.predict_sets(outputs, level)
        found[f"N@{level}"], found[f"truncated@{level}"] = sets.sizes.mean(), sets.truncated.mean()
        found[f"error@{level}"] = 1 - sets.contains(test.labels).mean()
    wrong = np.array([set(a) != set(b) for a, b in zip(routing.labels, test.labels, strict=True)])
    found["accepted"] = routing.accepted.mean()
    found["accepted_error"] = wrong[routing.accepted].sum() / max(routing.accepted.sum(), 1)
    return found
