"""Every row of a file is a document or is left out by name, and every cell comes back."""

import csv
import json
import random

import pandas as pd
import pyreadstat
import pytest
from conftest import run
from test_reading import as_csv, as_xlsx
from test_review import opened

from conformal_text import ConformalWarning, LinearText, Project, read_documents
from conformal_text._sheets.sheet import VERDICT

pytestmark = pytest.mark.filterwarnings("ignore::conformal_text.ConformalWarning")
LABELS = ["Price", "Staff", "Queue (long)"]
AWKWARD = [
    *("text", "id", "labels", "question", "tweet", "Bus", "Other", "Open-Ended Response", "NA"),
    *(
        "007",
        "1.10",
        "1234567890123456789",
        "a, b",
        "a; b",
        'said "no"',
        "two\nlines",
        "é 很",
        "Yes",
    ),
]


def labelled_by(style, labels):
    """The label columns of one row."""
    if style == "flags":
        return {name: str(int(name in labels)) for name in LABELS}
    if style == "numbers":
        codes = [str(LABELS.index(name) + 1) for name in labels]
        return {f"Code {k}": code for k, code in enumerate([*codes, "", "", ""][:3], 1)}
    return {"labels": "; ".join(labels)} if style == "list" else {}


def write(path, header, rows, rng):
    """Returns the rows that are no documents, by their kind."""
    frame, extra = pd.DataFrame(rows, columns=header), {}
    if path.suffix in (".csv", ".tsv", ".xlsx"):
        lines = [header, *rows]
        if rng.random() < 0.5:
            lines.insert(rng.randrange(2, len(lines)), [""] * len(header))
            extra["empty"] = 1
        if rng.random() < 0.5:
            lines.insert(0, ["Customer survey"])
            extra["above the header"] = 1
        mark = "\t" if path.suffix == ".tsv" else rng.choice(",;")
        content = (
            as_xlsx(lines) if path.suffix == ".xlsx" else as_csv(lines, delimiter=mark).encode()
        )
        path.write_bytes(content)
    elif path.suffix == ".jsonl":
        frame.to_json(path, orient="records", lines=True)
    elif path.suffix == ".json":
        path.write_text(json.dumps(frame.to_dict("records")))
    elif path.suffix == ".parquet":
        frame.to_parquet(path)
    else:
        (pyreadstat.write_sav if path.suffix == ".sav" else pyreadstat.write_dta)(frame, str(path))
    return extra


@pytest.mark.parametrize("form", ["csv", "tsv", "xlsx", "jsonl", "json", "parquet", "sav", "dta"])
def test_random_tables_come_back_whole(tmp_path, form):
    codebook = pd.DataFrame({"Code": [1, 2, 3], "Label": LABELS})
    for seed in range(15):
        rng = random.Random(f"{form} {seed}")
        styles = ["none", "list", *([] if form in ("sav", "dta") else ["flags", "numbers"])]
        style, own = rng.choice(styles), ["Bus", "Other", "kind"]
        own += ["Other"] if form in ("csv", "tsv", "xlsx") else []
        truth = [rng.sample(LABELS, rng.randrange(1, 3)) for _ in range(rng.randrange(3, 12))]
        rows = [
            [
                f"{10**18 + i}",
                rng.choice(AWKWARD),
                *rng.choices([*AWKWARD, ""], k=len(own)),
                *labelled_by(style, labels).values(),
            ]
            for i, labels in enumerate(truth)
        ]
        header = ["id", "text", *own, *labelled_by(style, [])]
        order = rng.sample(range(len(header)), len(header))
        header, *rows = ([row[j] for j in order] for row in (header, *rows))
        extra = write(path := tmp_path / f"{seed}.{form}", header, rows, rng)

        project = Project.create(tmp_path / str(seed), codebook, pile=True, model=LinearText())
        layout = project.add_file(path)
        assert (layout.n_documents, layout.left_out) == (len(rows), extra), seed
        project.export(tmp_path / "wide.csv", wide=True)
        with open(tmp_path / "wide.csv", newline="", encoding="utf-8") as file:
            found = list(csv.reader(file))
        assert [row[: len(header)] for row in found] == [header, *rows], seed
        flags = [[str(int(name in labels)) for name in LABELS] + ["person"] for labels in truth]
        expected = [["", "", "", "waiting"]] * len(rows) if style == "none" else flags
        assert [row[len(header) :] for row in found[1:]] == expected, seed


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Project.create("p", LABELS, pile=True, model=LinearText())


def test_a_wide_table_has_no_zero_where_nobody_looked(project):
    project.add(["dear", "rude"], ["1", "2"], [["Price"], None], columns={"stars": ["5", "007"]})
    project.add_labels(["Parking"])
    run("project export p -o wide.xlsx --wide"), run("project export p -o wide.parquet --wide")
    for table in (pd.read_excel("wide.xlsx", dtype=object), pd.read_parquet("wide.parquet")):
        assert list(table) == ["id", "text", "stars", *LABELS, "Parking", "source"]
        assert table.Price[0] == 1 and table.Staff[0] == 0 and table.stars[1] == "007"
        assert table.Parking.isna().all() and table.loc[1, LABELS].isna().all()


