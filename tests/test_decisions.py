"""Label routing, rules, folds and the assessment, through the public classifier."""

import numpy as np
import pytest
from conftest import rows_of, run, write_csv
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import MultinomialNB

from conformal_text import (
    ConformalTextClassifier,
    ConformalWarning,
    ECOCClassifier,
    ECOCMeasure,
    Ensemble,
    LinearText,
    PowerMeasure,
    TextCNN,
    generate_documents,
)

pytestmark = pytest.mark.filterwarnings("ignore::conformal_text.ConformalWarning")


def error_and_recall(found, labels):
    rows = list(zip(found.applied, found.to_check, labels, strict=True))
    slips = [name not in true for applied, _, true in rows for name in applied]
    return sum(slips) / max(len(slips), 1), np.mean(
        [np.isin(true, a + c).mean() for a, c, true in rows]
    )


def test_the_bounds_hold_with_rules_in_force(train):
    classifier = ConformalTextClassifier(random_state=0).fit(train.texts[:400], train.labels[:400])
    fresh, rules, runs = (
        generate_documents(4000, random_state=999),
        {"review": ["billing", "refund"]},
        [],
    )
    for seed in range(1, 41):
        sample = generate_documents(400, random_state=seed)
        classifier.calibrate(sample.texts, sample.labels)
        found = classifier.route_labels(fresh.texts, 0.03, 0.9, 0.8, **rules)
        routing = classifier.route(fresh.texts, 0.1, 0.8, **rules)
        filed = [
            (a, b)
            for a, b, ok in zip(routing.labels, fresh.labels, routing.accepted, strict=True)
            if ok
        ]
        assert not {name for row in [*found.applied, *(a for a, _ in filed)] for name in row} & {
            "billing",
            "refund",
        }
        runs.append(
            [
                *error_and_recall(found, fresh.labels),
                sum(a != b for a, b in filed) / max(len(filed), 1),
            ]
        )
    label_error, recall, error = np.transpose(runs)
    assert (
        np.mean(label_error > 0.03) <= 0.2
        and np.mean(recall < 0.9) <= 0.2
        and np.mean(error > 0.1) <= 0.2
    )
    assert label_error.mean() > 0.012 and error.mean() > 0.05  # the limits are being used


def test_lists_are_ranked_apart_and_the_same_in_any_batch(classifier, test):
    found, chances = classifier.route_labels(test.texts, 0.02), classifier.predict_proba(test.texts)
    column = {name: j for j, name in enumerate(classifier.classes_)}
    for applied, to_check, reason, p in zip(
        found.applied, found.to_check, found.reasons, chances, strict=True
    ):
        ranked = [p[column[name]] for name in applied + to_check]
        assert ranked == sorted(ranked, reverse=True) and not set(applied) & set(to_check)
        assert bool(reason) == bool(to_check)
    assert (
        any(found.to_check)
        and classifier.route_labels(test.texts[7:9], 0.02).applied == found.applied[7:9]
    )
    assert [name for name, _ in classifier.predict_top(test.texts, 1)[0]] == found.applied[0][:1]


def test_no_labels_can_always_go_to_a_person(train, test):
    labels = [[name for name in row if name == "refund"] for row in train.labels]
    classifier = ConformalTextClassifier(random_state=0).fit(train.texts, labels)
    plain, ruled = (classifier.route(test.texts, 0.2, review_empty=rule) for rule in (False, True))
    empty = np.array([not row for row in plain.labels])
    assert (
        plain.accepted[empty].mean() > 0.9
        and not ruled.accepted[empty].any()
        and ruled.accepted.any()
    )
    by_label = classifier.route_labels(test.texts, 0.2, review_empty=True)
    assert all(
        why for why, applied in zip(by_label.reasons, by_label.applied, strict=True) if not applied
    )


def test_a_recall_for_one_label(classifier):
    fresh = generate_documents(3000, random_state=9)
    has = np.array(["refund" in row for row in fresh.labels])
    lists = [
        classifier.predict_labels(fresh.texts, 0.5, per_label=p) for p in (None, {"refund": 0.97})
    ]
    plain, raised = (np.array(["refund" in row for row in each]) for each in lists)
    assert plain[has].mean() < 0.8 and raised[has].mean() > 0.94 and raised[~has].mean() < 0.1
    with pytest.warns(ConformalWarning, match="it takes 999 calibration documents with that label"):
        found = classifier.route_labels(["my password"], per_label={"refund": 0.999})
    assert found.to_check[0][-1] == "refund"
    with pytest.raises(ValueError, match=r"'refunds'.*'refund'"):
        classifier.route(["text"], review=["refunds"])
    with pytest.raises(TypeError, match="bare string"):
        classifier.route(["text"], review="refund")


def test_a_few_hundred_rows_do_not_collapse(test):
    for seed in range(8):
        known = generate_documents(700, random_state=10 + seed)
        found = (
            ConformalTextClassifier(random_state=seed)
            .fit(known.texts, known.labels)
            .route_labels(test.texts)
        )
        assert sum(map(len, found.applied)) > 0.6 * sum(map(len, test.labels))


