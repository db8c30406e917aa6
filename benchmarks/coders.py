"""Means over seeds 0 to 9, with `LinearText`, 5% limits and 90% confidence, and the known labels in
place of people. Agreement: a project draws 300 documents, and the file's two coders answer; the
same is done 1,000 times without a project. Late labels: five random labels of banking are withheld
for the first 400 readings, a third of the work; a question about them counts as a reading.
Starting again would cost those 400 and a whole new pile. Sheets: each is as large as the project
makes it."""

import tempfile
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.corpora import pile, survey
from benchmarks.fitted import means
from benchmarks.sizes import repeats
from benchmarks.working import judged, new_pile, work_through
from conformal_text import Documents, LinearText
from conformal_text._results.agreement import agreement_between
from conformal_text._sheets.sheet import VERDICT

SEEDS = repeats(10)


def agreement(name: str) -> dict[str, float]:
    table, (documents, _) = survey(name), pile(name)
    first = table["first_coder" if "first_coder" in table else "labels"]
    pairs = list(zip(first, table.second_coder, strict=True))
    labels = sorted(set().union(*first, *table.second_coder))
    whole = agreement_between(pairs, labels, 0.9)

    def covers(found: Any) -> list[bool]:
        (low, high), (least, most) = found.error_interval, found.recall_interval
        return [low <= whole.error <= high, least <= whole.recall <= most]

    in_projects, rng = [], np.random.default_rng(0)
    for seed in SEEDS:
        with tempfile.TemporaryDirectory() as folder:
            project, _ = new_pile(folder, documents, labels, LinearText(), seed, 0.05)
            ids = project.agreement_sample(300).ids
            for k, who in enumerate(("first", "second")):
                project.record(ids, [pairs[int(id)][k] for id in ids], who=who, second=bool(k))
            in_projects.append(covers(project.agreement()))
    samples = ([pairs[i] for i in rng.permutation(len(pairs))[:300]] for _ in repeats(1000))
    many = [covers(agreement_between(sample, labels, 0.9)) for sample in samples]
    return {
        "error": whole.error,
        "recall": whole.recall,
        "covered": np.mean(in_projects),
        "covered of 1000": np.mean(many),
    }


def late_labels(
    documents: Documents, labels: dict[str, str], seed: int, n_late: int, after: int
) -> dict[str, Any]:
    late = np.random.default_rng(seed).permutation(list(labels))[:n_late].tolist()
    early = {name: text for name, text in labels.items() if name not in late}
    with tempfile.TemporaryDirectory() as folder:
        project, truth = new_pile(folder, documents, early, LinearText(), seed, 0.05)
        work_through(project, truth, most=after)
        project.add_labels({name: labels[name] for name in late})
        work_through(project, truth)
        return judged(project, truth)


def by_sheets(documents: Documents, labels: Any, seed: int) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as folder:
        project, truth = new_pile(f"{folder}/pile", documents, labels, LinearText(), seed, 0.05)
        n_sheets = 0
        while project.sheet(path := f"{folder}/{n_sheets}.csv"):
            sheet = pd.read_csv(path, dtype=str, keep_default_na=False)
            sheet[VERDICT] = ["; ".join(truth[id]) or "none" for id in sheet.id]
            sheet.to_csv(path, index=False)
            assert project.record_sheet(path)
            n_sheets += 1
        return judged(project, truth) | {"sheets": n_sheets}


def run() -> Any:
    return {
        "agreement": {name: agreement(name) for name in ("app reviews", "moral comments")},
        "late labels": means([late_labels(*pile("NLU++ banking"), seed, 5, 400) for seed in SEEDS]),
        "sheets": {
            name: means([by_sheets(*pile(name), seed) for seed in SEEDS])
            for name in ("NLU++ banking", "ANES attacks")
        },
    }
