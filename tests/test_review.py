"""The loop: a sheet goes out, comes back, and trains, calibrates and monitors."""

import json
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from conftest import rows_of, run, write_csv

from conformal_text import (
    ConformalWarning,
    LabelSetPredictor,
    generate_documents,
    load,
    read_documents,
)
from conformal_text._sheets.sheet import VERDICT

pytestmark = [
    pytest.mark.usefixtures("desk"),
    pytest.mark.filterwarnings("ignore::conformal_text.ConformalWarning"),
]


def opened(name):
    read = partial(pd.read_excel, engine="openpyxl") if name.endswith("xlsx") else pd.read_csv
    return read(name, dtype=str, keep_default_na=False)


def reviewed(name, documents, question="--label-error 0.05", audit=0.3, model="model.ctm"):
    """Write a sheet, and fill it in with the true labels."""
    write_csv("batch.csv", documents, labelled=False)
    run(f"predict {model} batch.csv -o {name} {question} --audit {audit} --seed 1")
    sheet = opened(name)
    for i, true in enumerate(documents.labels):
        if sheet.action[i] != "filed":
            agrees = sheet.action[i] == "check" and set(sheet.proposed[i].split("; ")) == set(true)
            sheet.loc[i, VERDICT] = "OK" if agrees else ", ".join(true) or "none"
    (sheet.to_excel if name.endswith("xlsx") else sheet.to_csv)(name, index=False)
    return sheet


@pytest.mark.parametrize("form", ["xlsx", "csv"])
@pytest.mark.parametrize("question", ["--label-error 0.02", "--max-error 0.05"])
def test_rows_go_where_they_belong(form, question, caplog):
    new, name = generate_documents(600, random_state=3), f"sheet.{form}"
    sheet = reviewed(name, new, question)
    counts, back = sheet.action.value_counts(), read_documents(name)
    assert (sheet[VERDICT] == "OK").any() and 140 < counts.audit < 220
    assert [sorted(row) for row in back.labels] == new[(sheet.action != "filed").to_numpy()].labels
    assert set(
        sheet.query("action == 'audit'")[["filed_labels", "proposed", "or_perhaps"]].stack()
    ) == {""}

    with caplog.at_level("INFO", "conformal_text"):
        (info,) = rows_of(f"calibrate model.ctm {name} -o again.ctm --json")
    assert info["calibration_documents"] == counts.audit
    assert (
        f"{counts.check} other checked rows are left out" in caplog.text
        and f"{counts.filed} unchecked" in caplog.text
    )
    (info,) = rows_of(f"train tickets.csv {name} -o again.ctm --json")
    assert (info["training_documents"], info["calibration_documents"]) == (
        840 + counts.check,
        360 + counts.audit,
    )
    (info,) = rows_of(f"train tickets.csv {name} -o again.ctm --json --calibration-size 100")
    assert (info["training_documents"], info["calibration_documents"]) == (
        1100 + counts.check + counts.audit,
        100,
    )


def test_corrections_alone_never_calibrate_and_skipped_audits_are_named():
    sheet = reviewed("sheet.csv", generate_documents(400, random_state=3), "--max-error 0.05")
    sheet.drop(columns=[VERDICT, "record"]).to_csv("plain.csv")
    assert (
        "answers that predict wrote" in run("train plain.csv -o x.ctm --labels proposed", 1).stderr
    )
    sheet.loc[sheet.action == "audit", VERDICT] = "ok"
    sheet.to_csv("sheet.csv", index=False)
    with pytest.warns(ConformalWarning, match="audit rows have no labels"):
        assert "no checked audit rows" in run("calibrate model.ctm sheet.csv -o x.ctm", 1).stderr


def test_audits_ignore_what_the_model_said_and_differ_between_runs():
    write_csv("many.csv", generate_documents(4500, random_state=4))
    accepted = np.array(
        [row["accepted"] for row in rows_of("predict model.ctm many.csv --max-error 0.05")]
    )
    first, second = (
        np.array(
            [
                r["action"] == "audit"
                for r in rows_of(f"predict model.ctm many.csv --max-error 0.05 --audit 0.2 {seed}")
            ]
        )
        for seed in ("--seed 0", "")
    )
    assert abs(first[accepted].mean() - 0.2) < 0.025 and abs(first[~accepted].mean() - 0.2) < 0.05
    assert not np.array_equal(first, second) and not np.array_equal(first[:2000], first[2000:4000])


