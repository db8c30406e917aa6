"""A file as people really save it reads like a clean one, or is refused with its row."""

import csv
import gzip
import io
import json
import logging
import random
import zipfile

import openpyxl
import pandas as pd
import pytest
import xlsxwriter

from conformal_text import ConformalWarning, Documents, read_documents
from conformal_text._text.label_cells import format_labels, parse_labels

CLEAN = Documents(
    ['Café, "late"; again', "two\nlines – 5 €", "", "=1+1", "NA"],
    [["delivery", "1.10"], ["NA"], [], ["007", "null", "delivery"], ["NA"]],
    ["001", "b", "c", "d", "e"],
)
RECORDS = CLEAN.to_frame().to_dict("records")


def table(joined=";".join, header=("id", "text", "labels")):
    return [list(header), *([row["id"], row["text"], joined(row["labels"])] for row in RECORDS)]


def as_csv(rows, **options):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n", **options}).writerows(rows)
    return text.getvalue()


def as_xlsx(rows, cover=False):
    book, content = openpyxl.Workbook(), io.BytesIO()
    sheet = book.create_sheet() if cover else book.active
    for row in rows:
        sheet.append(row)
    book.save(content)
    return content.getvalue()


def read(tmp_path, name, content, **options):
    (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return read_documents(tmp_path / name, **options)


PLAIN, LINES = as_csv(table()), "".join(json.dumps(row) + "\n" for row in RECORDS)
NAMES = ["delivery", "1.10", "NA", "007", "null"]
FORMS = {
    "plain.csv": PLAIN,
    "bom.csv": PLAIN.encode("utf-8-sig"),
    "utf16.csv": PLAIN.encode("utf-16"),
    "utf16-no-mark.csv": PLAIN.encode("utf-16-le"),
    "excel-unicode.txt": as_csv(table(), delimiter="\t").encode("utf-16"),
    "windows.csv": PLAIN.replace("\n", "\r\n").encode("cp1252"),
    "old-mac.csv": PLAIN.replace("\n", "\r"),
    "semicolons.csv": as_csv(table(",".join), delimiter=";"),
    "hint.csv": "sep=;\n" + as_csv(table(), delimiter=";"),
    "bars.csv": as_csv(table("|".join), quoting=csv.QUOTE_ALL),
    "json-lists.csv": as_csv(table(json.dumps)),
    "python-lists.tsv": as_csv(table(repr), delimiter="\t"),
    "title.csv": "Tickets, March, all teams\n\n" + PLAIN,
    "padded-title.csv": "Tickets,,\n,,\n" + PLAIN,
    "empty-rows.csv": "\n" + as_csv([line for row in table() for line in (row, [], [""] * 3)]),
    "header-case.csv": as_csv(table(header=(" ID", "Text ", "LABELS"))),
    "other-names.csv": as_csv(table(header=("Ticket ID", "Body", "Tags"))),
    "spaces.csv": as_csv([[f" {cell} " for cell in row] for row in table(" ; ".join)]),
    "trailing-commas.csv": as_csv([[*row, "", ""] for row in table()]),
    "pandas-index.csv": as_csv([[i - 1 if i else "", *row] for i, row in enumerate(table())]),
    "joined.csv": as_csv([*table()[:3], table()[0], *table()[3:]]),
    "packed.csv.gz": gzip.compress(PLAIN.encode()),
    "lines.jsonl": LINES,
    "lines.json": ("\n" + LINES.replace("\n", "\r\n\r\n")).encode("utf-8-sig"),
    "lines.jsonl.gz": gzip.compress(LINES.encode()),
    "list.json": json.dumps(RECORDS, indent=1),
    "wrapped.json": json.dumps({"count": 5, "rows": RECORDS}),
    "pandas.json": CLEAN.to_frame().to_json(),
    "lists.parquet": CLEAN.to_frame().to_parquet(),
    "book.xlsx": as_xlsx(table()),
    "titled.xlsx": as_xlsx([["Tickets"], [], *table()[:2], [], *table()[2:]], cover=True),
}


@pytest.mark.parametrize("name", FORMS)
def test_forms_read_alike(tmp_path, name):
    assert read(tmp_path, name, FORMS[name]) == CLEAN


@pytest.mark.parametrize(("yes", "no"), [(1, 0), ("TRUE", "FALSE"), ("x", ""), (1.0, 0.0)])
def test_one_column_per_label(tmp_path, yes, no):
    rows = [
        [r["id"], r["text"], *(yes if n in r["labels"] else no for n in NAMES)] for r in RECORDS
    ]
    rows.insert(0, ["id", "text", *NAMES])
    for name, content in {"a.csv": as_csv(rows), "a.xlsx": as_xlsx(rows)}.items():
        assert list(map(set, read(tmp_path, name, content).labels)) == list(map(set, CLEAN.labels))


def test_fasttext_plain_lines_and_folders(tmp_path):
    found = read(tmp_path, "a.txt", "__label__a __label__007 one, two\nnone\nlast __label__b\n")
    assert found == Documents(["one, two", "none", "last"], [["a", "007"], [], ["b"]])
    assert read(tmp_path, "b.txt", "one, two\n\nthree\n") == Documents(["one, two", "", "three"])
    assert read(tmp_path, "c.csv", 'text\none, two\n""\n"a\nb"\n').texts == ["one, two", "", "a\nb"]
    (folder := tmp_path / "mail").mkdir()
    for name, content in {
        "10.txt": b"",
        "2.txt": "é\r\nb".encode("utf-16"),
        ".hidden": b"x",
    }.items():
        (folder / name).write_bytes(content)
    assert read_documents(folder) == Documents(["é\nb", ""], None, ["2.txt", "10.txt"])


def test_a_single_column_keeps_every_row(tmp_path):
    texts = ["my parcel is late", "", "the invoice is wrong", "Question", "please cancel it now"]
    rows = [["Feedback"], *([text] if text else [] for text in texts), []]
    for name, content in {"a.csv": as_csv(rows), "a.xlsx": as_xlsx(rows)}.items():
        assert read(tmp_path, name, content).texts == texts


def test_formulas_give_their_results(tmp_path):
    book = xlsxwriter.Workbook(tmp_path / "a.xlsx")
    sheet = book.add_worksheet()
    sheet.write_row(0, 0, ["text", "labels"])
    for row, result in enumerate(["billing", "EMPTY"], 1):
        sheet.write(row, 0, "some text")
        sheet.write_formula(row, 1, '=IF(C2=1,"billing","")', None, result)
    book.close()
    with (
        zipfile.ZipFile(tmp_path / "a.xlsx") as old,
        zipfile.ZipFile(tmp_path / "b.xlsx", "w") as new,
    ):
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"EMPTY", b""))
    assert read_documents(tmp_path / "b.xlsx").labels == [["billing"], []]


