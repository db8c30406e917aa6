"""The public corpora, as standard training and test parts."""

import json
import os
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.sizes import IS_TINY, sized
from conformal_text._text.copies import Fingerprints, clusters_of
from conformal_text._text.documents import Documents
from conformal_text._text.reuters import load_reuters

NAMES = ["R20", "R90", "NLU++ banking", "GoEmotions"]


def _folder(name: str) -> Path:
    folder = Path(os.environ.get("CORPORA", "corpora")) / name
    if not folder.is_dir():
        raise LookupError(f"{folder} is missing; set CORPORA to the folder that holds {name}/.")
    return folder


def _goemotions(part: str) -> Documents:
    folder = _folder("goemotions")
    names = (folder / "labels.txt").read_text().split()
    lines = (folder / f"{part}.tsv").read_text(encoding="utf-8").strip("\n").split("\n")
    rows = [line.split("\t") for line in lines]
    labels = [[names[int(number)] for number in row[1].split(",")] for row in rows]
    return Documents([row[0] for row in rows], labels)


def banking(folds: Iterable[int]) -> Documents:
    files = [_folder("nlupp-banking") / f"fold{fold}.json" for fold in folds]
    rows = [
        row
        for file in files
        for row in json.loads(file.read_text(encoding="utf-8"))[: sized(None, 16)]
    ]
    return Documents([row["text"] for row in rows], [row.get("intents", []) for row in rows])


@cache
def corpus(name: str) -> tuple[Documents, Documents]:
    """The training and test parts of one of `NAMES`."""
    if name == "GoEmotions":
        train, test = _goemotions("train"), _goemotions("test")
    elif name == "NLU++ banking":
        train, test = banking(range(16)), banking(range(16, 20))
    else:
        train, test = load_reuters(int(name[1:]))
    return (_cut(train, 200), _cut(test, 60)) if IS_TINY else (train, test)


def _cut(documents: Documents, n: int) -> Documents:
    some = documents[:: len(documents) // n][:n]
    return Documents([text[:100] for text in some.texts], some.labels)


@cache
def pool(name: str) -> Documents:
    """Both parts of one of `NAMES`."""
    train, test = corpus(name)
    return Documents(train.texts + test.texts, train.labels + test.labels)


def descriptions(name: str) -> dict[str, str]:
    """Every label of one of `NAMES`. Only NLU++ says what its labels mean."""
    if name == "NLU++ banking":
        table = pd.read_csv(_folder("nlupp-banking") / "descriptions.tsv", sep="\t")
        return dict(zip(table.label, table.description, strict=True))
    return dict.fromkeys(sorted(set().union(*pool(name).labels)), "")


def distinct_pool(name: str) -> Documents:
    """One document from each cluster of copies."""
    clusters = clusters_of(Fingerprints.of(pool(name).texts))
    return pool(name)[np.unique(clusters, return_index=True)[1]]


@cache
def _records(part: str) -> pd.DataFrame:
    table = pd.read_parquet(_folder("tib-sid") / f"{part}.parquet")
    return table[:: len(table) // 600].assign(abstract="") if IS_TINY else table


def catalogue(part: str, column: str, language: str | None = None) -> Documents:
    """TIB-SID's "train" or "dev" records with labels in `column`; their years are the groups."""
    table = _records(part)
    table = table[table[column].map(len) > 0]
    if language:
        table = table[table.language == language]
    texts = (table.title.fillna("") + "\n\n" + table.abstract.fillna("")).tolist()
    return Documents(
        texts, table[column].map(list).tolist(), groups=table.year.astype(str).tolist()
    )


def taxonomy_path(column: str) -> Path:
    return _folder("tib-sid") / f"{column}.tsv"


SURVEYS = {
    "ANES attacks": "anes/attacks.csv",
    "ANES problem": "anes/problem.csv",
    "concerns": "concerns/answers.csv",
    "moral comments": "moral-comments.csv",
    "app reviews": "app-reviews.csv",
}


@cache
def survey(name: str) -> pd.DataFrame:
    """One of `SURVEYS`, with lists in its columns of people's labels."""
    path = _folder("anes").parent / SURVEYS[name]
    table = pd.read_csv(path, dtype=str, keep_default_na=False, nrows=sized(None, 160))
    for column in {"labels", "first_coder", "second_coder"} & set(table):
        table[column] = [list(filter(None, cell.split(";"))) for cell in table[column]]
    return table[table.text.str.strip() != ""] if name == "concerns" else table


def model_answers(name: str) -> dict[int, str]:
    """A language model's recorded answers for a pile, by row. Its prompt's examples have none."""
    if name == "concerns":
        return dict(enumerate(survey(name).gpt_4_1))
    path = _folder("nlupp-banking") / "model-answers.csv"
    if name == "ANES attacks":
        path = _folder("anes") / "attacks-model-answers.csv"
    table = pd.read_csv(path, keep_default_na=False)
    table = table[table.row < len(pile(name)[0])]
    return dict(zip(table.row, table.answer, strict=True))


def pile(name: str) -> tuple[Documents, dict[str, str]]:
    """The documents of a whole pile, and its codebook."""
    if name not in SURVEYS:
        return pool(name) if name == "NLU++ banking" else corpus(name)[1], descriptions(name)
    table = survey(name)
    labels = dict.fromkeys(sorted(set().union(*table.labels)), "")
    if name == "concerns":
        codebook = pd.read_csv(_folder("concerns") / "codebook.csv")
        labels = dict(zip(codebook.label, codebook.description, strict=True))
    return Documents(table.text.tolist(), table.labels.tolist()), labels