def test_kept_columns_and_the_remembered_id():
    for name in ("tickets.csv", "test.csv"):
        pd.read_csv(name).rename(columns={"id": "ref"}).assign(team="=cmd", zip="007").to_csv(
            name, index=False
        )
    run("train tickets.csv -o model.ctm --id ref")
    row = rows_of("predict model.ctm test.csv --keep team,zip --keep labels")[0]
    assert (row["id"], row["team"], row["zip"]) == (
        "generated-1",
        "=cmd",
        "007",
    ) and "input_labels" in row
    flags = "--keep team --label-error 0.1 --audit 0.1 --explain"
    for form in ("csv", "xlsx", "parquet"):
        run(f"predict model.ctm test.csv {flags} -o out.{form}")
    assert opened("out.csv").team[0] == "'=cmd" and opened("out.xlsx").team[0] == "=cmd"
    assert list(pd.read_parquet("out.parquet"))[:4] == ["id", "team", "text", "action"]
    assert "no column 'nothing'" in run("predict model.ctm test.csv --keep nothing", 1).stderr


def test_a_new_label_is_not_denied_by_old_rows(train, test):
    old = train[:]
    old.labels = [[name for name in row if name != "login"] for row in train.labels]
    write_csv("old.csv", old)
    run("train old.csv -o model.ctm")
    reviewed("sheet.csv", generate_documents(1000, random_state=3))
    with pytest.warns(ConformalWarning, match="'login'.*--new-label"):
        run("train old.csv sheet.csv -o naive.ctm")
    with pytest.warns(ConformalWarning, match="mostly miss it until there are 5"):
        run("train old.csv sheet.csv -o few.ctm --new-label login")  # nearly all are audits
    write_csv("more.csv", generate_documents(120, random_state=4))
    run("train old.csv more.csv sheet.csv -o naive.ctm")
    run("train old.csv more.csv sheet.csv -o aware.ctm --new-label login")
    logins = test[np.array(["login" in row for row in test.labels])]
    naive, aware = (
        np.mean(["login" in row for row in load(m).predict(logins.texts)])
        for m in ("naive.ctm", "aware.ctm")
    )
    assert naive < 0.1 and aware > 0.8


@pytest.mark.parametrize("question", ["--label-error 0.05", "--max-error 0.05"])
def test_the_monitor_is_quiet_and_then_is_not(question, classifier):
    steady, changed = (
        generate_documents(600, random_state=3),
        generate_documents(900, random_state=4),
    )
    changed.labels = [
        ["login" if name == "billing" else name for name in row] for row in changed.labels
    ]
    sheet = reviewed("a.csv", steady, question)
    reviewed("b.xlsx", changed, question)
    (quiet,) = rows_of("monitor model.ctm a.csv a.csv --json")
    audits = steady[(sheet.action == "audit").to_numpy()]
    if "label" in question:
        pairs = zip(classifier.route_labels(audits.texts, 0.05).applied, audits.labels, strict=True)
        slips = [name not in true for applied, true in pairs for name in applied]
    else:
        found = classifier.route(audits.texts, 0.05)
        slips = [
            a != b
            for a, b, ok in zip(found.labels, audits.labels, found.accepted, strict=True)
            if ok
        ]
    (row,) = quiet["risks"][0]["sheets"]
    assert (row["audited"], row["automated"], row["wrong"]) == (len(audits), len(slips), sum(slips))
    assert quiet["status"] != "broken" and row["low"] <= 0.05

    sheet.sort_values(VERDICT).to_csv("a.csv", index=False)
    assert rows_of("monitor model.ctm a.csv --json") == [quiet]
    assert (
        "broken, as b.xlsx showed" in run("monitor model.ctm a.csv b.xlsx --plot p.png", 3).stdout
    )
    assert Path("p.png").read_bytes()[:4] == b"\x89PNG"
    run("calibrate model.ctm b.xlsx -o renewed.ctm")
    run("monitor renewed.ctm a.csv b.xlsx", 3)
    changed.ids = [f"later-{id}" for id in changed.ids]
    reviewed("c.csv", changed[:300], "--label-error 0.3", model="renewed.ctm")
    assert "the break in b.xlsx" in " ".join(
        run("monitor renewed.ctm c.csv b.xlsx a.csv").stdout.split()
    )
    assert "not a review sheet" in run("monitor model.ctm test.csv", 1).stderr


