"""The promises survive copies, threads, junk, rare labels and the model's own answers."""

import logging

import numpy as np
import pandas as pd
import pytest
from conftest import rows_of, run
from sklearn.preprocessing import MultiLabelBinarizer

from benchmarks import ordinary
from conformal_text import ConformalTextClassifier, ConformalWarning, Documents, generate_documents

pytestmark = pytest.mark.filterwarnings("ignore::conformal_text.ConformalWarning")


def tickets(n, seed):
    """Each has rare words of its own, by which a model can learn it by heart."""
    made, rng = generate_documents(n, random_state=seed), np.random.default_rng(seed)
    rare = ["".join(letters) for letters in rng.choice(list("abcdefghij"), (4 * n, 6))]
    return Documents(
        [" ".join([text, *rare[4 * i : 4 * i + 4]]) for i, text in enumerate(made.texts)],
        made.labels,
    )


def fitted(documents, **options):
    return ConformalTextClassifier(random_state=0, **options).fit(documents.texts, documents.labels)


@pytest.mark.parametrize("case", ordinary.CASES)
def test_the_promises_hold_on_fresh_documents(case):
    fresh = tickets(2500, 1000)
    found = ordinary.summarised(
        [ordinary.trial(case, tickets(600, s), tickets(400, 100 + s), fresh, s) for s in range(12)]
    )
    assert 0.03 < found["missed"] < 0.06  # 5% give or take two standard errors, or more cautious
    assert found["broken"] <= 0.25 and found["label_broken"] <= 0.25  # 3 of 12, at a rate of 10%
    assert 0.01 < found["label_error"] < 0.045
    # Unmarked threads teach the model less, and only some seeds prove the limit.
    assert found["accepted"] > (0.1 if case == "threads" else 0.15)


@pytest.mark.slow
def test_the_promises_hold_on_real_text():
    found = ordinary.run()
    for case, figures in found.items():
        assert 0.025 < figures["missed"] < 0.055, case
        assert figures["broken"] <= 0.16 and figures["label_broken"] <= 0.16, case  # 8 of 50
    assert found["every row twice"]["accepted"] >= found["clean"]["accepted"] - 0.03


def test_doubling_changes_nothing_and_is_reported(caplog, test):
    known = tickets(500, 0)
    with caplog.at_level(logging.INFO, "conformal_text"):
        once, twice = fitted(known), fitted(known[np.r_[:500, :500]])
    assert "500 exact and 0 near" in caplog.text
    assert np.array_equal(*(c.route(test.texts, 0.1).accepted for c in (once, twice)))
    assert twice.engine_.n_calibration == 150


def test_a_thread_column_keeps_unlike_messages_together():
    known, fresh, missed = tickets(400, 0), tickets(2000, 1), {}
    rng, threads = np.random.default_rng(0), np.tile(np.arange(400), 3)
    texts = [" ".join(rng.permutation(text.split())) for text in known.texts * 3]  # no copies
    for name, given in {"without": None, "with": threads}.items():
        classifier = ConformalTextClassifier(random_state=0).fit(
            texts, known.labels * 3, threads=given
        )
        missed[name] = np.mean(classifier.p_values(fresh.texts, fresh.labels) <= 0.05)
    assert missed["with"] < 0.08 < 0.12 < missed["without"]
    with pytest.raises(ValueError, match="trained on all of these"):
        trained = np.flatnonzero(classifier.input_.read(texts).trained_on(None))
        classifier.calibrate(fresh.texts[:50], fresh.labels[:50], threads=threads[trained[:50]])


@pytest.mark.parametrize("n_copies", [30, 300])
def test_training_texts_never_make_a_promise_bolder(n_copies):
    known, later, fresh = tickets(600, 0), tickets(400, 1), tickets(1000, 2)
    classifier = fitted(known)
    seen = known[classifier.input_.read(known.texts).trained_on(None)]
    honest = classifier.calibrate(later.texts, later.labels).p_values(fresh.texts, fresh.labels)
    copies = [f"FW: {text} thanks" for text in seen.texts[:n_copies]]
    classifier.calibrate(later.texts + copies, later.labels + seen.labels[:n_copies])
    assert np.all(classifier.p_values(fresh.texts, fresh.labels) >= honest)

    before = classifier.engine_
    with pytest.raises(ValueError, match="trained on all of these"):
        classifier.calibrate(seen.texts, seen.labels)
    assert classifier.engine_ is before


def test_a_file_of_templates_only_promises_nothing():
    texts, labels = ["my parcel is late", "refund me"] * 200, [["late"], ["refund"]] * 200
    with pytest.warns(ConformalWarning, match="nothing can be promised"):
        classifier = fitted(Documents(texts, labels))
    assert (
        classifier.predict(texts[:2]) == labels[:2]
        and not classifier.route(texts, 0.2).accepted.any()
    )


