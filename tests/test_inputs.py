"""Wrong input gets a clear error, and awkward input works."""

import json
from functools import partial

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.exceptions import NotFittedError

from conformal_text import (
    ConformalTextClassifier,
    ConformalWarning,
    ECOCMeasure,
    LabelSetPredictor,
    LikelihoodMeasure,
    MahalanobisMeasure,
    PowerMeasure,
)

rng = np.random.default_rng(0)
P = rng.beta(0.3, 0.5, (300, 3))
Y = rng.random(P.shape) < P
MEASURES = [LikelihoodMeasure(), PowerMeasure(), MahalanobisMeasure(), ECOCMeasure()]


def calibrated(p=P, y=Y, **options):
    return LabelSetPredictor(**options).fit(p[:150], y[:150]).calibrate(p[150:], y[150:])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda cp: cp.predict([[0.1, np.nan, 0.3]]), "NaN in row 0, column 1"),
        (lambda cp: cp.predict([[0.1, 0.2, 0.3], [-4.0, 0, 0]]), "row 1, column 0.*logits"),
        (lambda cp: cp.predict(P[:, :2]), "2 columns, but 3"),
        (lambda cp: cp.predict(P[0]), "a row per document"),
        (lambda cp: cp.predict("0.5"), "bare string"),
        (lambda cp: cp.predict([[0.1, 0.2], [0.3]]), "table of numbers"),
        (lambda cp: cp.calibrate(P, Y[:5]), "300 rows.*5 rows"),
        (lambda cp: cp.calibrate(P, Y[:, :2]), "2 columns; expected 3"),
        (lambda cp: cp.calibrate(P, P), "expected 0 or 1"),
        (lambda cp: cp.calibrate(P[:0], Y[:0]), "at least one document"),
        (lambda cp: cp.predict_sets(P, 5), "significance must lie"),
        (lambda cp: cp.predict_sets(P, 0), "significance must lie"),
        (lambda cp: cp.predict_sets(P).contains(Y[:2]), "300 rows.*2 rows"),
        (lambda cp: cp.route(P, max_error=2), "max_error must lie"),
        (lambda cp: cp.predict_labels(P, min_recall=1), "min_recall must lie"),
        (lambda cp: cp.predict_sets(P, groups=[1] * 300), "calibrated without"),
        (lambda cp: cp.set_params(max_labels=0).fit(P, Y), "max_labels"),
        (lambda cp: cp.set_params(measure="power").fit(P, Y), "must be a Measure"),
    ],
)
def test_errors_name_the_cause_and_leave_the_predictor_working(call, message):
    predictor = calibrated()
    before = predictor.p_values(P, Y)
    with pytest.raises((ValueError, TypeError), match=message):
        call(predictor)
    assert np.array_equal(predictor.p_values(P, Y), before)


def test_use_before_fit_or_calibrate():
    with pytest.raises(NotFittedError, match="call fit"):
        LabelSetPredictor().calibrate(P, Y)
    with pytest.raises(NotFittedError, match="call calibrate"):
        LabelSetPredictor().fit(P, Y).predict_sets(P)
    with pytest.raises(NotFittedError, match="call calibrate"):
        calibrated().fit(P, Y).route(P)
    for method in ("predict", "predict_sets", "route", "check_drift", "predict_labels", "save"):
        with pytest.raises(NotFittedError):
            getattr(ConformalTextClassifier(), method)(["text"])


def test_bare_strings(classifier):
    with pytest.raises(TypeError, match="bare string"):
        classifier.predict("one text")
    with pytest.raises(TypeError, match=r"labels\[0\] is the bare string"):
        ConformalTextClassifier().fit(["a", "b", "c", "d"], ["x", "y", "x", "y"])


def test_every_form_of_input_gives_the_same_answers():
    expected, names = calibrated().p_values(P, Y), ["a", "b", "c"]
    frame, lists = (
        pd.DataFrame(P, columns=names),
        [[names[j] for j in np.flatnonzero(r)] for r in Y],
    )
    for p, y in [(P, sparse.csr_matrix(Y)), (P.tolist(), Y.astype(int).tolist()), (frame, lists)]:
        assert np.array_equal(calibrated(p, y).p_values(p, y), expected)
    truth = pd.DataFrame(Y, columns=names)
    by_name = calibrated(frame[["c", "a", "b"]], truth)
    assert np.array_equal(
        by_name.p_values(frame[["b", "c", "a"]], truth[["c", "b", "a"]]), expected
    )
    with pytest.raises(ValueError, match="no column 'c'"):
        by_name.predict(frame[["a", "b"]])
    per_label = [np.column_stack([1 - column, column]) for column in P.T]
    assert np.array_equal(calibrated().p_values(per_label, Y), expected)


@pytest.mark.parametrize("measure", MEASURES, ids=str)
def test_exact_probabilities_unused_labels_and_an_empty_batch(measure):
    y = np.column_stack([Y, np.arange(300) == 0, np.arange(300) == 299])
    predictor = calibrated(np.column_stack([P.round(), np.zeros((300, 2))]), y, measure=measure)
    forced = predictor.predict_forced(y.astype(float))
    assert np.all((forced.credibility > 0) & (forced.confidence >= 0))
    for empty in ([], np.zeros((0, 5))):
        sets = predictor.predict_sets(empty)
        assert list(sets) == sets.certain == sets.top() == predictor.predict_labels(empty) == []
        assert len(sets.sizes) == len(sets.contains([])) == len(predictor.predict(empty)) == 0
        assert len(predictor.predict_forced(empty).to_frame()) == len(sets.to_frame()) == 0
        assert predictor.check_drift(empty).p_value == 1


