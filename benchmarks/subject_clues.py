"""TIB-SID's subjects, with the records of the catalogue's run. `DescribedText("multilingual")` is
trained once. For each row its ranker is taught again, on the same held-out records, with only the
clues named so far. The third is what `LinearText` does. A label's band is its number of
examples in the records that the SVMs saw, and the figure is the share of that band's true labels
that are among the five likeliest."""

from dataclasses import replace
from typing import Any
from unittest.mock import patch

import numpy as np

from benchmarks.catalogue import classifier_for, parts_of, ranking_figures
from benchmarks.fitted import asked, triage_figures
from benchmarks.sizes import sized
from conformal_text._models.shortlist import Shortlister

BANDS = {"0": (0, 0), "1 to 4": (1, 4), "5 to 49": (5, 49), "50 or more": (50, np.inf)}
STEPS = ["Neighbours", "Mentions", "Meanings"]


def _judged(shortlister: Shortlister, classes: list[Any], dev: Any) -> dict[str, Any]:
    lists = [[classes[j] for j in row[:20]] for row in shortlister.outputs(dev.texts).labels]
    examples = dict(zip(classes, shortlister.finder.counts.tolist(), strict=True))
    counts, found = np.array(
        [
            (examples.get(name, 0), name in row[:5])
            for row, true in zip(lists, dev.labels, strict=True)
            for name in true
        ]
    ).T
    bands = {name: (low <= counts) & (counts <= high) for name, (low, high) in BANDS.items()}
    return ranking_figures(lists, dev.labels) | {
        "found": {name: found[band].mean() for name, band in bands.items()},
        "share": {name: band.mean() for name, band in bands.items()},
    }


def run() -> Any:
    (train, dev), teach = parts_of("subjects"), Shortlister.teach_ranker
    classifier = classifier_for("subjects", sized(5000, 200), encoder=True)
    with patch.object(Shortlister, "teach_ranker", autospec=True, side_effect=teach) as taught:
        classifier.fit(train.texts, train.labels)
    whole, *lesson = taught.call_args.args
    found = {}
    for n, step in enumerate(["none", *STEPS]):
        clues = [clue for clue in whole.clues if type(clue).__name__ in STEPS[:n]]
        part = replace(whole, clues=clues)
        part.teach_ranker(*lesson)
        found[step] = _judged(part, list(classifier.classes_), dev)
    answers = asked(classifier, dev.texts)
    triage = {
        str(limit): triage_figures(answers, dev.labels, limit, 1 - limit)
        for limit in (0.05, 0.1, 0.2)
    }
    return {"steps": found, "triage": triage}
