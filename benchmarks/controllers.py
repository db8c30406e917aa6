"""The default classifier beside MAPIE, as means over seeds 0 to 4 on the standard test parts. Both
get the same calibration documents and the same probabilities: for routing, that of the best
label-set; for recall, those of `predict_proba`. MAPIE's binary controller runs each of its ways of
testing many thresholds: on 200 thresholds at quantiles of the design rows' probabilities, as ours
has, and as it comes. Its fixed sequence goes from strict to lax, and starts at the first threshold
that should accept a third of the documents; its split form learns the order from the design
rows."""

import warnings
from typing import Any

import numpy as np
from mapie.risk_control import BinaryClassificationController, MultiLabelClassificationController

from benchmarks.corpora import corpus
from benchmarks.fitted import asked, default, parts
from benchmarks.sizes import repeats
from conformal_text._engine import deciding
from conformal_text._guarantees.routing import DocumentPromise


def _one(name: str, seed: int) -> dict[str, list[float]]:
    classifier, sides = default(name, seed), (parts(name, seed)[1], corpus(name)[1])
    both, found, coding = (
        [asked(classifier, side.texts) for side in sides],
        {},
        classifier.engine_.space.coding,
    )
    labels = [coding.encode(side.labels)[0] for side in sides]
    right = [
        (a.scorer.best.bits == truth).all(axis=1) for a, truth in zip(both, labels, strict=True)
    ]
    chance, design = (
        [np.exp(-a.scorer.best.doubt)[:, None] for a in both],
        classifier.engine_.design,
    )

    accepted = {"ours": deciding.route(both[1], DocumentPromise(0.02)).accepted}
    quantiles = np.quantile(np.exp(-design.doubt), np.linspace(0, 1, 200))
    for way, options in {
        "as it comes": {},
        "Bonferroni-Holm": {"list_predict_params": quantiles, "fwer_method": "bonferroni_holm"},
        "fixed sequence": {
            "list_predict_params": quantiles[133::-1],
            "fwer_method": "fixed_sequence",
        },
        "split fixed sequence": {
            "list_predict_params": quantiles,
            "fwer_method": "split_fixed_sequence",
        },
    }.items():
        peer = BinaryClassificationController(
            lambda p: np.hstack([1 - p, p]), "precision", 0.98, 0.9, **options
        )
        if way == "split fixed sequence":
            peer.learn_fixed_sequence_order(np.exp(-design.doubt)[:, None], 1 - design.wrong)
        peer.calibrate(chance[0], right[0].astype(int))
        certified = peer.best_predict_param is not None
        accepted[f"MAPIE, {way}"] = (
            peer.predict(chance[1]) > 0 if certified else np.zeros_like(right[1])
        )
    for who, rows in accepted.items():
        found[f"routing|{who}"] = [rows.mean(), (~right[1][rows]).sum() / max(rows.sum(), 1)]

    known, new = (answers.scorer.chances.values for answers in both)
    for level in (0.95, 0.99):
        peer = MultiLabelClassificationController(lambda p: p, "recall", "crc", level)
        lists = {
            "ours": coding.encode(both[1].recall_lists(level, None)[0])[0],
            "MAPIE": peer.calibrate(known, labels[0].astype(int)).predict(new)[:, :, 0],
        }
        for who, listed in lists.items():
            recall = (listed & labels[1]).sum(axis=1) / labels[1].sum(axis=1)
            found[f"recall {level}|{who}"] = [listed.sum(axis=1).mean(), recall.mean()]
    return found


def run() -> Any:
    with warnings.catch_warnings(action="ignore"):
        runs = {name: [_one(name, seed) for seed in repeats(5)] for name in ("R20", "R90")}
    return {
        name: {key: np.mean([one[key] for one in results], axis=0) for key in results[0]}
        for name, results in runs.items()
    }
