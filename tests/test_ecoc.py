import numpy as np
import pytest
from scipy import sparse
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.dummy import DummyClassifier
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.estimator_checks import parametrize_with_checks

from conformal_text import ConformalTextClassifier, ECOCClassifier, ECOCMeasure, LabelSetPredictor
from conformal_text._estimators.reproduce_ecoc import draw_points

X, Y = draw_points("grid", 270, np.random.default_rng(0))


@parametrize_with_checks([ECOCClassifier(n_parity=4)])
def test_scikit_learn_checks(estimator, check):
    check(estimator)


def test_no_parity_bits_is_the_naive_method():
    X, Y = draw_points("venn", 200, np.random.default_rng(0))
    naive = np.column_stack([LinearDiscriminantAnalysis().fit(X, y).predict(X) for y in Y.T])
    for decoding in ("hamming", "weighted", "soft"):
        assert np.array_equal(
            ECOCClassifier(None, 0, decoding=decoding).fit(X, Y).predict(X), naive
        )


class Contrary(LinearDiscriminantAnalysis):
    def decision_function(self, X):
        return -super().decision_function(X)


def test_a_classifier_worse_than_chance_is_inverted():
    X, Y = draw_points("venn", 200, np.random.default_rng(0))
    model = ECOCClassifier(Contrary(), 0).fit(X, Y)
    assert np.all(model.confidence_ < 0) and model.score(X, Y) > 0.8


@pytest.mark.parametrize("estimator", [None, DecisionTreeClassifier(), DummyClassifier()], ids=str)
@pytest.mark.parametrize("design", ["xor", "or", "table", "learned"])
@pytest.mark.parametrize("errors", ["training", "out-of-fold"])
def test_awkward_columns_stay_finite(estimator, design, errors):
    labels = np.column_stack([Y, np.zeros(270), np.ones(270), np.arange(270) == 5]).astype(int)
    model = ECOCClassifier(estimator, 3, design=design, errors=errors, smoothing=0, random_state=0)
    model.fit(np.column_stack([X, np.ones(270)]), labels)
    for decoding in ("hamming", "weighted", "soft"):
        new = np.column_stack([X, np.ones(270)])
        assert np.isfinite(model.set_params(decoding=decoding).decision_function(new)).all()
    assert np.isfinite(model.confidence_).all()


def test_jobs_sparse_input_and_the_cap():
    models = [
        ECOCClassifier(LinearSVC(), 8, max_labels=1, n_jobs=jobs, random_state=0) for jobs in (1, 2)
    ]
    one, two = (model.fit(sparse.csr_matrix(X), Y).predict(X) for model in models)
    assert np.array_equal(one, two) and one.sum(axis=1).max() == 1


@pytest.mark.parametrize("decoding", ["hamming", "weighted", "soft"])
def test_the_measure_decodes_as_the_classifier_does(decoding):
    model = ECOCClassifier(n_parity=8, decoding=decoding, random_state=0).fit(X, Y)
    bits = model.predict_bit_proba(X)
    predictor = LabelSetPredictor(ECOCMeasure(decoding, code=model.code_)).fit(bits, Y)
    theirs, ours = (
        predictor.measure_.score(bits, y) for y in (predictor.predict(bits), model.predict(X))
    )
    assert np.mean(np.isclose(theirs, ours)) > 0.95  # the two estimate confidences apart


def test_on_texts_the_measure_gets_the_parity_bits(train, test):
    model = ECOCClassifier(LinearSVC(), 6, design="or")
    classifier = ConformalTextClassifier(model, ECOCMeasure(), random_state=0, smoothed=True)
    classifier.fit(train.texts, train.labels)
    assert len(classifier.measure_.confidence_) == 8 + 6
    assert classifier.predict_proba(test.texts).shape == (300, 8)
    assert 0.82 < classifier.predict_sets(test.texts, 0.1).contains(test.labels).mean() < 0.96
