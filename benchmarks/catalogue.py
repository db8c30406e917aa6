"""TIB-SID, trained on all training records that have labels of the kind, and judged on 3,000 random
dev records. Ours is the default classifier with `calibration_size=5000` and the labels'
descriptions; its settings were chosen on held-out training records. Omikuji 0.5 has its defaults,
on scikit-learn's word TF-IDF (sublinear, words in two records or more), and learns from all the
records. Each runs in a process of its own. Times are processor time, features included; answering
gives the 20 likeliest labels. Triage and label routing are at 90% confidence. Only the subjects of
the training records are listed, so one that only dev has is always missed. Where classes have
parents, those count among the true labels."""

import os
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.corpora import catalogue, taxonomy_path
from benchmarks.fitted import asked, label_figures, triage_figures
from benchmarks.measuring import alone, on_processor
from benchmarks.sizes import sized
from conformal_text import ConformalTextClassifier, DescribedText, Documents

LIMITS = (0.1, 0.2, 0.4)  # on the tests' sample of the records, only the last applies any subject


def parts_of(task: str, share: float = 1.0) -> tuple[Documents, Documents]:
    train, dev, rng = catalogue("train", task), catalogue("dev", task), np.random.default_rng(0)
    dev = dev[rng.permutation(len(dev))[:3000]]
    return train[rng.permutation(len(train))[: round(share * len(train))]], dev


def ranking_figures(lists: list[list[str]], labels: list[list[str]]) -> dict[str, float]:
    credit, found = 1 / np.log2(np.arange(20) + 2), {}
    for k in (5, 20):
        scores = [
            sum(credit[r] for r, name in enumerate(row[:k]) if name in true)
            / credit[: min(k, len(set(true)))].sum()
            for row, true in zip(lists, labels, strict=True)
        ]
        found[f"ndcg@{k}"] = float(np.mean(scores))
    return found


def _ranked(answer: Callable[[list[str]], list[list[str]]], dev: Documents) -> dict[str, float]:
    answer(dev.texts[:100])
    lists, seconds = on_processor(lambda: answer(dev.texts))
    return {"texts_per_second": len(dev) / seconds} | ranking_figures(lists, dev.labels)


def _omikuji(task: str) -> dict[str, float]:
    import omikuji
    from sklearn.datasets import dump_svmlight_file
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.preprocessing import MultiLabelBinarizer

    (train, dev), words = (
        parts_of(task),
        TfidfVectorizer(sublinear_tf=True, min_df=sized(2, 1), dtype=np.float32),
    )
    names = MultiLabelBinarizer(sparse_output=True)
    (rows, labels), to_count = on_processor(
        lambda: (words.fit_transform(train.texts), names.fit_transform(train.labels))
    )
    with tempfile.TemporaryDirectory() as folder:
        with open(path := f"{folder}/train.txt", "wb") as file:  # writing it is not timed
            file.write(f"{rows.shape[0]} {rows.shape[1]} {labels.shape[1]}\n".encode())
            dump_svmlight_file(rows, labels, file, multilabel=True)
        model, to_train = on_processor(
            lambda: omikuji.Model.train_on_data(path, omikuji.Model.default_hyper_param())
        )

    def answer(texts: list[str]) -> list[list[str]]:
        new = words.transform(texts)
        pairs = list(zip(new.indices.tolist(), new.data.tolist(), strict=True))
        found = (
            model.predict(pairs[a:b], top_k=20)
            for a, b in zip(new.indptr, new.indptr[1:], strict=False)
        )
        return [[names.classes_[j] for j, _ in row] for row in found]

    return {
        "records": len(train),
        "labels": labels.shape[1],
        "train_seconds": to_count + to_train,
    } | _ranked(answer, dev)


def classifier_for(task: str, held: float, parents: bool = False, encoder: bool = False) -> Any:
    taxonomy = None
    if task != "domains":
        table = pd.read_csv(
            taxonomy_path(task), sep="\t", dtype=str, keep_default_na=False, quoting=3
        )
        if task == "subjects":  # the file also lists those of dev, which would give answers away
            table = table[table.label.isin(set().union(*catalogue("train", task).labels))]
        taxonomy = table if parents else table[["label", "description"]]
    model = DescribedText("multilingual") if encoder else None
    return ConformalTextClassifier(model, calibration_size=held, taxonomy=taxonomy, random_state=0)


def _ours(task: str, share: float = 1.0, parents: bool = False, held: float = 0) -> dict[str, Any]:
    train, dev = parts_of(task, share)
    model = classifier_for(task, held or round(sized(5000, 30) * share), parents)
    found: dict[str, Any] = {
        "train_seconds": on_processor(lambda: model.fit(train.texts, train.labels))[1]
    }
    if share < 1 and not held:
        return found
    coding, answers = model.engine_.space.coding, asked(model, dev.texts)
    dev.labels = [
        list({*row, *(parent for name in row for parent in coding.lineage(name))})
        for row in dev.labels
    ]
    found |= _ranked(
        lambda texts: [[name for name, _ in row] for row in model.predict_top(texts, 20)], dev
    )
    found |= {str(limit): label_figures(answers, dev.labels, limit, 0.6) for limit in LIMITS}
    for limit in (0.05, 0.1, 0.2):
        found[f"triage {limit}"] = triage_figures(answers, dev.labels, limit, 1 - limit)
    with tempfile.TemporaryDirectory() as folder:
        model.save(Path(folder, "model.ctm"))
        return found | {"file_mb": os.path.getsize(Path(folder, "model.ctm")) / 1e6}


def on_a_sample(task: str) -> dict[str, Any]:
    """A run that is short enough for the tests to repeat, and long enough to take the same path."""
    return _ours(task, 0.16, held=sized(2000, 20))


def run() -> Any:
    # These come first, so that no timing includes compiling the kernels.
    sample = {task: on_a_sample(task) for task in ("domains", "subjects")}
    found = {
        task: {
            "ours": alone(_ours, task),
            "Omikuji": alone(_omikuji, task),
            "a tenth": alone(_ours, task, 0.1),
        }
        for task in ("domains", "classes", "subjects")
    }
    found["classes"]["with parents"] = alone(_ours, "classes", 1.0, True)
    return {"whole": found, "sample": sample}
