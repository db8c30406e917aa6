"""What other tools export, and what Python users hand over."""

import gzip
import io
import json
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import torch
import xlsxwriter
from conftest import rows_of, run
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict
from sklearn.multioutput import ClassifierChain
from test_reading import as_csv, as_xlsx, read

from conformal_text import (
    ConformalTextClassifier,
    ConformalWarning,
    LabelSetPredictor,
    read_documents,
)

TEXTS = [
    "the tap drips all night",
    "no heating since Monday",
    "the door will not lock",
    "a draught and a leak",
]
LABELS = [["heat", "water"], ["heat"], ["door"], ["door", "water"]]
NAMES = ["door", "heat", "water"]
BITS = [[int(name in row) for name in NAMES] for row in LABELS]


def lines(make):
    return "".join(
        json.dumps(make(text, row)) + "\n" for text, row in zip(TEXTS, LABELS, strict=True)
    )


def cells(make, header=("text", "labels")):
    return as_csv([header, *([text, *make(row)] for text, row in zip(TEXTS, LABELS, strict=True))])


def zipped(**files):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name, text in files.items():
            archive.writestr(name.replace("_", "."), text)
    return content.getvalue()


def hugging_face():
    features = {"info": {"features": {"labels": {"feature": {"names": NAMES}}}}}
    table = pa.table({"text": TEXTS, "labels": [np.flatnonzero(row).tolist() for row in BITS]})
    pq.write_table(
        table.replace_schema_metadata({"huggingface": json.dumps(features)}),
        content := io.BytesIO(),
    )
    return content.getvalue()


def open_document():
    cell = '<t:table-cell o:value-type="string"><x:p>{}</x:p></t:table-cell>'
    rows = [("text", "labels"), *zip(TEXTS, map(";".join, LABELS), strict=True)]
    body = "".join(f"<t:table-row>{''.join(map(cell.format, row))}</t:table-row>" for row in rows)
    sheet = f'<o:document-content><t:table t:name="S">{body}</t:table></o:document-content>'
    for short, prefix in (("t:", "table:"), ("o:", "office:"), ("x:", "text:")):
        sheet = (
            sheet.replace(f"<{short}", f"<{prefix}")
            .replace(f"</{short}", f"</{prefix}")
            .replace(f" {short}", f" {prefix}")
        )
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    return zipped(
        **{"mimetype": kind, "content_xml": sheet, "META-INF/manifest_xml": "<manifest/>"}
    )


PLAIN = cells(lambda row: [";".join(row)])
STUDIO = lines(
    lambda text, row: {
        "data": {"text": text},
        "annotations": [{"result": [{"value": {"choices": row}}]}],
    }
)
PRODIGY = lines(lambda text, row: {"text": text, "accept": row, "answer": "accept"})
UNSCORED = as_csv(
    [
        ["text", *NAMES],
        *([t, *b] for t, b in zip(TEXTS, BITS, strict=True)),
        *[["x", -1, -1, -1]] * 9,
    ]
)
READABLE = {
    "scores.jsonl": (
        lines(lambda t, row: {"text": t, "cats": {n: 0.1 + 0.8 * (n in row) for n in NAMES}}),
        {},
    ),
    "objects.jsonl": (
        lines(lambda t, row: {"text": t, "tags": [{"name": n} for n in row]}),
        {},
    ),
    "studio.jsonl": (STUDIO, {"text": "data.text", "labels": "annotations.result.value.choices"}),
    "choices.csv": (cells(lambda row: [json.dumps({"choices": row}) if row[1:] else row[0]]), {}),
    "prodigy.jsonl": (
        PRODIGY + '{"text": "x", "accept": [], "answer": "ignore"}',
        {"labels": "accept"},
    ),
    "jira.csv": (cells(lambda row: [*row, ""][:2], ("Description", "Labels", "Labels")), {}),
    "fasttext.txt": (
        "".join(f"__label__{','.join(row)} {t}\n" for t, row in zip(TEXTS, LABELS, strict=True)),
        {},
    ),
    "hashes.csv": (cells(lambda row: ["#".join(row)]), {"label_separator": "#"}),
    "spaces.csv": (cells(lambda row: [" ".join(row)]), {"label_separator": " "}),
    "unscored.csv": (UNSCORED, {"where": "door!=-1"}),
    "classes.parquet": (hugging_face(), {}),
    "table.zip": (zipped(a_csv=PLAIN), {}),
    "book.ods": (open_document(), {}),
}


