"""A stream, from its first document to its table."""

import json
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from conftest import rows_of, run
from test_review import opened, reviewed

from benchmarks.working import finished, work_through
from conformal_text import ConformalWarning, LinearText, Project, generate_documents, load
from conformal_text._sheets.sheet import VERDICT
from conformal_text._store.browsing import Filters
from conformal_text._web.review_queue import Judgement, ReviewQueue, Seat

pytestmark = pytest.mark.filterwarnings("ignore::conformal_text.ConformalWarning")
LABELS = sorted(set().union(*generate_documents(200).labels))


def arrivals(project, n, seed, change=lambda labels: labels):
    found = generate_documents(n, random_state=seed)
    ids = [f"{seed}-{i}" for i in range(n)]
    project.add(found.texts, ids)
    return dict(zip(ids, map(change, found.labels), strict=True))


def stored(project, query):
    with closing(sqlite3.connect(project.folder / "project.db")) as database:
        return database.execute(query).fetchall()


def started(folder, train=None, **options):
    project = Project.create(folder, LABELS, model=LinearText(C=1), random_state=0, **options)
    if train:
        project.add(train.texts[:600], labels=train.labels[:600], sample=True)
    return project


@pytest.fixture
def project(tmp_path, train):
    return started(tmp_path / "p", train)


def test_from_nothing_to_a_table_that_keeps_the_promise(tmp_path):
    project, truth, opened_by_month = started(tmp_path), {}, []
    for month in range(3):
        truth |= arrivals(project, 700, month)
        before = project.status().n_reviewed
        work_through(project, truth, 50)
        opened_by_month.append(project.status().n_reviewed - before)
    found, status, counts = finished(project, truth), project.status(), project.counts()
    assert (
        status.done
        and status.promise != "broken"
        and f"{status.n_filed:,} by the model" in status.summary
    )
    assert found["table_error"] <= 0.05 and found["table_recall"] >= 0.95
    assert opened_by_month[2] < 0.5 * opened_by_month[0]
    true = [sum(name in row for row in truth.values()) for name in counts.label]
    assert ((counts.low <= true) & (true <= counts.high)).all()
    assert np.allclose(counts["count"], true, rtol=0.25) and (counts.high < 1500).all()


def test_only_random_rows_calibrate_and_audits_are_blind(tmp_path, train):
    project = started(tmp_path)
    project.add(train.texts, labels=train.labels)
    truth = arrivals(project, 600, 1)
    first = project.next(150)
    assert all(first.audits) and not any(first.suggestions) and first.ids == project.next(150).ids
    project.record(first.ids, [truth[id] for id in first.ids])
    second = project.next(500)
    model = load(tmp_path / "model.ctm")
    assert model.engine_.n_calibration == 100 and model.engine_.n_training > 1200
    assert 0 < sum(second.audits) < len(second) < 450
    assert all(not s for s, audit in zip(second.suggestions, second.audits, strict=True) if audit)


def test_passing_over_the_hard_audits_calibrates_nothing(tmp_path):
    project = started(tmp_path)
    truth = arrivals(project, 400, 1)
    batch = project.next(400)
    project.record(batch.ids, [truth[id] if len(truth[id]) == 1 else None for id in batch.ids])
    assert project.status().n_reviewed > 200 and "skipped" in str(project.status())
    assert "cannot calibrate a model yet" in " ".join(project.status().notes)
    project.next(10)
    assert not (tmp_path / "model.ctm").exists()


def test_the_order_of_a_file_decides_nothing(tmp_path, train, test):
    batches = []
    for step in (1, -1):
        project = started(tmp_path / str(step))
        project.add(train.texts[:500][::step], labels=train.labels[:500][::step], sample=True)
        project.add(test.texts[::step])
        batches.append(project.next(30))
    assert batches[0].ids == batches[1].ids and batches[0].suggestions == batches[1].suggestions


