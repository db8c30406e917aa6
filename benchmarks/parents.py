"""The first 3,000 English training records of TIB-SID whose classes are all among the 60 commonest
are worked through 50 at a time with `LinearText`, at 30% limits, for seeds 0 to 3: once with those
classes flat, and once under their parents. The known labels stand in for the person."""

import tempfile
from collections import Counter
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.corpora import catalogue, taxonomy_path
from benchmarks.sizes import repeats
from benchmarks.working import new_pile, work_through
from conformal_text import LinearText


def run() -> Any:
    records = catalogue("train", "classes", "en")
    table = pd.read_csv(taxonomy_path("classes"), sep="\t", dtype=str, keep_default_na=False)
    parent_of = dict(zip(table.label, table.parent, strict=True))
    counts = Counter(name for row in records.labels for name in row)
    leaves = [name for name, _ in counts.most_common() if name not in parent_of.values()][:60]
    documents = records[np.flatnonzero([set(row) <= set(leaves) for row in records.labels])[:3000]]
    nested = pd.DataFrame({"label": leaves, "parent": [parent_of[name] for name in leaves]})

    def readings(labels: Any, seed: int) -> float:
        with tempfile.TemporaryDirectory() as folder:
            project, truth = new_pile(folder, documents, labels, LinearText(), seed, 0.3)
            return work_through(project, truth, 50) / len(documents)

    codebooks = {"flat": leaves, "with parents": nested}
    return {
        kind: np.mean([readings(own, s) for s in repeats(4)]) for kind, own in codebooks.items()
    }
