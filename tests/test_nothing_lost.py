"""Under default settings a project loses no row and no verdict, and replaces no file."""

import json
import shutil
import stat
import threading

import pandas as pd
import pytest
from conftest import run
from test_project import LABELS, started
from test_review import opened

from conformal_text import ConformalWarning, LinearText, Project, generate_documents
from conformal_text._sheets.sheet import VERDICT

LONG = [f"respondent {i} has a good deal to say about the parcel" for i in range(40)]


@pytest.fixture
def pile(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return started("p", pile=True)


def test_new_people_may_say_what_earlier_ones_said(pile):
    march, june = ["Nothing", "Nothing", *LONG[:20]], ["Nothing", "All good", *LONG[19:]]
    assert [pile.add(texts) for texts in (march, june, june[::-1], march)] == [22, 23, 0, 0]
    assert pile.add(["Nothing"], columns={"at": ["Monday"]}) == 1
    assert pile.add(["Nothing"], columns={"at": ["Friday"]}) == 1
    assert pile.add(["Nothing"], columns={"at": ["Friday"]}) == 0


def test_an_export_that_has_grown_adds_only_its_new_rows(pile):
    pile.add(["Nothing", *LONG[:20]], columns={"n": range(21)})
    grown = ["Nothing", "Nothing", *LONG]
    assert pile.add(grown, columns={"n": [99, *range(41)]}) == 21
    assert sorted(pile.table().query("text == 'Nothing'").n) == ["0", "99"]
    assert pile.add(grown[1:10]) == 0
    with pytest.raises(ValueError, match="cannot tell which"):
        pile.add(["Nothing", "Something new", *LONG[:15]])


def test_missing_ids_merge_nothing(pile):
    assert pile.add(["same"] * 4, [None, float("nan"), pd.NA, None]) == 4


def test_blank_cells_wait_and_a_wrong_reading_of_them_is_mended(pile):
    pd.DataFrame({"text": LONG, "labels": ["refund", "refund", "login", ""] * 10}).to_csv(
        "part.csv", index=False
    )
    assert "not labelled yet: 10" in run("project add p part.csv").stderr
    assert pile.status().n_waiting == 10
    for blank, waiting in [("none", 0), ("waiting", 10), ("waiting", 10), ("none", 0)]:
        run(f"project add p part.csv --blank {blank}")
        assert (pile.status().n_waiting, pile.status().done) == (waiting, not waiting)
    run("project add p part.csv")
    assert pile.status().done


@pytest.mark.parametrize(
    "texts", [LONG, [f"Nothing{'.' * i}" for i in range(40)], [f"{'很' * i}好" for i in range(40)]]
)
def test_a_sheet_finds_its_documents_after_a_restore_and_a_spreadsheet(pile, texts):
    ids = [f"{i:05}" for i in range(40)]
    shutil.copytree("p", "backup")
    pile.add(texts, ids), pile.sheet("sheet.csv")
    sheet = pd.read_csv("sheet.csv")  # which drops the zeros
    sheet.assign(**{VERDICT: [LABELS[id % 8] for id in sheet.id]}).to_csv("sheet.csv", index=False)
    restored = Project("backup")
    restored.add(texts[:19:-1], ids[:19:-1])
    with pytest.raises(ValueError, match="add the later files again"):
        restored.record_sheet("sheet.csv")
    restored.add(texts, ids)
    assert restored.record_sheet("sheet.csv") == len(sheet) > 10
    people = restored.table().query("source == 'person'")
    assert [[LABELS[int(id) % 8]] for id in people.id] == list(people.labels)


def test_no_output_replaces_a_file_that_was_added(pile):
    pd.DataFrame({"text": LONG}).to_excel("comments.xlsx", index=False)
    run("project add p comments.xlsx"), shutil.copy("comments.xlsx", "moved.xlsx")
    for command in ("export", "sheet"):
        for name in ("comments.xlsx", "moved.xlsx"):
            assert "would replace it" in run(f"project {command} p -o {name}", 1).stderr
    run("project export p -o table.csv"), run("project export p -o table.csv")


def test_a_label_that_is_named_twice_changes_nothing(pile):
    assert "named twice" in run("project relabel p login=a login=b", 1).stderr
    assert pile.labels == LABELS


def test_a_colleagues_copy_replaces_nothing_unasked(pile):
    pile.add(LONG[:2], ["a", "b"]), pile.record(["a"], [["login"]])
    with pytest.warns(ConformalWarning, match="other labels for 1 document,"):
        pile.add(LONG[:2], ["a", "b"], [["refund"], ["billing"]])
    assert list(pile.table().labels) == [["login"], ["billing"]]
    assert list(pile.disagreements().labels) == [["login"], ["refund"]]
    pile.add(LONG[:2], ["a", "b"], [["refund"], ["billing"]], replace=True)
    assert list(pile.table().labels) == [["refund"], ["billing"]]


def test_answers_may_come_after_their_documents(tmp_path):
    project = started(tmp_path, pile=True, answers=["gpt"])
    project.add(LONG, columns={"team": ["north"] * 40})
    for answer in ("login", "refund"):
        assert project.add(LONG, columns={"team": ["north"] * 40, "gpt": [answer] * 40}) == 0
        assert set(project.table().gpt) == {answer}


def test_a_csv_has_one_form_of_list_and_no_formula(tmp_path):
    project = Project.create(tmp_path, ["late, lost", "rude"], pile=True, model=LinearText())
    labels = [["late, lost"], ["rude"], []]
    project.add(LONG[:3], labels=labels, columns={"=1+1": "abc"})
    project.export(tmp_path / "table.csv")
    table = opened(str(tmp_path / "table.csv"))
    assert list(table.labels.map(json.loads)) == labels and table.columns[-1] == "'=1+1"


def test_an_export_is_of_one_moment(pile):
    ids = [str(i) for i in range(5000)]
    pile.add(ids, ids, [["login"]] * 5000)
    is_over = threading.Event()

    def change_both_ends():
        while not is_over.is_set():
            for label in LABELS:
                Project("p").record([ids[0], ids[-1]], [[label]] * 2)

    colleague = threading.Thread(target=change_both_ends)
    colleague.start()
    try:
        tables = [pile.table().labels for _ in range(5)]
    finally:
        is_over.set(), colleague.join()
    assert all(labels.iloc[0] == labels.iloc[-1] for labels in tables)


def test_other_accounts_can_read_nothing(tmp_path, train):
    project = started(tmp_path / "p", train)
    project.add(generate_documents(20, random_state=3).texts), project.next(1)
    for path in (project.folder, project.folder / "project.db", project.folder / "model.ctm"):
        assert not path.stat().st_mode & (stat.S_IRWXG | stat.S_IRWXO), path


def test_a_pile_that_is_too_large_is_refused_before_its_file_is_read(pile):
    with open("huge.csv", "w") as file:
        file.write("text\n" + "a comment\n" * 202_000 + '"an unclosed quote\n')
    assert "A pile holds up to 200,000" in run("project add p huge.csv", 1).stderr
    assert pile.status().n_documents == 0


def test_a_repeated_text_finds_a_name_after_its_first_copy_was_erased(tmp_path):
    project = Project.create(tmp_path / "p", ["a"], model=LinearText())
    project.add(["ok", "ok"])
    project.remove([project.table().id[0]])
    assert project.add(["ok", "fine"]) == 2 and len(project.table()) == 3