def test_tabs_with_no_quoting_and_no_header(tmp_path):
    content = '"Wow" she said\t1,2\n"open\t3\nshut"\t4\n'
    found = read(tmp_path, "a.tsv", content, text="1", labels="2", header=False)
    assert found == Documents(['"Wow" she said', '"open', 'shut"'], [["1", "2"], ["3"], ["4"]])


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "text,labels\nok,a\none, two,b\n", "a.csv: line 3 has 3 cells"),
        ("a.csv", "text,labels\nok,a\nbroken\nline,b\n", "line 3 has 1 cell"),
        ("a.csv", 'text,labels\nok,a\n"open,b\nnext,c\n', "line 3 opens a double quote"),
        ("a.csv", 'text,labels\nok,a\nx,"a,b;c"\n', "line 3: .*label_separator="),
        (
            "a.csv",
            "text,a,b\n" + "x,1,0\nx,0,1\n" * 3 + "y,2,0\n",
            "line 8: the column 'a' has '2'",
        ),
        ("a.csv", "foo,bar\nx,y\n", "'foo', 'bar'.*text="),
        ("a.csv", "where is my parcel,a\nit came broken again,b\n", "header=False"),
        ("a.csv", "text,tags,topic\nx,a,b\n", "'tags', 'topic'.*labels="),
        ("a.csv", "text\né\n".encode() + b"\xe9\n", "encoding=.*line 3 is not valid"),
        ("a.csv", bytes(range(256)) * 9 + bytes(500), "not (a )?text"),
        ("a.csv.gz", gzip.compress(PLAIN.encode())[:-9], "cut short"),
        ("a.jsonl", '{"text": "a"}\n{"text": \n', "line 2 is not valid JSON"),
        ("a.jsonl", '{"text": "a"}\n{"txet": "b"}\n', "line 2: there is no key 'text'"),
        ("a.jsonl", '{"text": "a", "labels": {"x": "y"}}\n' * 2, "line 1: .* add its key"),
        ("a.jsonl", '{"text": "a", "labels": [0, 1, 0]}\n' * 2, "line 1 has a row of 0s and 1s"),
        ("a.json", "[" * 100_000, "too deep"),
        ("a.xlsx", as_xlsx(table())[:-30], "cannot be read as an .xlsx"),
        ("a.parquet", FORMS["lists.parquet"][:-30], "cannot be read as a Parquet"),
        ("a.csv", "text,labels\n" + "x" * 10_000_002 + ",a\n", "line 2.*10,000,000 characters"),
    ],
    ids=lambda value: value[:25] if isinstance(value, str) else "bytes",  # gzip holds the time
)
def test_refusals_name_the_cause_and_the_place(tmp_path, name, content, message):
    with pytest.raises(ValueError, match=message):
        read(tmp_path, name, content)