@pytest.mark.parametrize("name", READABLE)
def test_exports_read_like_a_clean_file(tmp_path, name):
    content, options = READABLE[name]
    found = read(tmp_path, name, content, **options)
    assert (found.texts, found.labels) == (TEXTS, LABELS)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", READABLE["hashes.csv"][0], "label_separator='#'"),
        (
            "a.csv",
            cells(lambda row: [" ".join(f"x.{name}" for name in row)]),
            "label_separator=' '",
        ),
        ("a.csv", UNSCORED, "line 6.*where='door!=-1'"),
        (
            "a.csv",
            "text,a,b,c\nx y z,1,0,0\nx,0,1,0\ny,1,1,4\nz,0,0,2\n",
            "'c' holds counts.*labels=",
        ),
        ("a.csv", 'text,labels\nx,"[1, 0]"\ny,\nz,"[1, 1]"\n', "0s and 1s"),
        ("a.jsonl", STUDIO, r"text=.*'data\.text'"),
        ("a.jsonl", READABLE["objects.jsonl"][0].replace('"name"', '"of"'), "add its key"),
        ("a.txt", "1\ta\tsome words\n2\tb\tmore words\n", "header=False"),
        ("a.zip", zipped(a_csv=PLAIN, b_txt="x"), "zip archive of 'a.csv', 'b.txt'"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "bytes",
)
def test_what_cannot_be_read_names_a_way_out(tmp_path, name, content, message):
    with pytest.raises(ValueError, match=message):
        read(tmp_path, name, content)


def test_verdicts_and_constant_columns(tmp_path):
    rows = lines(
        lambda t, row: {
            "text": t,
            "label": "heat",
            "answer": "accept" if "heat" in row else "reject",
            "_view_id": "x",
        }
    )
    found = read(tmp_path, "a.jsonl", rows)
    assert found.labels == [["heat"], ["heat"], [], []] and found.ids is None
    with pytest.warns(ConformalWarning, match="Every row has the same labels.*where="):
        read(tmp_path, "a.jsonl", rows.replace('"answer"', '"verdict"'))


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Zażółć gęślą jaźń, moja przesyłka się spóźnia", "cp1250"),
        ("Η παραγγελία μου δεν έφτασε ακόμα", "cp1253"),
        ("荷物がまだ届いていません。返金してください", "shift_jis"),
        ("我的包裹还没有到，请给我退款", "gb18030"),
    ],
    ids=lambda value: value if value.isascii() else "",
)
def test_older_encodings(tmp_path, text, encoding):
    assert (
        read(tmp_path, "a.csv", f"text;labels\n{text};a\n{text};b\n".encode(encoding)).texts
        == [text] * 2
    )


def test_folders_as_cluster_tools_leave_them(tmp_path):
    rows = lines(lambda text, row: {"text": text, "labels": row}).splitlines(True)
    files = {
        "site=007/part-00000": rows[:2],
        "site=a%20b/part-00001.gz": rows[2:],
        "_temporary/0/part-00002": rows,
        "README.md": ["x"],
        "_SUCCESS": [],
    }
    for name, part in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        content = "".join(part).encode()
        (tmp_path / name).write_bytes(gzip.compress(content) if name.endswith("gz") else content)
    found = read_documents(tmp_path, group="site")
    assert (found.texts, found.labels, found.groups) == (
        TEXTS,
        LABELS,
        ["007", "007", "a b", "a b"],
    )
    (tmp_path / "notes.txt").write_text("x")
    with pytest.raises(ValueError, match=r"also 'notes\.txt'"):
        read_documents(tmp_path)


