"""A codebook that changes, a second coder, answers that repeat, and respondents who withdraw."""

import json
from collections import Counter

import krippendorff
import numpy as np
import pandas as pd
import pytest
from conftest import run, write_csv
from test_pile import DOCUMENTS, LABELS, TRUTH, pile  # noqa: F401

from benchmarks.coders import late_labels
from benchmarks.working import finished, judged, new_pile, work_through
from conformal_text import LinearText, Project, generate_documents
from conformal_text._sheets.sheet import OTHERS, VERDICT
from scripts.make_fixtures import tiny_encoder

pytestmark = pytest.mark.filterwarnings("ignore::conformal_text.ConformalWarning")
NAMES = dict.fromkeys(LABELS[:-1], "")


def started(folder, labels=NAMES, **options):
    return Project.create(
        folder, labels, **{"pile": True, "model": LinearText(), "random_state": 0} | options
    )


def test_labels_that_come_late_are_covered_on_every_row():
    runs = [late_labels(DOCUMENTS, NAMES, seed, n_late=2, after=120) for seed in range(3)]
    assert all(run["table_recall"] >= 0.95 and run["table_error"] <= 0.05 for run in runs)
    assert np.mean([run["covered"] for run in runs]) >= 0.85


def test_earlier_rows_are_asked_only_the_new_question(tmp_path):
    project = started(tmp_path, [name for name in NAMES if name != "refund"])
    project.add(DOCUMENTS.texts, DOCUMENTS.ids)
    work_through(project, TRUTH, most=100)
    project.add_labels({"refund": "wants the money back"}), project.check_new_labels()
    batch = project.next(10)
    assert batch.questions == [["refund"]] * 10 and not any(batch.suggestions)
    assert np.mean(["refund" in TRUTH[id] for id in batch.ids]) > 0.7
    project.record(batch.ids, [["refund"] if "refund" in TRUTH[id] else [] for id in batch.ids])
    labels = project.table().set_index("id").labels
    assert all(set(labels[id]) == set(TRUTH[id]) for id in batch.ids)


@pytest.mark.parametrize("channel", ["python", "sheet", "sheet of 0.2.0"])
def test_a_models_row_is_checked_whole_when_a_label_comes_late(tmp_path, channel):
    known = [name for name in NAMES if name != "refund"]
    project = started(tmp_path / "p", known, pile=False, max_error=0.2, min_recall=0.8)
    project.add(DOCUMENTS.texts, DOCUMENTS.ids)
    work_through(project, TRUTH)
    filed = project.table().query("source == 'model'").set_index("id").labels
    project.add_labels({"refund": "wants the money back"}), project.check_new_labels()
    batch = project.next(500)
    places = [k for k, id in enumerate(batch.ids) if id in filed.index]
    assert len(places) > 5
    for k in places:
        assert batch.suggestions[k] == filed[batch.ids[k]]
        assert batch.others[k] == ["refund"] and not batch.questions[k]
    ids = [batch.ids[k] for k in places]
    if channel == "python":
        project.record(ids, [["refund"]] * len(ids))
    elif channel == "sheet of 0.2.0":  # which asked only about the new label
        why = "does it also have refund? Type ok if not, or +refund"
        found = answered_by_sheet(project, tmp_path / "sheet.csv", ids, "refund", why=why)
        assert found == [{*filed[id], "refund"} for id in ids]
        return
    else:
        project.sheet(path := tmp_path / "sheet.csv", 500)
        sheet = pd.read_csv(path, dtype=str, keep_default_na=False)
        assert path.read_text("utf-8").count("are to be checked, and it may also") == len(ids)
        sheet[VERDICT] = ["refund" if id in ids else "" for id in sheet.id]
        sheet.to_csv(path, index=False), project.record_sheet(path)
    rows = project.table().set_index("id").loc[ids]
    assert list(rows.labels) == [["refund"]] * len(ids) and set(rows.source) == {"person"}