@pytest.mark.parametrize(
    ("model", "measure"),
    [
        (None, None),
        (TextCNN(10, embedding_size=32, max_length=40, learning_rate=0.005), PowerMeasure()),
        (ECOCClassifier(n_parity=4), ECOCMeasure("soft")),
        (Ensemble([LinearText(), MultinomialNB()]), None),
        (LogisticRegression(C=30), None),
    ],
    ids=["linear", "cnn", "ecoc", "ensemble", "estimator"],
)
def test_with_folds_every_row_trains_and_calibrates(model, measure, train, test):
    classifier = ConformalTextClassifier(model, measure, cv=3, random_state=0).fit(
        train.texts[:450], train.labels[:450]
    )
    assert classifier.engine_.n_training == classifier.engine_.n_calibration == 450
    sets = classifier.predict_sets(test.texts, 0.1)
    assert 0.86 < sets.contains(test.labels).mean() < 0.99
    shown = [
        sets,
        classifier.route(test.texts, 0.3),
        classifier.route_labels(test.texts, 0.2),
        classifier.evaluate(test.texts, test.labels),
    ]
    assert all("estimated" in repr(result) for result in shown) and any(shown[2].applied)
    assert "(guaranteed" in repr(
        classifier.calibrate(test.texts, test.labels).route(test.texts, 0.3)
    )


def test_use_and_a_count(train):
    texts, labels = train.texts[:300], train.labels[:300]
    engine = ConformalTextClassifier(calibration_size=70).fit(texts, labels).engine_
    assert (engine.n_training, engine.n_calibration) == (230, 70)
    use = ["calibrate"] * 40 + ["train"] * 160 + [None] * 100
    classifier = ConformalTextClassifier().fit(texts, labels, use=use)
    trained = classifier.input_.read(texts).trained_on(None)
    assert [trained[:40].sum(), trained[40:200].sum(), trained[200:].sum()] == [0, 160, 70]
    for options, given, message in [
        ({"calibration_size": 300}, None, "smaller count"),
        ({}, ["train"] * 300, "no rows to calibrate"),
        ({}, ["test"] * 300, "use must be"),
        ({"cv": 1}, None, "cv must be"),
    ]:
        with pytest.raises(ValueError, match=message):
            ConformalTextClassifier(**options).fit(texts, labels, use=given)


def test_evaluate_leads_with_the_answer_and_agrees_with_routing(classifier, test):
    found = classifier.evaluate(test.texts, test.labels, max_error=[0.001, 0.03], ids=test.ids)
    routed, row = classifier.route_labels(test.texts, 0.03), found.label_routing.iloc[1]
    assert np.allclose([row.error, row.recall], error_and_recall(routed, test.labels))
    assert row.to_check == pytest.approx(np.mean([len(names) for names in routed.to_check]))
    assert (
        "more labelled" in found.label_routing.remedy[0]
        or "not accurate" in found.label_routing.remedy[0]
    )
    assert found.mistakes.id.tolist() == [test.ids[i] for i in found.mistakes.row]
    text = repr(found)
    assert text.index("If up to 3%") < text.index("precision") < text.index("S (sum")
    assert "limit was broken, by more" in repr(classifier.evaluate(test.texts, test.labels[::-1]))
    assert "Too little was automated" in repr(classifier.evaluate(test.texts[:8], test.labels[:8]))


def test_the_commands(desk, classifier, test, caplog):
    rows = rows_of("predict model.ctm new.csv --label-error 0.03 --review login --explain --top 2")
    found = classifier.route_labels(test.texts, 0.03, review=["login"])
    assert [(row["applied"], row["to_check"]) for row in rows] == list(
        zip(found.applied, found.to_check, strict=True)
    )
    assert rows[0]["words"] == {
        name: [w for w, _ in words] for name, words in classifier.explain(test.texts[:1])[0].items()
    }

    (assessed,) = rows_of("assess test.csv --json --text text --suspects suspects.csv")
    assert assessed["commands"][0] == "conformal-text train test.csv -o model.ctm --text text"
    assert [point["documents"] for point in assessed["learning_curve"]] == [75, 150, 300]
    assert assessed["suspects"][0]["id"] in (desk / "suspects.csv").read_text().splitlines()[1]
    for line in assessed["commands"]:
        run(line.removeprefix("conformal-text").replace("NEW_FILE", "new.csv"))
    assert rows_of("info model.ctm --json")[0]["promise"] == "guaranteed"
    with caplog.at_level("INFO", "conformal_text"):
        run("train test.csv -o model.ctm")
    assert "Saved model.ctm" in caplog.text and "--cv" not in caplog.text


def test_assess_says_how_it_reads_rows_with_no_labels(tmp_path, caplog):
    documents = generate_documents(80)
    documents.labels = [[] if i < 7 else row or ["other"] for i, row in enumerate(documents.labels)]
    write_csv(tmp_path / "part.csv", documents)
    with caplog.at_level("INFO", "conformal_text"):
        run(["assess", str(tmp_path / "part.csv")])
    assert "Rows with no labels: 7." in caplog.text