def test_hidden_sheets_uncomputed_formulas_and_a_far_cell(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        old, new = book.add_worksheet("old"), book.add_worksheet("new")
        old.write_column(0, 0, ["text", "stale"])
        new.write_column(0, 0, ["text", "=SUM(A1) is what it shows", "fresh"])
        new.activate()
        old.hide()
    with pytest.warns(ConformalWarning, match="no stored result"):
        assert read_documents(tmp_path / "a.xlsx").texts == ["=SUM(A1) is what it shows", "fresh"]
    assert read_documents(tmp_path / "a.xlsx", sheet="old").texts == ["stale"]

    book = openpyxl.load_workbook(io.BytesIO(as_xlsx([["text"], ["a"]])))
    book.active["XFD100000"] = "stray"
    book.save(tmp_path / "far.xlsx")
    with pytest.raises(ValueError, match="50,000,000 cells"):
        read_documents(tmp_path / "far.xlsx")


def test_a_path_is_remembered(desk, train):
    rows = (
        {"data": {"body": t}, "tags": row, "split": "train"}
        for t, row in zip(train.texts[:200], train.labels, strict=False)
    )
    (desk / "a.json").write_text(json.dumps(list(rows)))
    run("train a.json -o model.ctm --text data.body --where split=train")
    assert len(rows_of("predict model.ctm a.json")) == 200


def test_frames(train):
    table = {"body": TEXTS, "tags": [", ".join(row) for row in LABELS]}
    for data in (pd.DataFrame(table), pl.DataFrame(table), pl.DataFrame(table | {"tags": LABELS})):
        found = read_documents(data)
        assert (found.texts, found.labels) == (TEXTS, LABELS)
    known = train[:200]
    forms = [
        (known.texts, known.labels),
        (pd.Series(known.texts), pd.Series(map(", ".join, known.labels))),
        (pl.DataFrame({"text": known.texts}), pl.Series(known.labels)),
    ]
    first, *others = (
        ConformalTextClassifier(random_state=0).fit(*form).predict_proba(TEXTS) for form in forms
    )
    assert all(np.array_equal(first, other) for other in others)


def test_probabilities_in_other_shapes_and_out_of_order():
    rng = np.random.default_rng(0)
    y = rng.random((400, 3)) < 0.3
    p = np.clip(0.15 + 0.7 * y + rng.normal(0, 0.25, y.shape), 0.01, 0.99)
    forms = [
        (p, y),
        (torch.tensor(p, requires_grad=True), torch.tensor(y)),
        (np.stack([1 - p, p], axis=2), y.astype(int).astype(str).tolist()),
        (pl.DataFrame(p, NAMES), pl.DataFrame(y, NAMES)),
    ]
    first, *others = (
        LabelSetPredictor().fit(a[:200], b[:200]).calibrate(a[200:], b[200:]).p_values(a, b)
        for a, b in forms
    )
    assert all(np.array_equal(first, other) for other in others)
    with pytest.warns(ConformalWarning, match="out of order"):
        LabelSetPredictor().fit(p[:, ::-1], y)


def test_scikit_learn_helpers(train):
    texts, labels = (
        train.texts[:200],
        [[*row, "rare"] if i == 3 else row for i, row in enumerate(train.labels[:200])],
    )
    found = cross_val_predict(
        ConformalTextClassifier(random_state=0), texts, train.labels[:200], cv=2
    )
    assert np.mean([a == b for a, b in zip(found, labels, strict=True)]) > 0.4
    chain = ClassifierChain(LogisticRegression(C=30), order=list(range(9))[::-1])
    assert (
        ConformalTextClassifier(chain, random_state=0).fit(texts, labels).score(texts, labels) > 0.5
    )


def test_codes_that_differ_only_in_digits(train):
    codes = np.random.default_rng(0).choice(["E101", "E202", "404", "500"], 400).tolist()
    texts, labels = (
        [f"{text} error {code}" for text, code in zip(train.texts, codes, strict=False)],
        [[c] for c in codes],
    )
    assert (
        ConformalTextClassifier(random_state=0)
        .fit(texts[:300], labels[:300])
        .score(texts[300:], labels[300:])
        > 0.95
    )
