"""Whatever people do to a sheet, their work is used or refused by row, and never lost."""

import shutil
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from conftest import ROOT, rows_of, run
from test_review import opened, reviewed

from conformal_text import ConformalWarning, generate_documents, read_documents
from conformal_text._sheets.returned import labelled_files
from conformal_text._sheets.sheet import VERDICT
from conformal_text._tables.reading import Reader

pytestmark = [
    pytest.mark.usefixtures("desk"),
    pytest.mark.filterwarnings("ignore::conformal_text.ConformalWarning"),
]
STRICT = "--triage --label-error 0.02 --min-recall 0.98"


@pytest.fixture
def sheet(desk):
    return reviewed("sheet.csv", generate_documents(500, random_state=3), STRICT)


def verdicts(name):
    found = read_documents(name)
    return {id: sorted(labels) for id, labels in zip(found.ids, found.labels, strict=True)}


def audited(line):
    return sum(
        row["audited"]
        for row in rows_of(f"monitor model.ctm {line} --json")[0]["risks"][0]["sheets"]
    )


@pytest.mark.parametrize("name", ["sheet.csv", "sheet.xlsx"])
def test_a_filled_sheet_is_never_replaced(name, test):
    line = f"predict model.ctm new.csv -o {name} --triage --audit 0.1"
    run(line), run(line)
    reviewed(name, test)
    before = Path(name).read_bytes()
    assert "would erase" in run(line, 1).stderr
    assert "would erase" in run(f"train tickets.csv -o {name}", 1).stderr
    assert Path(name).read_bytes() == before


def test_plain_slips_are_read_and_the_rest_refused_by_row(sheet):
    has_one = sheet.proposed.str.fullmatch(r"\w+") & (sheet.proposed != "login")
    rows = sheet.index[(sheet.action == "check") & has_one]
    typed = ["yes", "ok; Login", "+login", "LOGIN cancel", "n/a", "-", "?"]
    sheet.loc[rows[:7], VERDICT] = typed
    sheet.to_csv("slips.csv", index=False)
    with pytest.warns(ConformalWarning, match="refused: 3") as said:
        found = verdicts("slips.csv")
    ids, shown = list(sheet.id[rows]), list(sheet.proposed[rows])
    expected = [[shown[0]], sorted([shown[1], "login"]), sorted([shown[2], "login"])]
    assert [found[id] for id in ids[:4]] == [*expected, ["cancel", "login"]]
    assert not set(ids[4:7]) & set(found) and len(found) == len(verdicts("sheet.csv")) - 3
    assert all(f"line {row + 2} " in str(said[0].message) for row in rows[4:7])


def test_corrections_typed_into_proposed_count(sheet):
    moved = ~sheet[VERDICT].isin(["", "OK"])
    sheet.loc[moved, "proposed"], sheet.loc[moved, VERDICT] = sheet[VERDICT][moved], ""
    sheet.to_csv("moved.csv", index=False)
    assert moved.sum() > 100 and verdicts("moved.csv") == verdicts("sheet.csv")


@pytest.mark.parametrize("remark", ["ok thanks", "billing?", "not billing", "billing/login"])
def test_a_remark_never_becomes_a_label(sheet, remark):
    sheet.loc[0, VERDICT] = remark
    sheet.to_csv("remark.csv", index=False)
    with pytest.warns(ConformalWarning, match="refused: 1"):
        assert sheet.id[0] not in verdicts("remark.csv")


def test_labels_typed_among_the_suggestions_are_not_erased(sheet):
    sheet.assign(**{VERDICT: "", "or_perhaps": "billing; login"}).to_csv("in.csv", index=False)
    assert "would erase" in run("predict model.ctm new.csv -o in.csv --triage", 1).stderr


def test_a_run_without_ids_adds_no_audits(desk, test):
    pd.read_csv("new.csv").drop(columns="id").to_csv("bare.csv", index=False)
    truth = dict(zip(test.texts, map("; ".join, test.labels), strict=True))
    for name in ("new", "bare"):
        run(f"predict model.ctm {name}.csv -o {name}-sheet.csv --triage --audit 1")
        rows = pd.read_csv(f"{name}-sheet.csv")
        rows.assign(**{VERDICT: rows.text.map(truth)}).to_csv(f"{name}-sheet.csv", index=False)
    assert audited("new-sheet.csv bare-sheet.csv") == audited("new-sheet.csv") == len(test)


