import csv
import json
import os
import subprocess
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from conftest import PROGRAM, rows_of, run

from conformal_text import ConformalTextClassifier, ConformalWarning, load, read_documents

pytestmark = pytest.mark.usefixtures("desk")


def test_the_three_commands_agree_with_the_library(classifier, test):
    assert rows_of("train tickets.csv -o own.ctm --seed 0 --json")[0]["training_documents"] == 840
    (evaluation,) = rows_of("evaluate own.ctm test.csv --json")
    assert evaluation["accuracy"] == classifier.score(test.texts, test.labels)
    rows = rows_of("predict own.ctm new.csv --max-error 0.05 --min-recall 0.9 --significance 0.1")
    forced, sets = classifier.predict_forced(test.texts), classifier.predict_sets(test.texts, 0.1)
    expected = {
        "id": test.ids,
        "labels": forced.labels,
        "confidence": forced.confidence.tolist(),
        "set_size": sets.sizes.tolist(),
        "possible": sets.possible,
        "members": [[{"labels": n, "p_value": p} for n, p in members] for members in sets],
        "accepted": classifier.route(test.texts, 0.05).accepted.tolist(),
        "recall_labels": classifier.predict_labels(test.texts, 0.9),
    }
    assert {key: [row[key] for row in rows] for key in expected} == expected


@pytest.mark.parametrize("form", ["jsonl", "jsonl.gz", "csv", "tsv", "xlsx", "parquet"])
def test_every_output_form_reads_back(form, classifier):
    texts = ["refund my money", "", "parcel\nlate, é"]
    Path("in.json").write_text(json.dumps(texts))
    run(f"predict model.ctm in.json -o out.{form} --include-text --max-error 0.1")
    found = read_documents(f"out.{form}")
    assert (found.ids, found.texts) == (["1", "2", "3"], texts)
    assert found.labels == classifier.predict(texts)
    Path("none.csv").write_text("id,text\n")
    run(f"predict model.ctm none.csv -o none.{form}x --format {form.split('.')[0]}")
    assert len(read_documents(f"none.{form}x", text="id")) == 0


def test_formulas_stay_text(train):
    labels = [[f"={name}" for name in row] for row in train.labels[:300]]
    ConformalTextClassifier(random_state=0).fit(train.texts[:300], labels).save("model.ctm")
    nasty = ["=1+1", "+cmd|' /C calc'!A0", "-2+3", "@SUM(A1)", "{=A1}", "<r><t>x</t></r>", "a\x01b"]
    pd.DataFrame({"id": nasty, "text": nasty}).to_json("in.jsonl", orient="records", lines=True)
    run("predict model.ctm in.jsonl -o out.csv")
    run("predict model.ctm in.jsonl -o out.xlsx")
    with open("out.csv", newline="") as file:
        assert not any(cell.startswith(tuple("=+-@")) for row in csv.reader(file) for cell in row)
    sheet = openpyxl.load_workbook("out.xlsx").active
    assert "f" not in {cell.data_type for row in sheet.iter_rows() for cell in row}
    assert read_documents("out.xlsx").texts == nasty


@pytest.mark.parametrize(
    ("line", "code", "message"),
    [
        ("predict model.ctm new.csv -o new.csv", 1, "would change the input"),
        ("predict model.ctm new.csv -o link.csv", 1, "would change the input"),
        ("predict model.ctm new.csv -o model.ctm --json", 1, "would change the input"),
        ("train tickets.csv -o tickets.csv", 1, "would change the input"),
        ("evaluate model.ctm test.csv --report test.csv", 1, "would change the input"),
        ("predict model.ctm new.csv -o out.doc", 1, "--format"),
        ("predict model.ctm new.csv -o no/out.csv", 1, "does not exist"),
        ("predict model.ctm late-error.csv -o test.csv", 1, "line 2502"),
        ("predict new.csv new.csv", 1, "not a conformal_text model"),
        ("predict model.ctm absent.csv", 2, "does not exist"),
        ("predict model.ctm new.csv --significance 5", 2, "--significance"),
        ("train new.csv -o out.ctm", 1, "'id', 'text'. Name them with --labels"),
        ("train tickets.csv -o out.ctm --set model.nothing=1", 1, "model.C"),
        ("train tickets.csv -o out.ctm --set model.C=-1", 1, "C must be a positive"),
        ("info test.csv", 1, "not a conformal_text model"),
    ],
)
def test_a_failure_is_one_message_and_changes_no_file(desk, line, code, message):
    os.symlink("new.csv", "link.csv")
    Path("late-error.csv").write_text("id,text\n" + "1,fine\n" * 2500 + "2,one,two\n")
    before = {path: path.read_bytes() for path in desk.iterdir()}
    assert message in run(line, code).stderr
    assert {path: path.read_bytes() for path in desk.iterdir()} == before


def test_calibrate_groups_and_info():
    frame = pd.read_csv("recent.csv")
    frame.assign(team=["a", "b"] * 100).to_csv("recent.csv", index=False)
    before = load("model.ctm").predict_proba(["refund"])
    assert "--output" in run("calibrate model.ctm recent.csv", 2).stderr
    run("calibrate model.ctm recent.csv --group team -o model.ctm")
    (info,) = rows_of("info model.ctm --json")
    assert (info["calibration_documents"], info["groups"]) == (200, ["a", "b"])
    assert (load("model.ctm").predict_proba(["refund"]) == before).all()
    assert "--group" in run("predict model.ctm new.csv", 1).stderr
    assert len(rows_of("predict model.ctm recent.csv")) == 200


def test_likely_slips_are_pointed_out():
    assert "give both" in run("predict model.ctm new.csv --confidence 0.9", 2).stderr
    with pytest.warns(ConformalWarning, match="ask for 0.05"):
        run("predict model.ctm new.csv --significance 0.95")
    pd.read_csv("recent.csv").head(5).to_csv("few.csv", index=False)
    with pytest.warns(ConformalWarning, match="5 calibration documents replace 360"):
        run("calibrate model.ctm few.csv -o other.ctm")


def test_a_model_remembers_its_columns():
    for name in ("tickets.csv", "test.csv"):
        frame = pd.read_csv(name)
        parts = {"subject": frame.text.str[:30], "body": frame.text.str[30:]}
        frame.drop(columns="text").assign(**parts).to_csv(name, index=False)
    run("train tickets.csv -o model.ctm --text subject,body")
    assert rows_of("predict model.ctm test.csv") == rows_of("predict model.ctm test.csv --text 3,4")


def test_drift_is_pointed_out():
    Path("other.txt").write_text("Der Zug nach Berlin hat heute Verspätung.\n" * 60)
    with pytest.warns(ConformalWarning, match="drift is large.*run calibrate"):
        run("predict model.ctm other.txt")


def test_pipes_and_the_two_streams():
    many = b"id,text\n" + b"".join(b"%d,my parcel is late\n" % i for i in range(5000))
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([PROGRAM, "predict", "model.ctm", "-"], **pipes) as process:
        process.stdin.write(many)
        process.stdin.close()
        assert json.loads(process.stdout.readline())["labels"] == ["delivery"]
        process.stdout.close()
        assert process.stderr.read() == b"Taking text from 'text'; id from 'id'.\n"
    assert process.returncode == 0
