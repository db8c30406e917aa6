"""The estimators behave as scikit-learn expects."""

import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import torch
from sklearn.base import clone
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.feature_selection import SelectKBest, chi2
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, cross_val_predict, cross_val_score
from sklearn.multioutput import MultiOutputClassifier
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, MultiLabelBinarizer

from conformal_text import ConformalTextClassifier, ECOCClassifier, Ensemble, LinearText, TextCNN

MODELS = [
    LinearText(),
    TextCNN(epochs=15, embedding_size=32, max_length=40, learning_rate=0.003),
    ECOCClassifier(n_parity=6),
    Ensemble([LinearText(), MultinomialNB()]),
    make_pipeline(TfidfVectorizer(), MultiOutputClassifier(LogisticRegression(C=30))),
    make_pipeline(TfidfVectorizer(), SelectKBest(chi2, k=20), LogisticRegression(C=30)),
]


@pytest.mark.parametrize("model", MODELS, ids=lambda model: type(model).__name__)
def test_each_model_is_accurate_repeatable_and_pickles(model, train, test):
    classifier = ConformalTextClassifier(model, random_state=0).fit(train.texts, train.labels)
    assert classifier.score(test.texts, test.labels) > 0.6
    expected = classifier.p_values(test.texts, test.labels)
    assert 0.04 < np.mean(expected <= 0.1) < 0.18
    for other in (
        pickle.loads(pickle.dumps(classifier)),
        clone(classifier).fit(train.texts, train.labels),
    ):
        assert np.array_equal(other.p_values(test.texts, test.labels), expected)
    assert classifier.p_values(test.texts[7:8], test.labels[7:8]) == expected[7]


def test_model_selection(train):
    texts, matrix = train.texts[:400], MultiLabelBinarizer().fit_transform(train.labels[:400])
    classifier = ConformalTextClassifier(LinearText(), random_state=0)
    search = GridSearchCV(classifier, {"model__max_features": [5, 5000]}, cv=2, scoring="f1_micro")
    assert search.fit(texts, matrix).best_params_ == {"model__max_features": 5000}
    assert cross_val_score(classifier, texts, train.labels[:400], cv=2).min() > 0.5
    pipeline = make_pipeline(FunctionTransformer(list), classifier).fit(pd.Series(texts), matrix)
    assert pipeline.predict(texts).shape == matrix.shape
    folds = cross_val_predict(LinearText(), texts, matrix, cv=2, method="predict_proba")
    assert np.mean((folds > 0.5) == matrix) > 0.9


def test_dense_only_learners_and_a_single_label(train, test):
    frame = pd.DataFrame({"text": train.texts})
    model = ECOCClassifier(LinearDiscriminantAnalysis(), 2, random_state=0).fit(frame, train.labels)
    assert model.score(test.texts, test.labels) > 0.6
    one = [[name for name in row if name == "refund"] for row in train.labels]
    assert ConformalTextClassifier(MODELS[4]).fit(train.texts, one).score(train.texts, one) > 0.9


def test_the_cnn_leaves_torch_as_it_found_it(train):
    state = torch.random.get_rng_state()
    model = TextCNN(1, filter_width=3, embedding_size=8, max_length=20, random_state=0)
    model.fit(train.texts[:50], train.labels[:50]).predict(["plain layers serve this shape"])
    assert torch.equal(state, torch.random.get_rng_state())
    with pytest.raises(ValueError, match="'cuda:99' is not available"):
        TextCNN(device="cuda:99").fit(train.texts, train.labels)


def test_imports_are_lazy():
    program = (
        "import sys, conformal_text, conformal_text._cli.cli\n"
        "assert not {'torch', 'numba', 'numpy'} & set(sys.modules)\n"
        "from conformal_text import ConformalTextClassifier, load, read_documents\n"
        "assert not {'torch', 'matplotlib', 'nltk', 'nbdev', 'fastcore'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0