def test_every_tab_is_read_and_the_labels_are_listed(sheet):
    with pd.ExcelWriter("split.xlsx", engine="openpyxl") as book:
        pd.DataFrame({"text": ["instructions"]}).to_excel(book, sheet_name="read me", index=False)
        sheet[:200].to_excel(book, sheet_name="first", index=False)
        sheet[200:].iloc[:, ::-1].to_excel(book, sheet_name="second", index=False)
    assert verdicts("split.xlsx") == verdicts("sheet.csv")
    run("predict model.ctm new.csv -o out.xlsx --triage --audit 0.1")
    assert ("refund", None) in openpyxl.load_workbook("out.xlsx")["labels"].values


def test_a_sheet_that_was_sorted_without_its_records_is_mended(sheet):
    sheet.sort_values("text").assign(record=list(sheet.record)).to_csv("sorted.csv", index=False)
    with pytest.warns(ConformalWarning, match="sorted without its hidden column"):
        (mended,) = rows_of("monitor model.ctm sorted.csv --json")
    (whole,) = rows_of("monitor model.ctm sheet.csv --json")
    assert mended["risks"][0]["sheets"][0] | {"sheet": ""} == whole["risks"][0]["sheets"][0] | {
        "sheet": ""
    }


def test_copies_count_once_and_their_order_decides_nothing(sheet):
    n = audited("sheet.csv")
    sheet.drop(columns="id").to_csv("no_ids.csv", index=False)
    again = reviewed("again.csv", generate_documents(500, random_state=3), STRICT, audit=0.31)
    assert audited("sheet.csv no_ids.csv") == n
    both = ((sheet.action == "audit") | (again.action == "audit")).sum()
    assert audited("again.csv sheet.csv") == both
    (info,) = rows_of("calibrate model.ctm sheet.csv no_ids.csv again.csv -o x.ctm --json")
    assert info["calibration_documents"] == both

    sheet.replace({VERDICT: {"billing": "login"}}).to_csv("other.csv", index=False)
    with pytest.warns(ConformalWarning, match="disagree"):
        first = rows_of("monitor model.ctm sheet.csv other.csv --json")
    assert first == rows_of("monitor model.ctm other.csv sheet.csv --json")
    assert audited("sheet.csv other.csv") < n


def test_deleting_the_hard_audits_does_not_clear_a_model():
    changed = generate_documents(900, random_state=4)
    hard = np.array(["billing" in row for row in changed.labels])
    changed.labels = [[name.replace("billing", "login") for name in r] for r in changed.labels]
    sheet = reviewed("sheet.csv", changed, "--triage")
    run("monitor model.ctm sheet.csv", 3)
    sheet[~hard].to_csv("sheet.csv", index=False)
    with pytest.warns(ConformalWarning, match="audit rows have no labels"):
        assert rows_of("monitor model.ctm sheet.csv --json")[0]["status"] == "incomplete"


def test_missed_labels_alone_break_the_promise():
    changed = generate_documents(900, random_state=4)
    changed.labels = [sorted({*row, "cancel"}) for row in changed.labels]
    reviewed("sheet.csv", changed, "--triage")
    assert "5% missed labels is broken" in run("monitor model.ctm sheet.csv", 3).stdout


@pytest.mark.parametrize("name", ["labels.xlsx", "documents.csv"])
def test_sheets_of_the_second_release_still_open(name):
    shutil.copy(ROOT / "tests/sheets" / name, name)
    shutil.copy(ROOT / "tests/models/v2/linear.ctm", "model.ctm")
    sheet = opened(name)
    assert len(verdicts(name)) == (sheet.action != "filed").sum() > 20
    assert audited(name) == (sheet.action == "audit").sum()
    run("project init p --labels-of tickets.csv --model linear")
    assert f"{len(verdicts(name))} new verdicts" in run(f"project record p {name}").stderr
    sheet.sort_values("text").assign(record=list(sheet.record)).to_csv("sorted.csv", index=False)
    assert "sorted without" in run("monitor model.ctm sorted.csv", 1).stderr


def test_project_sheets_with_no_keys_keep_their_rows_apart():
    paths = []
    for run_number, stage in enumerate(("pile", "sheet_out"), 1):
        text = (ROOT / f"tests/projects/v1/{stage}/sheet.csv").read_text(encoding="utf-8")
        paths.append(f"{stage}.csv")
        Path(paths[-1]).write_text(text.replace(" run 1 ", f" run {run_number} "), encoding="utf-8")
    files = labelled_files(paths, Reader()).files
    assert [sum(row.labels is not None for row in rows) for rows in files] == [3, 20]