def test_a_broken_promise_stops_filing_until_it_is_restored(project):
    def change(labels):
        return sorted(
            {name.replace("billing", "login").replace("refund", "login") for name in labels}
        )

    truth = arrivals(project, 3000, 1, change)
    while project.status().promise != "broken":
        batch = project.next(20)
        project.record(batch.ids, [truth[id] for id in batch.ids])
    assert (
        "The model has stopped labelling"
        in run(["project", "status", str(project.folder)], 3).stdout
    )
    filed = project.status().n_filed
    batch = project.next(100)
    assert project.status().n_filed == filed and any(batch.audits)
    truth |= arrivals(project, 1000, 2, change)
    work_through(project, truth, 100)
    assert project.status().promise != "broken"
    repairs = [json.loads(row[0]) for row in stored(project, "select fields from rounds")]
    assert next(facts["calibrating"] for facts in repairs if facts.get("repairs")) < 200
    assert f"labelled {filed:,} documents before the promise" in " ".join(project.status().notes)
    assert (project.table().filed_before_break == "yes").sum() == filed < project.status().n_filed


def test_bad_input_changes_nothing(project):
    project.add(["late again"], ["a"])
    before = project.table()
    for call, message in [
        (lambda: project.add(["new", "another text"], ["b", "a"]), "id 'a'"),
        (lambda: project.add(["new"], labels=[["refnud"]]), "'refnud'"),
        (lambda: project.record(["a", "z"], [[], []]), "id 'z'"),
        (lambda: project.record(["a"], [["refnud"]]), "'refnud'"),
        (lambda: project.relabel({"nothing": "x"}), "'nothing'"),
        (lambda: project.relabel(dict.fromkeys(LABELS)), "every label"),
    ]:
        with pytest.raises(ValueError, match=message):
            call()
    with pytest.raises(TypeError, match="list of names"):
        project.record(["a"], ["refund"])
    with pytest.warns(ConformalWarning, match="'moeny' have no row"):
        codebook = pd.DataFrame(
            {"label": ["money", "fee", "tax"], "parent": ["", "moeny", "MONEY"]}
        )
        labels = Project.create(project.folder / "y", codebook, model=LinearText()).labels
    assert labels == ["money", "fee", "tax", "moeny"]
    with pytest.raises(FileExistsError):
        started(project.folder)
    with pytest.raises(ValueError, match="must be 'all'"):
        started(project.folder / "x", pile=True, among="filed")
    assert project.table().equals(before)


def test_relabelling_reaches_the_table_the_model_and_a_late_sheet(project, tmp_path):
    truth = arrivals(project, 300, 1)
    project.sheet(name := str(tmp_path / "sheet.csv"))
    changes = {"billing": "money", "refund": "money", "login": "cancel", "cancel": "login"}
    changes |= {"upgrade": None}
    project.relabel(changes)
    assert set(load(project.folder / "model.ctm").classes_) == set(project.labels)
    sheet = opened(name)
    sheet.assign(**{VERDICT: ["; ".join(truth[id]) for id in sheet.id]}).to_csv(name, index=False)
    assert project.record_sheet(name) == len(sheet)
    table = project.table().set_index("id")
    for id in sheet.id:
        assert set(table.labels[id]) == {changes.get(x, x) for x in truth[id]} - {None}
    assert set().union(*table.labels) == set(project.labels)


def test_a_late_label_is_not_denied_by_old_rows(tmp_path, train):
    project = Project.create(
        tmp_path, set(LABELS) - {"login"}, model=LinearText(C=1), random_state=0
    )
    project.add(train.texts, labels=[set(row) - {"login"} for row in train.labels], sample=True)
    project.add_labels(["login"])
    truth = dict(zip(project.table().id, train.labels, strict=True)) | arrivals(project, 1500, 1)
    work_through(project, truth, 100)
    table = project.table()
    old, filed = table[: len(train)], table[table.source == "model"]
    known = [(row.id, row.labels) for row in old.itertuples() if row.unchecked_labels != ["login"]]
    assert all(set(labels) == set(truth[id]) for id, labels in known) and len(known) < 500
    assert sum("login" in row for row in old.labels) > 0.8 * sum(
        "login" in row for row in train.labels
    )
    found = [
        "login" in row
        for id, row in zip(filed.id, filed.labels, strict=True)
        if "login" in truth[id]
    ]
    assert len(found) > 20 and np.mean(found) > 0.7


