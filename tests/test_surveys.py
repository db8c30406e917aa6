"""A survey goes in whole, grows, and comes back as it was."""

import csv
import datetime

import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import pytest

from conformal_text import LinearText, Project

LABELS = ["price", "staff"]
QUESTIONS = ["What was good?", "What could be better?", "Anything else?"]
WORDS = [
    "price",
    "staff",
    "wait",
    "room",
    "food",
    "clean",
    "slow",
    "kind",
    "cheap",
    "late",
    "noise",
    "bed",
    "view",
]


def new_project(folder, labels=LABELS, **more):
    return Project.create(folder / "p", labels, pile=True, model=LinearText(), **more)


def written(path, rows):
    with open(path, "w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)
    return path


def wide_export(project, folder):
    project.export(folder / "out.csv", wide=True)
    return pd.read_csv(folder / "out.csv", dtype=str, keep_default_na=False)


def generated_survey(rng):
    """Answers are blank, short and common, or long; the cells are as awkward as real ones."""

    def answer():
        kind = rng.choice(3, p=[0.3, 0.2, 0.5])
        return ["", "Everything.", " ".join(rng.choice(WORDS, 8))][kind]

    return pd.DataFrame(
        {
            "id": f"R{i:03}",
            "region": rng.choice(["North", "Süd", "", "007"]),
            "change": rng.choice(["-0,5", "1.50", "3"]),
            "started": f"2026-03-01 10:{i:02}",
            **{question: answer() for question in QUESTIONS},
        }
        for i in range(rng.integers(12, 40))
    )


def pieces_of(survey, rng, has_ids):
    """Earlier downloads, with fewer people. With ids they also lack answers and a question."""
    for _ in range(rng.integers(3)):
        piece = survey.sample(frac=rng.uniform(0.4, 0.9), random_state=rng)
        if has_ids:
            piece.loc[rng.random(len(piece)) < 0.3, QUESTIONS[0]] = ""
            piece = piece.drop(columns=QUESTIONS[2]) if rng.random() < 0.5 else piece
        yield piece


def add(project, path, table, is_long, has_ids):
    questions = [name for name in QUESTIONS if name in table]
    if is_long:
        others = [name for name in table if name not in questions]
        table = table.melt(others, questions, "question", "answer")
    table.drop(columns=[] if has_ids else "id").to_csv(path, index=False)
    choices = {"text": "answer"} if is_long else {"questions": questions}
    project.add_file(path, id="id" if has_ids else [], **choices)


@pytest.mark.parametrize("seed", range(24))
def test_the_wide_export_is_the_last_download(tmp_path, seed):
    rng, project = np.random.default_rng(seed), new_project(tmp_path)
    survey, has_ids = generated_survey(rng), seed % 3 > 0
    pieces = list(pieces_of(survey, rng, has_ids))
    downloads = [*pieces[: 1 if not has_ids else None], survey]
    for k in rng.permutation(len(downloads)) if has_ids else range(len(downloads)):
        is_long = has_ids and rng.random() < 0.5
        add(project, tmp_path / f"{k}.csv", downloads[k], is_long, has_ids)
    expected = survey.drop(columns=[] if has_ids else "id")
    found = wide_export(project, tmp_path).sort_values("started", ignore_index=True)
    assert found[list(expected)].equals(expected.astype(str))
    assert project.status().n_documents == (survey[QUESTIONS] != "").sum().sum()


def test_long_and_wide_files_give_the_same_project(tmp_path):
    survey, tables = generated_survey(np.random.default_rng(0)), []
    for is_long in (False, True):
        project = new_project(tmp_path / str(is_long), random_state=0)
        add(project, tmp_path / "in.csv", survey, is_long, has_ids=True)
        same = project.table().query("text == 'Everything.' and question == @QUESTIONS[0]")
        project.record(same.id[:1], [["staff"]])
        project.next(1)
        tables.append(project.table().sort_values("id", ignore_index=True))
    columns = ["id", "text", "question", "respondent", "region", "labels"]
    assert tables[0][columns].equals(tables[1][columns])
    assert set(tables[0].query("source == 'person'").question) == {QUESTIONS[0]}


def test_blanks_and_named_marks_are_no_documents_but_keep_their_rows(tmp_path):
    project = new_project(tmp_path)
    rows = [["id", "Q1", "Q2"], ["a", "too dear", "-99"], ["b", "", ""], ["c", "-99", "rude"]]
    project.add_file(written(tmp_path / "s.csv", rows), questions=["Q1", "Q2"], no_answer=["-99"])
    assert sorted(project.next(9).texts) == ["rude", "too dear"]
    assert wide_export(project, tmp_path)[rows[0]].values.tolist() == rows[1:]
    assert project.remove(["c"]) == 1 and wide_export(project, tmp_path).id.tolist() == ["a", "b"]


def test_a_misspelt_question_is_refused_under_its_own_option(tmp_path):
    path = written(tmp_path / "s.csv", [["id", "Q1", "Q2"], ["a", "too dear", "rude"]])
    with pytest.raises(ValueError, match="no column 'Q3' for questions"):
        new_project(tmp_path).add_file(path, questions=["Q1", "Q3"])


def test_a_later_heading_in_another_case_is_the_same_column(tmp_path):
    project = new_project(tmp_path)
    project.add_file(written(tmp_path / "1.csv", [["id", "text", "region"], ["a", "dear", "N"]]))
    project.add_file(written(tmp_path / "2.csv", [["ID", "Text", "Region"], ["b", "rude", "S"]]))
    assert project.table().region.tolist() == ["N", "S"]


def test_labels_are_taken_question_by_question(tmp_path):
    project = new_project(tmp_path)
    rows = [["id", "Q1", "Q1 code", "Q2", "Q2 code"], ["a", "dear", "price", "rude", "staff"]]
    project.add_file(written(tmp_path / "s.csv", rows), questions=["Q1", "Q2"])
    assert project.table().labels.tolist() == [["price"], ["staff"]]


def test_a_guessed_id_that_repeats_is_asked_about(tmp_path):
    project = new_project(tmp_path)
    rows = [[f"net{i % 29}", f"my own long answer, number {i}"] for i in range(30)]
    path = written(tmp_path / "s.csv", [["Network ID", "text"], *rows])
    with pytest.raises(ValueError, match="Network ID"):
        project.add_file(path)
    project.add_file(path, id=[])
    assert len(wide_export(project, tmp_path)) == 30


def test_a_workbook_keeps_its_types(tmp_path):
    project, book = new_project(tmp_path), openpyxl.Workbook()
    row = [7, "too dear for us", datetime.datetime(2026, 3, 1, 9, 30), True, 1.25, "007"]
    book.active.append(["id", "text", "when", "done", "weight", "code"]), book.active.append(row)
    book.save(tmp_path / "s.xlsx")
    project.add_file(tmp_path / "s.xlsx")
    project.export(tmp_path / "out.xlsx", wide=True)
    found = [cell.value for cell in openpyxl.load_workbook(tmp_path / "out.xlsx").active[2]][:6]
    assert found == row and list(map(type, found)) == list(map(type, row))


def test_an_spss_file_comes_back_with_all_that_it_declared(tmp_path):
    project = new_project(tmp_path)
    table = pd.DataFrame({"id": [1.0, 2, 3], "Q2": ["dear", "rude", ""], "mood": [2.0, 9, 1]})
    value_labels = {"mood": {1: "Sad", 2: "Glad", 9: "Refused"}}
    pyreadstat.write_sav(
        table,
        tmp_path / "s.sav",
        column_labels={"Q2": "What went wrong?", "mood": "How do you feel?"},
        variable_value_labels=value_labels,
        missing_ranges={"mood": [9]},
    )
    project.add_file(tmp_path / "s.sav", text="Q2", id="id")
    project.record(["1", "2"], [["price"], []])
    assert project.table().mood.tolist() == ["Glad", "Refused", "Sad"]
    project.export(tmp_path / "out.sav", wide=True)
    found, about = pyreadstat.read_sav(tmp_path / "out.sav", user_missing=True)
    assert found[list(table)].values.tolist() == table.values.tolist()
    assert list(about.variable_value_labels["mood"].items()) == list(value_labels["mood"].items())
    assert about.missing_ranges["mood"] == [{"lo": 9, "hi": 9}]
    assert about.column_names_to_labels["Q2"] == "What went wrong?"
    assert found.price.fillna(-1).tolist() == [1, 0, -1] and about.variable_value_labels["price"]


def test_a_codebook_with_unknown_headings_is_asked_about(tmp_path):
    rows = [["Tema", "Descripción"], ["Precio", "Todo lo que trata del precio o del coste"]]
    path = written(tmp_path / "c.csv", [*rows, ["Personal", "El trato que da el personal"]])
    with pytest.raises(ValueError, match="Tema"):
        new_project(tmp_path, path)
    project = new_project(tmp_path, path, columns={"label": "Tema", "description": "Descripción"})
    assert project.labels == ["Precio", "Personal"] and project.descriptions["Precio"] == rows[1][1]


@pytest.mark.parametrize("step", [1, -1])
@pytest.mark.parametrize("second_theme", ["Money", "Returns"])
def test_a_theme_beside_a_code_is_its_parent(tmp_path, step, second_theme):
    rows = [["Theme", "Code"], ["Money", "Price"], [second_theme, "Refund"], ["People", "Staff"]]
    project = new_project(tmp_path, written(tmp_path / "c.csv", [row[::step] for row in rows]))
    project.add(["dear"], labels=[["Price"]])
    assert set(project.table().labels[0]) == {"Money", "Price"}


@pytest.mark.parametrize("cell", ["price，staff", "price، staff", "price、staff"])
def test_local_commas_separate_labels(tmp_path, cell):
    project = new_project(tmp_path)
    project.add_file(written(tmp_path / "s.csv", [["text", "labels"], ["dear and rude", cell]]))
    assert project.table().labels[0] == LABELS


def test_a_negative_code_is_a_blank_unless_the_project_holds_it_as_a_document(tmp_path):
    (path := tmp_path / "in.csv").write_text("id,text\n1,too late\n2,-99\n3,-1\n4,minus 5\n")
    new, old = (Project.create(tmp_path / name, ["late"], pile=True) for name in ("new", "old"))
    old.add(["too late", "-99"], ["1", "2"])
    new.add_file(path, text="text"), old.add_file(path, text="text")
    assert list(new.table().source) == ["waiting", "blank", "blank", "waiting"]
    assert list(old.table().source) == ["waiting"] * 4