def test_the_exports_of_survey_tools(project, tmp_path):
    monkey = (
        "Respondent ID,How do you travel?,,What could be better?\n,Bus,Tram,Open-Ended Response\n"
        "1,Bus,Tram,The seats are often wet\n2,,Tram,Fares keep on rising\n"
    )
    (tmp_path / "monkey.csv").write_text(monkey)
    layout = project.add_file("monkey.csv")
    assert (layout.text, layout.id) == (["What could be better?"], ["Respondent ID"])
    assert (layout.n_documents, layout.left_out) == (2, {"further header": 1})
    assert len(read_documents("monkey.csv", text=4, header_row=1)) == 3


def test_value_labels_are_read(tmp_path):
    frame = pd.DataFrame({"text": ["too dear", "so rude"], "labels": [1.0, 2.0]})
    names = {"labels": {1: "Price", 2: "Staff"}}
    pyreadstat.write_sav(frame, str(tmp_path / "a.sav"), variable_value_labels=names)
    assert read_documents(tmp_path / "a.sav").labels == [["Price"], ["Staff"]]


def test_labels_in_an_unfamiliar_column_are_pointed_out_and_not_taken(project):
    pd.DataFrame({"text": ["too dear"], "gpt": ["Price"]}).to_csv("a.csv", index=False)
    layout = project.add_file("a.csv")
    assert (layout.labels, layout.may_be_labels) == ([], ["gpt"]) and "labels=" in str(layout)


@pytest.mark.parametrize("text", ["too dear", "太贵"])
def test_long_ids_survive_a_spreadsheet(project, tmp_path, text):
    ids = [10**18 + 1, 10**18 + 2]
    project.add([text, f"{text}!"], ids), project.sheet("sheet.csv")
    sheet = opened("sheet.csv")
    sheet[VERDICT] = [LABELS[int(id) % 3] for id in sheet.id]
    sheet.assign(id="1.00000E+18").to_csv("sheet.csv", index=False)
    project.record_sheet("sheet.csv")
    assert list(project.table().labels) == [[LABELS[id % 3]] for id in ids]
    sheet.assign(id="1.00000E+18")[["id", "text"]].to_csv("rounded.csv", index=False)
    with pytest.raises(ValueError, match="rounded away"):
        project.add_file("rounded.csv")


def test_an_empty_sheet_is_not_recorded_in_silence(project, tmp_path):
    project.add(["too dear"]), project.sheet("sheet.csv")
    with pytest.warns(ConformalWarning, match="No row"):
        project.record_sheet("sheet.csv")
    (tmp_path / "sheet.csv").write_text("")
    with pytest.raises(ValueError, match="no rows"):
        project.record_sheet("sheet.csv")


REFI_QDA = """<?xml version="1.0"?><CodeBook xmlns="urn:QDA-XML:codebook:1.0"><Codes>
<Code name="Cost"><Code name="Fares"><Description>tickets</Description></Code></Code>
</Codes></CodeBook>"""


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.qdc", REFI_QDA),
        ("a.csv", "Code,Subcode,Definition\nCost,Fares,tickets\n"),
        ("a.csv", "Number,Code Name,Parent,Code Description\n1,Cost,,\n2,Fares,COST,tickets\n"),
    ],
    ids=["REFI-QDA", "sub-codes", "numbers"],
)
def test_codebooks(tmp_path, name, content):
    (tmp_path / name).write_text(content)
    book = Project.create(tmp_path / "p", tmp_path / name, model=LinearText())._store.book
    assert book.descriptions() == {"Cost": "", "Fares": "tickets"}
    assert book.names(book.ancestors(book.numbers["Fares"])) == ["Cost"]


def test_a_codebook_in_a_tab_and_ones_that_are_no_tables(project, tmp_path):
    with pd.ExcelWriter("survey.xlsx") as book:
        pd.DataFrame({"id": [1], "text": ["dear"]}).to_excel(book, sheet_name="data", index=False)
        pd.DataFrame({"Code Name": LABELS}).to_excel(book, sheet_name="codes", index=False)
    assert "--sheet" in run("project init q --labels survey.xlsx --model linear", 1).stderr
    run("project init q --labels survey.xlsx --sheet codes --model linear")
    assert Project("q").labels == LABELS
    for name, content in {"a.yaml": "codes:\n  - Price\n", "a.txt": "<?xml ?><a/>"}.items():
        (tmp_path / name).write_text(content)
        assert "XML" in run(f"project init r --labels {name}", 1).stderr
