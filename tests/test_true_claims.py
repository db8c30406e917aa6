"""A project's status and certificate claim nothing that its table does not keep."""

import numpy as np
import pytest
from conftest import run
from test_pile import DOCUMENTS, LABELS, TRUTH, pile, until_the_audit  # noqa: F401
from test_project import arrivals, started
from test_review import reviewed

from benchmarks.working import finished, one_pile, work_through
from conformal_text import ConformalWarning, LinearText, Project, generate_documents, load

pytestmark = pytest.mark.filterwarnings("ignore::conformal_text.ConformalWarning")


def test_guesses_that_are_confirmed_unread_certify_no_bad_table():
    names = dict.fromkeys(LABELS, "")
    runs = [
        one_pile(generate_documents(600, random_state=seed), names, LinearText(), seed, unread=0.5)
        for seed in range(6)
    ]
    assert sum(run["wrong_certificate"] for run in runs) <= 1


def test_a_reviewer_who_reads_no_guess_is_found_out(pile):  # noqa: F811
    readings = work_through(pile, TRUTH, unread=1)
    found = finished(pile, TRUTH)
    assert pile.status().promise == "certified" and readings > pile.status().n_reviewed
    assert found["table_error"] <= 0.05 and found["table_recall"] >= 0.95


def test_a_stream_finds_that_reviewer_out_too(tmp_path, train):
    project = started(tmp_path, train, max_error=0.01, min_recall=0.99)
    truth = arrivals(project, 1500, 1)
    readings = work_through(project, truth, unread=1)
    people = project.table()[600:].query("source == 'person'")
    right = [set(row) == set(truth[id]) for id, row in zip(people.id, people.labels, strict=True)]
    assert readings > 1.2 * len(people) and np.mean(right) > 0.99


def test_audits_that_are_changed_to_the_models_answers_certify_nothing(pile):  # noqa: F811
    batch = until_the_audit(pile)
    pile.record(batch.ids, [["<b>never</b>"]] * len(batch))
    left = pile.status().work_left
    pile.record(batch.ids, [TRUTH[id] for id in batch.ids])
    assert pile.status().work_left == left > 200


def test_rows_that_were_picked_by_hand_are_not_scaled_up(pile):  # noqa: F811
    picked = [id for id in TRUTH if "refund" in TRUTH[id]][:30]
    pile.record(picked, [TRUTH[id] for id in picked])
    found = pile.counts().set_index("label").loc["refund"]
    assert np.isnan(found["count"]) and (found.low, found.high) == (30, len(TRUTH))


def test_the_certificate_names_a_language_models_answers(tmp_path):
    project = started(tmp_path, pile=True, answers=["gpt"])
    answers = {"gpt": [";".join(labels) for labels in DOCUMENTS.labels]}
    project.add(DOCUMENTS.texts, DOCUMENTS.ids, columns=answers), work_through(project, TRUTH)
    assert "language model's answers" in " ".join(project.certificate().split())


def test_how_history_is_divided_among_files_decides_nothing(tmp_path, train, test):
    stamps = []
    for name, files in {"one": [train], "two": [train[:600], train[600:]]}.items():
        project = started(tmp_path / name)
        for file in files:
            project.add(file.texts, file.ids, file.labels, sample=True)
        project.add(test.texts), project.next(1)
        stamps.append(load(project.folder / "model.ctm").engine_.stamp)
    assert stamps[0] == stamps[1]


@pytest.fixture
def broken(tmp_path, train):
    project = started(tmp_path / "p", train)
    truth = arrivals(project, 3000, 1, lambda labels: [*labels[1:], "login"])
    while project.status().promise != "broken":
        batch = project.next(20)
        project.record(batch.ids, [truth[id] for id in batch.ids])
    return project, truth


def test_after_a_break_old_files_restart_nothing_and_the_promise_is_not_kept(broken, train):
    project, truth = broken
    filed = project.status().n_filed
    project.add(train.texts[600:], labels=train.labels[600:], sample=True), project.next(100)
    assert project.status().n_filed == filed and project.status().promise == "broken"
    work_through(project, truth, 100)
    assert project.status().promise == "incomplete"


def test_after_a_break_a_sheet_of_predict_files_nothing(broken, desk):
    filed = broken[0].status().n_filed
    reviewed("sheet.csv", generate_documents(200, random_state=3), "--triage")
    with pytest.warns(ConformalWarning, match="before a break"):
        broken[0].record_sheet("sheet.csv")
    assert broken[0].status().n_filed == filed


@pytest.mark.parametrize("weakness", ["confidence", "folds"])
def test_a_sheet_of_predict_must_be_proved_at_the_projects_confidence(desk, weakness):
    if weakness == "folds":
        run("train tickets.csv -o model.ctm --cv 3")
    flags = "--triage --confidence 0.6" if weakness == "confidence" else "--triage"
    sheet = reviewed("sheet.csv", generate_documents(200, random_state=3), flags)
    started("p").record_sheet("sheet.csv")
    assert Project("p").status().n_waiting == (sheet.action == "filed").sum() > 100


def test_retiring_a_label_marks_what_a_stream_has_filed_unless_nobody_used_it(tmp_path, train):
    project = Project.create(tmp_path, LABELS, model=LinearText(C=1), random_state=0)
    project.add(train.texts, labels=train.labels, sample=True)
    work_through(project, arrivals(project, 300, 1))
    project.relabel({"<b>never</b>": None})
    assert project.status().promise != "incomplete"
    project.relabel({"login": None})
    marked = project.table().filed_before_change == "yes"
    assert project.status().promise == "incomplete" and marked.sum() == project.status().n_filed