def test_evaluate_counts_copies_apart():
    known, fresh = tickets(600, 0), tickets(300, 1)
    classifier = fitted(known)
    seen = known[classifier.input_.read(known.texts).trained_on(None)]
    alone, mixed = (
        classifier.evaluate(d.texts + fresh.texts, d.labels + fresh.labels)
        for d in (seen[:0], seen)
    )
    assert mixed.criteria == alone.criteria and mixed.n_documents == 300 and alone.copies is None
    assert mixed.copies["documents"] == 420 and mixed.copies["accuracy"] > mixed["accuracy"]
    assert mixed.mistakes.row.tolist() == (alone.mistakes.row + 420).tolist()
    assert "420 copies of training texts" in repr(mixed)


@pytest.mark.parametrize("form", ["xlsx", "csv", "jsonl", "parquet"])
def test_no_command_takes_the_tools_answers_as_truth(desk, form):
    run(f"predict model.ctm new.csv -o answers.{form} --include-text")
    for line in (
        "calibrate model.ctm {} -o x.ctm",
        "train tickets.csv {} -o x.ctm",
        "evaluate model.ctm {}",
        "assess {}",
        "train {} -o x.ctm --labels certain",
    ):
        assert "answers that predict wrote" in run(line.format(f"answers.{form}"), 1).stderr


def test_answers_are_noticed_without_their_columns_and_a_checked_column_is_taken(desk):
    generate_documents(1000, random_state=5).to_frame().to_json(
        "many.jsonl", orient="records", lines=True
    )
    run("predict model.ctm many.jsonl -o answers.csv")
    answers = pd.read_csv("answers.csv")
    answers[["text", "labels"]].to_csv("bare.csv", index=False)
    assert "its own unchecked answers" in run("calibrate model.ctm bare.csv -o x.ctm", 1).stderr
    assert (
        "its own unchecked answers" in rows_of("evaluate model.ctm bare.csv --json")[0]["notes"][0]
    )
    answers.assign(checked=pd.read_json("many.jsonl", lines=True).labels).to_csv("checked.csv")
    run("calibrate model.ctm checked.csv --labels checked -o x.ctm")


def test_junk_goes_to_a_person_even_where_no_labels_is_common(train):
    labels = [[name for name in row if name in ("refund", "login")] for row in train.labels]
    classifier = fitted(Documents(train.texts, labels))
    junk = [
        "",
        " \n",
        "N/A",
        "-",
        "qwfp zxcv",
        "посылка не пришла",
        "包裹没有到",
        "dónde está mi paquete",
    ]
    routing, by_label = (
        ask([*junk, "hello my parcel is late"], 0.1)
        for ask in (classifier.route, classifier.route_labels)
    )
    assert routing.accepted.tolist() == [False] * 8 + [True] and not any(by_label.applied)
    assert routing.reasons[0] == by_label.reasons[2] == "the text is blank or filler"
    assert "too few of the text's words" in routing.reasons[5]


def test_texts_without_spaces_are_not_junk():
    rng, words = np.random.default_rng(0), {"grain": "小麦玉米大米", "metal": "黄金白银铜矿"}
    labels = [[name] for name in rng.choice(list(words), 600).tolist()]
    texts = ["".join(rng.choice(list(words[name] + "今天上涨下跌"), 20)) for (name,) in labels]
    assert (
        fitted(Documents(texts[:500], labels[:500])).route(texts[500:], 0.05).accepted.mean() > 0.9
    )


@pytest.mark.parametrize("as_matrix", [False, True])
def test_one_off_labels_are_named_and_the_remedy_works(as_matrix):
    every = generate_documents(3000)
    names = [[*row, f"one-off {i}"] if i % 50 == 0 else row for i, row in enumerate(every.labels)]
    names[1] = ["refnud"]
    labels = MultiLabelBinarizer().fit_transform(names) if as_matrix else names
    known, new = Documents(every.texts[:2000], labels[:2000]), every.texts[2000:]
    with pytest.warns(ConformalWarning) as caught:
        sets = fitted(known).predict_sets(new[:5], 0.01)
    said = " ".join(str(warning.message) for warning in caught)
    assert sets.sizes.min() > 10**6 and said.count("min_label_count=3") == 2
    assert as_matrix or "'refnud' for 'refund'" in said

    mended = fitted(known, min_label_count=3)
    sets = mended.predict_sets(new, 0.01)
    assert sets.sizes.mean() < 10 and sets.contains(labels[2000:]).mean() > 0.975
    assert len(mended.classes_) == 8 and mended.score(new, mended.predict(new)) == 1


def test_a_count_of_calibration_rows_may_hold_copies(train):
    rows = train[np.r_[:500, 499]]
    use = ["train"] * 300 + ["calibrate"] * 201
    classifier = ConformalTextClassifier(calibration_size=201).fit(rows.texts, rows.labels, use=use)
    assert classifier.engine_.n_calibration == 200