def test_a_gzip_bomb_is_refused(tmp_path):
    with pytest.raises(ValueError, match="limit of 1 GB"):
        read(tmp_path, "a.csv.gz", gzip.compress(b"a\n" * 2**22) * 1000)


def test_choices_and_case_clashes_are_reported(tmp_path, caplog):
    caplog.set_level(logging.INFO, "conformal_text")
    with pytest.warns(ConformalWarning, match="'Oil' and 'oil'"):
        found = read(
            tmp_path, "a.csv", "Complaint,tags\nthe price went up,Oil\n\nand up again,oil\n"
        )
    assert found.labels == [["Oil"], ["oil"]]
    assert (
        "text from 'Complaint'; labels from 'tags'" in caplog.text
        and "left out: 1 empty" in caplog.text
    )


def test_typed_cells_read_as_they_look(tmp_path):
    frame = pd.DataFrame({"id": [1, 2], "text": ["a", None], "labels": [7.0, float("nan")]})
    expected = Documents(["a", ""], [["7"], []], ["1", "2"])
    assert read(tmp_path, "a.parquet", frame.to_parquet()) == expected
    assert read(tmp_path, "a.xlsx", as_xlsx([list(frame), [1, "a", 7], [2]])) == expected


def test_any_cell_is_parsed_or_clearly_refused_and_labels_survive_a_round_trip():
    rng, pieces = random.Random(0), [*"[](){}'\",;|\\ \n\0ab1.é", "None", "\\N{", "\\ud800", "\\x"]
    parsed = 0
    for _ in range(20_000):
        try:
            names = parse_labels("".join(rng.choices(pieces, k=rng.randrange(9))))
        except ValueError as error:
            assert "labels" in str(error)
        else:
            parsed += 1
            assert parse_labels(format_labels(names)) == names
    assert parsed > 10_000


def test_label_columns_that_continue_an_unnumbered_one(tmp_path):
    found = read(tmp_path, "a.csv", "text,label,label2,label3\nfoo bar,a,b,c\nbaz,d,,\n")
    assert found.labels == [["a", "b", "c"], ["d"]]


def test_columns_by_number(tmp_path):
    found = read(tmp_path, "a.csv", as_csv(table()[1:]), header=False, id=1, text=2, labels=[3])
    assert found == CLEAN


def test_a_folder_of_spreadsheets_is_one_table(tmp_path):
    header, *rows = table()
    (tmp_path / "1.csv").write_text(as_csv([header, *rows[:4]]), encoding="utf-8")
    (tmp_path / "2.xlsx").write_bytes(as_xlsx([header, *rows[4:]]))
    assert read_documents(tmp_path) == CLEAN


def test_a_sheet_reads_as_it_is_shown(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet, two_places = book.add_worksheet(), book.add_format({"num_format": "0.00"})
        sheet.merge_range("A1:B2", "Tickets")
        sheet.write_column("A3", ["text", "late", "lost", "thanks", "dent", "odd"])
        sheet.write("B3", "labels")
        sheet.merge_range("B4:B5", 1.1, two_places)
        sheet.write("B7", 1.125, two_places)
        sheet.write_formula("B8", "=NA()", None, "#N/A")
    with pytest.warns(ConformalWarning) as caught:
        labels = read_documents(tmp_path / "a.xlsx").labels
    assert labels == [["1.10"], ["1.10"], [], ["1.125"], ["#N/A"]]
    error, merged, _ = (str(warning.message) for warning in caught)
    assert "merged" in merged and "row 5" in merged and "#N/A" in error and "row 8" in error