def test_a_sheet_from_before_the_labels_teaches_the_model_no_nonsense(tmp_path):
    project = started(tmp_path / "p", ())
    project.add(DOCUMENTS.texts, DOCUMENTS.ids)
    with pytest.raises(ValueError, match="needs labels"):
        project.sheet(tmp_path / "sheet.csv")
    project.add_labels(["other"]), project.sheet(tmp_path / "sheet.csv"), project.add_labels(NAMES)
    sheet = pd.read_csv(tmp_path / "sheet.csv", dtype=str)
    sheet[VERDICT] = ["; ".join(TRUTH[id]) or "none" for id in sheet.id]
    sheet.to_csv(tmp_path / "sheet.csv", index=False)
    project.record_sheet(tmp_path / "sheet.csv"), project.finish(60), work_through(project, TRUTH)
    assert finished(project, TRUTH)["table_error"] < 0.2 and project.status().certified_error < 0.5


def test_a_split_rereads_only_the_old_labels_rows(tmp_path):
    money = {"refund": "money", "billing": "money"}
    coarse = {id: sorted({money.get(name, name) for name in row}) for id, row in TRUTH.items()}
    project = started(tmp_path, sorted(set().union(*coarse.values())))
    project.add(DOCUMENTS.texts, DOCUMENTS.ids)
    work_through(project, coarse, most=100)
    had = {row.id for row in project.table().itertuples() if "money" in row.labels}
    project.split("money", ["refund", "billing"])
    batch = project.next(200)
    assert {id for id, asked in zip(batch.ids, batch.questions, strict=True) if asked} == had
    work_through(project, TRUTH)
    assert project.status().done and finished(project, TRUTH)["table_recall"] >= 0.95


@pytest.mark.parametrize("is_pile", [True, False])
def test_a_project_can_start_with_no_labels(tmp_path, is_pile):
    project = started(tmp_path, (), pile=is_pile)
    project.add(DOCUMENTS.texts[:400], DOCUMENTS.ids[:400])
    assert len(project.next(5)) == 5 and len(project.counts()) == 0
    project.add_labels(NAMES), project.describe({"login": "cannot get in"})
    work_through(project, TRUTH)
    assert project.status().done and finished(project, TRUTH)["table_recall"] >= 0.95


@pytest.mark.parametrize("is_pile", [True, False])
def test_some_labels_and_words_always_go_to_a_person(tmp_path, is_pile):
    project = started(tmp_path, pile=is_pile, max_error=0.2, min_recall=0.8)
    project.add(DOCUMENTS.texts, DOCUMENTS.ids), project.always_review(["login"], ["CRACKED"])
    work_through(project, TRUTH)
    filed = project.table().query("source == 'model'")
    assert len(filed) > 100 and not filed.text.str.contains("cracked").any()
    assert not any("login" in row for row in filed.labels)


def test_a_second_opinion_replaces_nothing_and_alpha_is_krippendorffs(pile):  # noqa: F811
    batch, rng = pile.agreement_sample(200), np.random.default_rng(0)
    assert not any(batch.suggestions) and not any(batch.others)
    second = [[x for x in NAMES if (x in TRUTH[id]) != (rng.random() < 0.04)] for id in batch.ids]
    pile.record(batch.ids[:100], second[:100], who="second", second=True)
    pile.record(batch.ids, [TRUTH[id] for id in batch.ids], who="first")
    pile.record(batch.ids[100:], second[100:], who="second", second=True)
    found, labels = pile.agreement(), pile.table().set_index("id").labels
    assert found.n == 200 and all(set(labels[id]) == set(TRUTH[id]) for id in batch.ids)
    pairs = [(set(TRUTH[id]), set(row)) for id, row in zip(batch.ids, second, strict=True)]
    assert found.error == sum(len(b - a) for a, b in pairs) / sum(len(b) for _, b in pairs)
    assert found.recall == pytest.approx(np.mean([len(a & b) / len(a) for a, b in pairs if a]))
    for name, alpha in found.labels.set_index("label").alpha[list(NAMES)].items():
        answers = np.array([[name in a, name in b] for a, b in pairs], int).T
        assert alpha == pytest.approx(krippendorff.alpha(answers, level_of_measurement="nominal"))
    assert pile.status().n_disagreements == sum(a != b for a, b in pairs)
    with pytest.raises(ValueError, match="not in the sample"):
        pile.record([next(id for id in TRUTH if id not in batch.ids)], [[]], second=True)