def test_old_rows_that_were_picked_to_check_again_do_not_calibrate(project, train):
    project.add_labels(["new"])
    table = project.table()
    easy = table[table.labels.map(len) == 1]
    project.record(easy.id, easy.labels)
    arrivals(project, 50, 1)
    assert len(easy) > 150 and all(project.next(50).audits)
    assert not (project.folder / "model.ctm").exists()


def test_a_sheet_that_never_returns_does_not_stop_the_learning(tmp_path):
    project = started(tmp_path / "p")
    truth = arrivals(project, 1000, 1)
    project.sheet(name := str(tmp_path / "lost.csv"), 50)
    first = list(opened(name).id)
    project.sheet(name, 50)
    assert list(opened(name).id) == first
    for _ in range(6):
        batch = project.next(50)
        project.record(batch.ids, [truth[id] for id in batch.ids])
    assert project.status().n_filed > 0


def test_old_answers_that_come_again_undo_no_correction(desk):
    project = started("p")
    rows = pd.DataFrame({"id": list("abc"), "text": ["so late", "pay me back", "in pieces"]})
    rows.assign(labels=["delivery", "refund", "refund"]).to_csv("march.csv", index=False)
    rows.assign(labels=["", "refund", "login"]).to_csv("april.csv", index=False)
    run("project add p march.csv")
    project.add(["who am I"], ["d"]), project.sheet("sheet.csv")
    filled = opened("sheet.csv").assign(**{VERDICT: "login"})
    filled.to_csv("sheet.csv", index=False), filled.to_csv("sheet (1).csv", index=False)
    project.record_sheet("sheet.csv")
    project.record(["b", "d"], [["billing"], ["account"]], who="B")
    run("project add p april.csv"), project.record_sheet("sheet (1).csv")
    assert list(project.table().labels) == [["delivery"], ["billing"], ["refund"], ["account"]]


def test_rows_filed_under_a_weaker_promise_wait_for_a_person(desk):
    documents = generate_documents(200, random_state=3)
    sheet = reviewed("sheet.csv", documents, "--triage --label-error 0.3 --min-recall 0.6")
    with pytest.warns(ConformalWarning, match="weaker promise"):
        started("p").record_sheet("sheet.csv")
    assert Project("p").status().n_waiting == (sheet.action == "filed").sum() > 100


def test_a_lost_or_damaged_model_is_trained_again(project):
    arrivals(project, 100, 1), project.next(1)
    (project.folder / "model.ctm").write_bytes(b"cut short")
    again = Project(project.folder)
    arrivals(again, 200, 2), again.next(200)
    assert again.status().n_filed > 200 and load(project.folder / "model.ctm")


@pytest.mark.parametrize("form", ["xlsx", "csv"])
def test_the_commands(desk, test, form):
    pd.read_csv("new.csv").assign(team="=north", source="mail").to_csv("new.csv", index=False)
    pd.read_csv("tickets.csv").drop(columns="id").to_csv("tickets.csv", index=False)
    run("project init p --labels-of tickets.csv --model linear")
    run("project add p tickets.csv --sample"), run("project add p new.csv")
    assert "0 new documents" in run("project add p new.csv").stderr
    run(f"project sheet p -o a.{form} -n 10"), run(f"project sheet p -o b.{form}")
    truth = dict(zip(test.ids, test.labels, strict=True))
    sheets = {name: opened(name) for name in (f"a.{form}", f"b.{form}")}
    assert not set.intersection(*(set(sheet.id) for sheet in sheets.values()))
    for name, sheet in sheets.items():
        sheet[VERDICT] = ["; ".join(truth[id]) for id in sheet.id]
        sheet.loc[0, VERDICT] = "?"
        (sheet.to_excel if form == "xlsx" else sheet.to_csv)(name, index=False)
    assert "would erase" in run(f"project sheet p -o a.{form}", 1).stderr
    with pytest.warns(ConformalWarning, match="unclear"):
        assert "9 new verdicts" in run(f"project record p b.{form} a.{form} --who A").stderr
    corrected = sheet.id[1]
    Project("p").record([corrected], [[]], who="B")
    assert "0 new verdicts" in run(f"project record p b.{form} --who A").stderr
    (status,) = rows_of("project status p --json --disagreements")
    assert status["n_waiting"] == 2 and [v["who"] for v in status["disagreements"]] == ["A", "B"]

    run("project export p -o table.parquet"), run(f"project export p -o table.{form}")
    table = pd.read_parquet("table.parquet").set_index("id")
    assert list(table) == ["text", "labels", "source", "team", "input_source"]
    assert len(table.labels[corrected]) == 0 and set(table.source) == {"person", "model", "waiting"}
    assert "nothing shows" in run(f"train table.{form} -o x.ctm", 1).stderr
    assert "nothing shows" in run(f"project add p table.{form}", 1).stderr


