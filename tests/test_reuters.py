"""The real corpus, if it is installed."""

import tracemalloc

import numpy as np
import pytest
from conftest import unavailable

from conformal_text import ConformalTextClassifier, ECOCClassifier, LinearText, load_reuters
from conformal_text._estimators.reproduce_conformal import run_once


def reuters(n_labels):
    try:
        return load_reuters(n_labels)
    except LookupError as error:
        unavailable(str(error))


@pytest.mark.parametrize(("n_labels", "sizes"), [(20, [6701, 2565]), (90, [7769, 3019])])
def test_the_parts_have_the_published_sizes(n_labels, sizes):
    parts = reuters(n_labels)
    assert list(map(len, parts)) == sizes
    for part in parts:
        assert len({name for row in part.labels for name in row}) == n_labels
        assert not any("&lt;" in text for text in part.texts)


@pytest.mark.slow
def test_the_defaults_beat_the_paper_on_r20():
    train, test = reuters(20)
    classifier = ConformalTextClassifier(random_state=0).fit(train.texts, train.labels)
    with pytest.warns(UserWarning, match="differ from the calibration set"):
        evaluation = classifier.evaluate(test.texts, test.labels, [0.01, 0.05])
    assert evaluation["accuracy"] > 0.91 and evaluation["micro_f1"] > 0.938
    assert np.all(evaluation.sets.N < [3.75, 1.2]) and np.all(evaluation.sets.error < [0.02, 0.065])
    assert classifier.route(test.texts).accepted.mean() > 0.75


def test_decoding_90_labels_with_a_cap_of_three_needs_little_memory():
    train, test = reuters(90)
    model = ECOCClassifier(LinearText(C=1), 6, max_labels=3, random_state=0)
    model.fit(train.texts[::4], train.labels[::4])
    tracemalloc.start()
    accuracy = model.score(test.texts, test.labels)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert accuracy > 0.7 and peak < 200e6


@pytest.mark.slow
def test_the_paper_is_reproduced():
    found = run_once(*reuters(20), seed=0, as_published=True)["(d)"]
    assert found["accuracy"] == pytest.approx(0.897, abs=0.015)
    assert found["S"] == pytest.approx(12.55, abs=1)