def test_agreement_and_the_codebook_by_commands(desk):
    write_csv("pile.csv", DOCUMENTS, labelled=False)
    run("project init p --pile --model linear"), run("project add p pile.csv")
    run(["project", "relabel", "p", *(f"--add={name}" for name in NAMES)])
    run("project agreement-sample p -n 30 -o both.csv")
    sheet = pd.read_csv("both.csv", dtype=str)
    for who, size in (("first", 9), ("second", 1)):
        typed = ["; ".join(TRUTH[id][:size]) or "none" for id in sheet.id]
        sheet.assign(**{VERDICT: typed}).to_csv(f"{who}.csv", index=False)
    run("project record p first.csv --who A"), run("project record p second.csv --who B --second")
    found = json.loads(run("project agreement p --json").stdout)
    assert (found["n"], found["error"]) == (30, 0) and found["recall"] < 1
    assert "set-limits" in run("project agreement p").stdout
    assert "login: cannot get in" in run("project describe p 'login=cannot get in'").stdout
    run("project split p login password locked"), run("project always-review p --word broken")
    assert {"password", "locked"} < set(Project("p").labels)


def test_an_answer_is_read_once_or_twice_if_common_and_counted_for_everyone(tmp_path):
    rows = np.random.default_rng(0).zipf(1.3, 1500) % 600
    project = started(tmp_path)
    project.add(
        [DOCUMENTS.texts[i].upper() if k % 2 else DOCUMENTS.texts[i] for k, i in enumerate(rows)],
        range(1500),
    )
    truth, read = {str(k): DOCUMENTS.labels[i] for k, i in enumerate(rows)}, []
    while batch := project.next(20):
        cards = zip(batch.ids, batch.texts, batch.audits, strict=True)
        read += [(text.lower(), is_audit) for _, text, is_audit in cards]
        project.record(batch.ids, [truth[id] for id in batch.ids])
    sizes = Counter(DOCUMENTS.texts[i] for i in rows)
    again = {text for (text, _), n in Counter(read).items() if n > 1}
    assert max(Counter(text for text, _ in read).values()) == 2
    assert all(sizes[text] >= 5 for text in again)
    assert finished(project, truth)["table_recall"] >= 0.95
    counts = project.counts()
    true = np.array([sum(name in row for row in truth.values()) for name in counts.label])
    assert np.mean((counts.low <= true) & (true <= counts.high)) >= 0.85


def test_questions_are_context_and_come_back_side_by_side(tmp_path):
    survey = {"id": ["1", "2"], "What was good?": ["Nothing", "Nothing"], "age": ["30", "40"]}
    pd.DataFrame(survey | {"What was bad?": ["Nothing", ""]}).to_csv(
        tmp_path / "in.csv", index=False
    )
    project = started(tmp_path / "p", ["unhappy", "happy"])
    project.add_file(tmp_path / "in.csv", questions=["What was good?", "What was bad?"])
    batch = project.next(9)
    assert sorted(own["question"] for own in batch.context) == ["What was bad?", "What was good?"]
    project.record(
        batch.ids, [["unhappy" if "good" in own["question"] else "happy"] for own in batch.context]
    )
    project.export(tmp_path / "out.csv", wide=True)
    wide = pd.read_csv(tmp_path / "out.csv", dtype=str, keep_default_na=False)
    assert list(wide.columns[:4]) == [*survey, "What was bad?"] and len(wide) == 2
    ticked = [name for name in wide.columns[4:] if wide[name][0] == "1"]
    assert [("good" in name, "unhappy" in name) for name in ticked] == [
        (True, True),
        (False, False),
    ]
    assert project.remove(["1"]) == 2 and project.table().labels.tolist() == [["unhappy"]]