def test_a_sheet_of_predict_brings_its_decisions(desk):
    sheet = reviewed("sheet.csv", generate_documents(600, random_state=3), "--triage")
    project = started("p")
    assert project.record_sheet("sheet.csv") == (sheet.action != "filed").sum()
    assert project.record_sheet("sheet.csv") == 0
    status = project.status()
    assert status.done and status.n_filed == (sheet.action == "filed").sum()
    assert status.notes[0] == rows_of("monitor model.ctm sheet.csv --json")[0]["message"]
    started("q").add(["late"]), Project("q").sheet("other.csv")
    with pytest.raises(ValueError, match="another project"):
        project.record_sheet("other.csv")


def test_a_document_is_found_in_either_case(tmp_path):
    project = started(tmp_path)
    project.add(["Überweisung [100%] ПРИВЕТ", "other*"], ["a", "b"])
    searches = {
        "überw": ["a"],
        "привет": ["a"],
        "[100%]": ["a"],
        "*": ["b"],
        "?": [],
        "UBERW": ["a"],
        "b": ["b", "a"],
    }
    for words, ids in searches.items():
        assert [one.id for one in project._store.browser.page(Filters(words), 0, 9)[1]] == ids


def test_status_loads_no_heavy_library(project):
    code = "import sys; from conformal_text._cli.cli import commands\n"
    code += f"commands(['project', 'status', {str(project.folder)!r}], standalone_mode=False)\n"
    code += "assert not {'numpy', 'pandas', 'sklearn', 'numba', 'torch'} & set(sys.modules)"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.returncode == 0 and "600 documents" in done.stdout, done.stderr


def test_other_databases_are_refused(project, tmp_path):
    stored(project, "pragma user_version = 99")
    with pytest.raises(ValueError, match="newer format"):
        Project(project.folder)
    Path(project.folder, "project.db").write_text(
        "not a database, though long enough to be one" * 9
    )
    with pytest.raises(ValueError, match="damaged"):
        Project(project.folder)
    with pytest.raises(FileNotFoundError, match="not a project"):
        Project(tmp_path)


@pytest.mark.parametrize("ids_first", [True, False])
def test_a_file_is_not_doubled_by_coming_with_and_without_its_ids(tmp_path, ids_first):
    project, found = Project.create(tmp_path, LABELS, model=LinearText()), generate_documents(30)
    first, second = (found.ids, None) if ids_first else (None, found.ids)
    project.add(found.texts, first)
    with pytest.raises(ValueError, match="each would be here twice"):
        project.add(found.texts, second)
    project.add(found.texts, first)
    assert project.status().n_documents == 30


def test_correcting_oneself_on_the_page_is_no_disagreement(tmp_path):
    project = Project.create(tmp_path, LABELS, model=LinearText())
    project.add(["my parcel"], ["1"])
    desk, counts = ReviewQueue(project.folder), []
    for who, label in (("A", 1), ("A", 2), ("B", 3)):
        given = Judgement("1", [label], "", False, None, label - 1, desk.store.book.fingerprint)
        desk.record(given, Seat("a tab", who))
        counts.append(project.status().n_disagreements)
    assert counts == [0, 0, 1]