def test_six_calibration_documents_reach_nothing_and_say_so():
    predictor = LabelSetPredictor().fit(P, Y).calibrate(P[:6], Y[:6])
    with pytest.warns(ConformalWarning, match="every label-set.*at least 19"):
        sets = predictor.predict_sets(P[:2], 0.05)
    assert sets.sizes.tolist() == [8, 8] and len(sets[0]) == 8 and sets.contains(Y[:2]).all()
    with pytest.warns(ConformalWarning, match="Nothing is accepted"):
        assert not predictor.route(P).accepted.any()
    with pytest.warns(ConformalWarning, match="every label is listed"):
        assert sorted(predictor.predict_labels(P[:1])[0]) == [0, 1, 2]


def test_label_sets_outside_the_candidates_are_misses():
    predictor = calibrated(max_labels=1)
    with pytest.warns(ConformalWarning, match="max_labels"):
        assert predictor.predict_sets(P, 0.05).contains(Y).all()
    assert not predictor.predict_sets(P, 0.5).contains(Y)[Y.sum(axis=1) > 1].any()


def test_odd_texts_and_unknown_labels(classifier, test):
    texts = ["", "   ", "zzzz qqqq", "日本語のテキスト", "\ud800", "refund " * 50_000]
    assert np.isfinite(classifier.predict_forced(texts).confidence).all()
    assert classifier.predict([]) == [] and classifier.predict_proba([]).shape == (0, 8)
    assert classifier.p_values(["refund"], [["no such label"]]) < 0.01
    labels = [["no such label"], *test.labels[1:]]
    evaluation = classifier.evaluate(test.texts, labels)
    assert "lacks: 1" in "".join(evaluation.notes) and json.dumps(
        evaluation.to_dict(), allow_nan=False
    )
    with pytest.raises(ValueError, match=r"texts\[1\].*limit"):
        classifier.predict(["", "x" * 10_000_001])


@pytest.mark.filterwarnings("ignore::conformal_text.ConformalWarning")
@pytest.mark.parametrize("measure", MEASURES, ids=str)
@pytest.mark.parametrize("labels", [[["a"]] * 4, [["a"], ["b"], ["c"], []], [["a", "b"]] * 9])
def test_the_smallest_corpora(measure, labels):
    texts = [f"text {'xyz'[i % 3]}" for i in range(len(labels))]
    classifier = ConformalTextClassifier(measure=measure, random_state=0).fit(texts, labels)
    sets, n_labels = classifier.predict_sets(texts), len(classifier.classes_)
    assert sets.sizes.tolist() == [2**n_labels] * len(texts) and "at least 19" in sets.notes[0]
    assert not classifier.route(texts, 0.3).accepted.any() and not any(
        classifier.route_labels(texts).applied
    )
    assert "Evaluation on" in repr(classifier.evaluate(texts, labels))


def test_names_given_only_to_calibrate_are_still_matched():
    for columns in (list("abc"), [0, 1, 2]):
        frame = pd.DataFrame(P, columns=columns)
        predictor = LabelSetPredictor().fit(P, Y).calibrate(frame, Y)
        assert np.array_equal(predictor.p_values(frame.iloc[:, ::-1], Y), predictor.p_values(P, Y))


def test_lists_of_bits_and_pandas_columns():
    bits, numbers = Y.astype(int).tolist(), [np.flatnonzero(row).tolist() for row in Y]
    expected = calibrated().p_values(P, Y)
    for fitted in (numbers, pd.Series(bits), pd.DataFrame({"labels": numbers})):
        for given in (bits, numbers, pd.Series(list(Y))):
            assert np.array_equal(calibrated(P, fitted).p_values(P, given), expected)
    one = calibrated(P[:, :1], Y[:, :1])
    assert np.array_equal(*(one.p_values(P[:, :1], y) for y in (Y[:, :1], [r[:1] for r in bits])))
    with pytest.raises(ValueError, match="the model's are 0, 1, 2"):
        calibrated().calibrate(P, [["a"]] * 300)
    with pytest.raises(ValueError, match=r"labels\[1\] holds an empty name"):
        LabelSetPredictor().fit(P[:2, :1], [["a"], [""]])
    frame = pd.DataFrame(P, columns=list("abc")).sample(frac=1, random_state=0)
    assert (
        calibrated(P, pd.DataFrame(Y, columns=list("abc"))).predict(frame).index.equals(frame.index)
    )


def test_results_keep_a_pandas_index(classifier, test):
    texts = pd.Series(test.texts).sample(40, random_state=0)
    rows = pd.DataFrame(P).sample(40, random_state=0)
    for predictor, documents in ((classifier, texts), (calibrated(), rows)):
        route = partial(predictor.route, max_error=0.6)
        for ask in (predictor.predict_forced, predictor.predict_sets, route):
            result, expected = ask(documents), ask(documents.to_numpy()).to_frame()
            assert expected.index.tolist() == list(range(40))
            pd.testing.assert_frame_equal(result.to_frame(), expected.set_axis(documents.index))
            assert repr(result).splitlines()[2].split()[0] == str(documents.index[0])


def test_a_recall_out_of_reach_has_no_figures():
    evaluation = LabelSetPredictor().fit(P, Y).calibrate(P[:50], Y[:50]).evaluate(P, Y, 0.2)
    assert evaluation.recall.mean_length.isna().tolist() == [False, False, False, True]
    assert "out of reach" in repr(evaluation)
    assert evaluation.to_dict()["recall"][3]["recall"] is None