@pytest.mark.parametrize("is_pile", [True, False])
def test_no_byte_of_an_erased_respondent_stays(tmp_path, is_pile):
    from conformal_text import DescribedText

    model = DescribedText(tiny_encoder(str(tmp_path / "encoder"))) if is_pile else LinearText()
    project = started(tmp_path / "p", pile=is_pile, model=model, max_error=0.2, min_recall=0.8)
    secret, others = "zyxwvut", DOCUMENTS[:400]
    project.add(
        [f"{secret} refund {k}" for k in range(3)],
        [f"{secret}{k}" for k in range(3)],
        [["refund"]] * 3,
        columns={"name": [secret] * 3},
    )
    project.add(others.texts, others.ids), work_through(project, TRUTH)
    files = sorted(project.folder.iterdir())
    assert {"vectors.db", "model.ctm"} & {path.name for path in files}
    assert project.remove([f"{secret}{k}" for k in range(3)]) == 3
    assert {path.name for path in project.folder.iterdir()} <= {"project.db", ".lock"}
    assert secret.encode() not in (project.folder / "project.db").read_bytes()
    assert project.status().promise != "certified"
    work_through(project, TRUTH)
    assert project.status().done and project.table().id.tolist() == others.ids


def test_a_file_that_was_added_by_mistake_is_erased(desk):
    run("project init p --labels-of tickets.csv --model linear"), run("project add p tickets.csv")
    pd.DataFrame({"text": ["not for us", "nor this"]}).to_csv("wrong.csv", index=False)
    run("project add p wrong.csv")
    assert "tickets.csv" in run("project remove p --file other.csv", 1).stderr
    assert "Erased 2" in run("project remove p --file wrong.csv").stderr
    assert Project("p").status().n_documents == 1200
    assert "2 new documents" in run("project add p wrong.csv").stderr


def test_last_years_verdicts_only_train(pile, tmp_path):  # noqa: F811
    work_through(pile, TRUTH)
    wave = generate_documents(600, random_state=9)
    taught, truth = new_pile(tmp_path / "wave", wave, (), LinearText(), 0, 0.05, learn_from=pile)
    assert any(taught.next(5).suggestions) and taught.status().n_reviewed == 0
    work_through(taught, truth)
    assert not judged(taught, truth)["wrong_certificate"] and "earlier project" in " ".join(
        taught.certificate().split()
    )
    project = started(tmp_path / "stream", (), pile=False, learn_from=pile.folder)
    project.add(wave.texts)
    assert project.labels == LABELS and project.status().n_reviewed == 0
    assert all(project.next(50).audits) and len(project.table()) == 600


def answered_by_sheet(project, path, ids, typed, **cells):
    """The labels of the rows `ids`, once a sheet with these cells is recorded."""
    project.sheet(path, 500)
    sheet = pd.read_csv(path, dtype=str, keep_default_na=False)
    assert set(ids) <= set(sheet.id)
    sheet[VERDICT] = [typed if id in ids else "" for id in sheet.id]
    sheet.assign(**cells).to_csv(path, index=False), project.record_sheet(path)
    return [set(labels) for labels in project.table().set_index("id").labels[ids]]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("-Other; +refund", {"refund"}),
        ("-Other", set()),
        ("+refund", {"Other", "refund"}),
        ("refund", {"Other", "refund"}),
        ("none", {"Other"}),
        ("ok", {"Other"}),
        ("login", {"login"}),
    ],
)
def test_a_sheets_question_can_drop_the_only_label(tmp_path, typed, meant):
    project = started(tmp_path / "p", ["login", "Other"])
    project.add(["I want my money back"], ["a"], [["Other"]])
    project.add_labels(["refund"]), project.check_new_labels()
    assert answered_by_sheet(project, tmp_path / "sheet.csv", ["a"], typed) == [meant]
    assert project.record_sheet(tmp_path / "sheet.csv") == 0


@pytest.mark.parametrize("column", ["why", OTHERS])
def test_a_question_is_still_answered_in_a_sheet_that_lost_a_column(tmp_path, column):
    project, path = started(tmp_path / "p", ["login", "Other"]), tmp_path / "sheet.csv"
    project.add(["I want my money back"], ["a"], [["Other"]])
    project.add_labels(["refund"]), project.check_new_labels(), project.sheet(path)
    sheet = pd.read_csv(path, dtype=str).drop(columns=column)
    sheet.assign(**{VERDICT: "refund"}).to_csv(path, index=False), project.record_sheet(path)
    assert set(project.table().labels[0]) == {"Other", "refund"}
