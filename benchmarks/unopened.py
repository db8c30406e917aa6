"""`LinearText` at 90% confidence. NLU++ banking is split at random 20 times into 75% to fit
and 25% to judge. Reuters and GoEmotions have their standard parts and seeds 0 to 4. TIB-SID's
domains have seeds 0 to 2, all training records, `calibration_size=5000`, and 3,000 random dev
records. The true labels stand in for the people who label what is opened. The weights that triage
tries were chosen on training parts. The time is the median of nine turns on R90's test part, after
the first call has certified the promise."""

from typing import Any

import numpy as np

from benchmarks import small_data
from benchmarks.corpora import catalogue, corpus
from benchmarks.fitted import asked, default, means, triage_figures
from benchmarks.measuring import race, seconds
from benchmarks.sizes import repeats, sized
from conformal_text import ConformalTextClassifier, Documents

CASES = {"5%": (0.05, 0.95), "10%": (0.1, 0.9), "5% among filed": (0.05, 0.95, "filed")}


def one_run(classifier: ConformalTextClassifier, test: Documents) -> dict[str, dict[str, float]]:
    answers = asked(classifier, test.texts)
    found = {case: triage_figures(answers, test.labels, *levels) for case, levels in CASES.items()}
    by_label = classifier.route_labels(test.texts, 0.05, min_recall=0.95)
    return found | {"route_labels": {"unopened": np.mean([not why for why in by_label.reasons])}}


def _summary(runs: list[dict[str, dict[str, float]]]) -> dict[str, dict[str, float]]:
    return {
        case: means([run[case] for run in runs])
        | {"worst": min(run[case]["unopened"] for run in runs)}
        for case in runs[0]
    }


def banking(n_splits: int, **options: Any) -> dict[str, dict[str, float]]:
    runs = []
    for seed, known, test in small_data.splits(n_splits):
        classifier = ConformalTextClassifier(random_state=seed, **options)
        runs.append(one_run(classifier.fit(known.texts, known.labels), test))
    return _summary(runs)


def _domains(seed: int) -> dict[str, dict[str, float]]:
    train, dev = catalogue("train", "domains"), catalogue("dev", "domains")
    classifier = ConformalTextClassifier(calibration_size=sized(5000, 200), random_state=seed)
    some = np.random.default_rng(0).permutation(len(dev))[:3000]
    return one_run(classifier.fit(train.texts, train.labels), dev[some])


def _times() -> dict[str, float]:
    classifier, texts = default("R90", 0), corpus("R90")[1].texts
    first = seconds(lambda: classifier.triage(texts, 0.06))
    rivals = {
        "predict": lambda: classifier.predict(texts),
        "triage": lambda: classifier.triage(texts, 0.06),
    }
    return race(rivals, 9) | {"first triage": first}


def run() -> Any:
    found = {
        "NLU++ banking": banking(sized(20, 1)),
        "NLU++ banking, cv=5": banking(sized(20, 1), cv=5),
    }
    for name in ("R20", "R90", "GoEmotions"):
        runs = [one_run(default(name, seed), corpus(name)[1]) for seed in repeats(5)]
        found[name] = _summary(runs)
    found["TIB-SID domains"] = _summary([_domains(seed) for seed in repeats(3)])
    return {"corpora": found, "seconds": _times()}
