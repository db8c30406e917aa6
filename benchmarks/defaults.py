"""`ConformalTextClassifier(random_state=seed)` for seeds 0 to 4, fitted on each standard training
part and judged on its test part. Labels are applied at 5% error and 90% confidence. The other
measures use the same model, with seed 0 only."""

from typing import Any

from benchmarks.corpora import NAMES, corpus
from benchmarks.fitted import asked, default, judge, label_figures
from benchmarks.sizes import repeats
from conformal_text import ConformalTextClassifier, MahalanobisMeasure, PowerMeasure
from conformal_text._estimators.reproduce_conformal import SIZE_LEVELS


def one_run(name: str, seed: int) -> dict[str, Any]:
    classifier, test = default(name, seed), corpus(name)[1]
    return judge(classifier, test) | label_figures(asked(classifier, test.texts), test.labels, 0.05)


def run() -> Any:
    found: dict[str, Any] = {"corpora": {}, "measures": {}}
    for name in NAMES:
        found["corpora"][name] = [one_run(name, seed) for seed in repeats(5)]
    for seed, result in enumerate(found["corpora"]["R20"]):
        sets = (
            default("R20", seed).predict_sets(corpus("R20")[1].texts, e) for e in SIZE_LEVELS[:7]
        )
        result["curve"] = [each.sizes.mean() for each in sets]
    for name in ("R20", "R90"):
        train, test = corpus(name)
        found["measures"][name] = {"LikelihoodMeasure": found["corpora"][name][0]}
        for measure in (PowerMeasure(), MahalanobisMeasure()):
            classifier = ConformalTextClassifier(measure=measure, random_state=0)
            result = judge(classifier.fit(train.texts, train.labels), test)
            found["measures"][name][type(measure).__name__] = result
    return found