def test_probabilities_from_another_model(classifier):
    for name, n, seed in (("known", 1000, 5), ("later", 500, 6)):
        documents = generate_documents(n, random_state=seed)
        table = pd.DataFrame(
            classifier.predict_proba(documents.texts), columns=classifier.classes_
        ).add_prefix("p_")
        table.iloc[:, ::-1].assign(labels=["|".join(row) for row in documents.labels]).to_csv(
            f"{name}.csv", index=False
        )
    assert "--prefix" in run("train known.csv -o p.ctm --model probabilities", 1).stderr
    assert (
        rows_of("train known.csv -o p.ctm --model probabilities --prefix p_ --json")[0][
            "calibration_documents"
        ]
        == 700
    )
    predictor, rows = load("p.ctm"), rows_of("predict p.ctm later.csv --label-error 0.05")
    assert isinstance(predictor, LabelSetPredictor)
    assert [row["applied"] for row in rows] == predictor.route_labels(table.to_numpy()).applied
    assert rows_of("evaluate p.ctm later.csv --json")[0]["accuracy"] > 0.8
    assert rows_of("calibrate p.ctm later.csv -o p.ctm --json")[0]["calibration_documents"] == 500

    run("predict p.ctm later.csv --label-error 0.05 --audit 1 -o sheet.csv")
    opened("sheet.csv").assign(**{VERDICT: list(map(json.dumps, documents.labels))}).to_csv(
        "sheet.csv", index=False
    )
    assert rows_of("monitor p.ctm sheet.csv --json")[0]["risks"][0]["sheets"][0]["audited"] == 500
    pd.read_csv("later.csv").assign(p_login=95).to_csv("later.csv", index=False)
    assert "'95' in the column 'p_login'" in run("predict p.ctm later.csv", 1).stderr


def test_correcting_only_the_rejected_rows_cannot_calibrate():
    new = generate_documents(4000, random_state=6)
    write_csv("many.csv", new, labelled=False)
    run("predict model.ctm many.csv -o answers.csv --max-error 0.1")
    answers, true = opened("answers.csv"), ["; ".join(row) or "[]" for row in new.labels]
    filed = answers.accepted.str.lower() == "true"

    answers.assign(checked=np.where(filed, "", true)).to_csv("partly.csv", index=False)
    assert (
        "not checked" in run("calibrate model.ctm partly.csv --labels checked -o x.ctm", 1).stderr
    )
    merged = answers[["text"]].assign(labels=np.where(filed, answers.labels, true))
    merged.to_csv("merged.csv", index=False)
    assert "--checked" in run("calibrate model.ctm merged.csv -o x.ctm", 1).stderr
    assert not Path("x.ctm").exists()
    run("calibrate model.ctm merged.csv -o x.ctm --checked")


def test_a_sheet_whose_verdict_column_was_renamed_is_refused(test):
    reviewed("sheet.csv", test).rename(columns={VERDICT: "labels"}).to_csv("sheet.csv", index=False)
    assert "lost its column" in run("calibrate model.ctm sheet.csv -o x.ctm", 1).stderr


def test_a_sheet_carries_threads_and_passes_a_row_filter():
    for name in ("tickets.csv", "new.csv"):
        rows = opened(name)
        rows.assign(case=name + (rows.index // 2).astype(str), part="a").to_csv(name, index=False)
    flags = "--thread case --where part=a"
    run(f"train tickets.csv -o threads.ctm {flags}")
    run("predict threads.ctm new.csv -o sheet.csv --label-error 0.05 --audit 0.9")
    sheet = opened("sheet.csv").assign(**{VERDICT: opened("test.csv").labels.replace("", "none")})
    sheet.to_csv("sheet.csv", index=False)
    (info,) = rows_of("calibrate threads.ctm sheet.csv -o x.ctm --json")
    assert info["calibration_documents"] == sheet.query("action == 'audit'").case.nunique()
    run(f"train tickets.csv sheet.csv -o x.ctm {flags}")


def test_the_monitor_adds_the_parents_that_an_auditor_leaves_out():
    Path("parents.csv").write_text("label,parent\nbilling,money\nrefund,money\n")
    run("train tickets.csv -o parents.ctm --taxonomy parents.csv")
    reviewed("sheet.csv", generate_documents(1000, random_state=3), audit=0.9, model="parents.ctm")
    assert "is broken" not in run("monitor parents.ctm sheet.csv").stdout
