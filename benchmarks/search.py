"""From probabilities to 95% sets, on R20's commonest 10, 15 and 20 labels with `LinearText`'s
probabilities, `PowerMeasure(phi=2, penalty=0)` and every label-set a candidate. Each method runs
in a process of its own, one after the other, after a warm-up: the search on all 2,565 test
documents, and the other two on 20. "Counted" finds and counts every member; "listed" also builds
the Python lists of names and p-values."""

from typing import Any

import numpy as np

from benchmarks.corpora import corpus
from benchmarks.fitted import default, parts
from benchmarks.measuring import alone, race
from benchmarks.sizes import sized
from conformal_text import LabelSetPredictor, PowerMeasure
from conformal_text._theory.queries import Enumeration


def _ours(known: Any, labels: Any) -> LabelSetPredictor:
    predictor = LabelSetPredictor(PowerMeasure(2, 0), allow_empty=True)
    return predictor.fit(known, labels).calibrate(known, labels)  # fit's pairs go unused


def _search(known: Any, labels: Any, new: Any) -> dict[str, Any]:
    predictor = _ours(known, labels)
    rivals = {
        "counted": lambda: predictor.predict_sets(new).sizes,
        "listed": lambda: list(predictor.predict_sets(new)),
    }
    return {name: time / len(new) for name, time in race(rivals, 15).items()}


def _enumeration(known: Any, labels: Any, new: Any) -> dict[str, Any]:
    predictor = _ours(known, labels)
    sets, barred = predictor.predict_sets(new[:20]), predictor.engine_.space.barred
    outputs, limits = sets._batch.scorer.outputs, sets._search._limits(np.arange(20))
    plain = Enumeration(predictor.measure_.searcher(outputs, barred).of, 20, barred)
    assert np.array_equal(plain.count(limits)[0], sets.sizes)
    return {"counted": race({"": lambda: plain.count(limits)}, 3)[""] / 20}


def _mulaconf(known: Any, labels: Any, new: Any) -> dict[str, Any]:
    from mulaconf.icp_predictor import InductiveConformalPredictor

    peer = InductiveConformalPredictor(known, labels.astype(int), measure="norm")
    peer.calibrate(known, labels.astype(int))
    p = np.asarray(peer.predict(new[:20]).p_values)
    time = race({"": lambda: peer.predict(new[:20])(0.05)}, 3)[""] / 20
    predictor, gaps = _ours(known, labels), []
    for theirs, members in zip(p, predictor.predict_sets(new[:20], 0.001).top(200), strict=True):
        ours = np.array([p_value for _, p_value in members])
        gaps.extend(np.abs(np.sort(theirs)[::-1][: len(ours)] - ours))
    ranks = np.round(np.array(gaps) * (len(known) + 1))  # a p-value is a rank over this number
    same = np.array_equal((p > 0.05).sum(axis=1), predictor.predict_sets(new[:20]).sizes)
    return {
        "counted": time,
        "share_of_p_values_that_differ": np.mean(ranks > 0),
        "largest_gap_in_ranks": ranks.max(),
        "same_sizes": bool(same),
    }


def run() -> Any:
    classifier, calibration, found = default("R20", 0), parts("R20", 0)[1], {}
    known, new = (classifier.predict_proba(d.texts) for d in (calibration, corpus("R20")[1]))
    labels = classifier.engine_.space.coding.encode(calibration.labels)[0]
    methods = {"search": _search, "enumeration": _enumeration, "MuLaConf": _mulaconf}
    for n_labels in sized([10, 15, 20], [10]):
        kept = np.argsort(-labels.sum(axis=0), kind="stable")[:n_labels]
        data = [np.ascontiguousarray(table[:, kept]) for table in (known, labels, new)]
        found[str(n_labels)] = {name: alone(method, *data) for name, method in methods.items()}
    return found
